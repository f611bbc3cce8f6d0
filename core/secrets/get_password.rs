//! The `get_password` tool, which tells everything of an entry but its secret.

use std::sync::Arc;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Password, REDACTED, Vault};
use crate::base::Caller;
use crate::members::Members;
use crate::tool::{Permit, Plan, Tool, ToolError, ToolResult};

pub struct GetPassword {
    pub vault: Arc<Vault>,
    pub members: Arc<Members>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    name: Option<String>,
}

#[async_trait]
impl Tool for GetPassword {
    const NAME: &'static str = "get_password";
    const DESCRIPTION: &'static str = "A saved login's user name and site, never its secret. No name: lists all.";
    type Args = Args;

    fn plan(&self, _caller: &Caller, _args: &Args) -> Plan {
        Plan::read()
    }

    async fn call(&self, caller: &Caller, _permit: &dyn Permit, args: Args) -> ToolResult {
        let scope = caller.place.scope;
        let Some(name) = args.name.filter(|name| !name.is_empty()) else {
            let names = self.vault.names(scope).await.map_err(ToolError::new)?;
            return Ok(if names.is_empty() { "No passwords are saved.".into() } else { names.join("\n").into() });
        };
        let Password { login, url, .. } = self.vault.read(scope, &name).await.map_err(ToolError::new)?;
        let may_know_login = self.members.is_adult(caller.member.id) || self.vault.is_own(scope, &name).await;
        let login = if may_know_login { login } else { Some("(not shown to a child)".into()) };
        let [login, url] = [login, url].map(|line| line.unwrap_or_else(|| "(not saved)".into()));
        Ok(format!("login: {login}\nurl: {url}\npassword: {REDACTED}").into())
    }
}
