//! `/sites`: the hosts that members have approved, and taking an approval back.

use std::sync::Arc;

use async_trait::async_trait;

use super::{ApprovedHosts, HostName};
use crate::base::{StoreResult, web_address};
use crate::chat::{Arguments, CommandSpec, Controls, Field, Input, Invoker, Post};
use crate::members::Members;
use crate::words::Words;

const NAME: &str = "sites";
const REMOVE: &str = "remove";

pub struct SitesCommand {
    pub approved: Arc<dyn ApprovedHosts>,
    pub members: Arc<Members>,
    pub words: Words,
}

#[async_trait]
impl Controls for SitesCommand {
    fn name(&self) -> &'static str {
        NAME
    }

    fn commands(&self) -> Vec<CommandSpec> {
        let remove = Field { name: REMOVE, label: self.words.site_to_remove_field(), required: false, secret: false };
        let description = self.words.sites_command();
        vec![CommandSpec { name: NAME, description, private: true, input: Input::Options(vec![remove]) }]
    }

    /// Any member may take an approval back, since that only makes u1z ask again.
    async fn command(&self, invoker: &Invoker, _name: &str, arguments: &Arguments) -> StoreResult<Post> {
        let (words, visible) = (self.words, self.members.visible_from(&invoker.place));
        let hosts = self.approved.approved_hosts(visible.clone()).await?;
        let Some(typed) = arguments.get(REMOVE) else {
            let lines: Vec<_> = hosts.iter().map(|host| format!("- `{host}`")).collect();
            return Ok(Post::text(if hosts.is_empty() {
                words.no_approved_sites()
            } else {
                words.approved_sites(lines.join("\n"))
            }));
        };
        let host = web_address(typed.trim()).as_ref().and_then(HostName::of);
        let Some(host) = host.filter(|host| hosts.contains(host)) else {
            return Ok(Post::text(words.not_an_approved_site()));
        };
        self.approved.revoke(visible, &host).await?;
        Ok(Post::text(words.site_removed(host)))
    }
}
