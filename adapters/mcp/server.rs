//! One server of the settings, and its sessions: one for each scope, from first use until it is idle.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use rmcp::model::Tool;
use secrecy::{ExposeSecret, SecretString};
use tokio::process::Command;
use tokio::time::Instant;
use u1z_core::base::{Scope, lock};
use u1z_core::secrets::Redactor;

use super::connection::{Broken, Connection};
use super::settings::{ServerSettings, Transport, Trust, Variable};

/// All that a program gets of u1z's variables, beside its own secrets.
const PASSED_ON: [&str; 4] = ["HOME", "LANG", "PATH", "TZ"];

pub struct Server {
    pub(super) name: String,
    pub(super) settings: ServerSettings,
    folder: PathBuf,
    variables: BTreeMap<String, SecretString>,
    /// A session remembers what it was told, so a DM never shares one with another DM or a channel.
    idle: Arc<Mutex<BTreeMap<Scope, (Connection, Instant)>>>,
}

impl Server {
    /// Nothing is started or contacted yet. A program will run in `folder`.
    pub fn new(
        name: &str,
        settings: &ServerSettings,
        folder: &Path,
        variable: impl Fn(&str) -> Option<SecretString>,
        redactor: &Redactor,
    ) -> Self {
        let secrets = settings.way.secrets().iter().map(|Variable(name)| name.as_str());
        secrets.clone().filter_map(&variable).for_each(|secret| redactor.learn(&secret));
        let variables = secrets.chain(PASSED_ON).filter_map(|name| Some((name.into(), variable(name)?))).collect();
        Self { name: name.into(), settings: settings.clone(), folder: folder.into(), variables, idle: Arc::default() }
    }

    pub(super) fn serves(&self, scope: Scope) -> bool {
        self.settings.member.is_none_or(|member| scope.member() == Some(member))
    }

    /// A session that has just answered, and its tools. Unless it is given to [`Self::keep`] it ends,
    /// so a call that is stopped leaves nothing running.
    pub(super) async fn open(&self, scope: Scope) -> Result<(Connection, Vec<Tool>), Broken> {
        let kept = lock(&self.idle).remove(&scope);
        if let Some((connection, _)) = kept
            && let Ok(tools) = connection.tools().await
        {
            return Ok((connection, tools));
        }
        let connection = self.connect().await.inspect_err(|Broken(cause)| {
            tracing::warn!("cannot reach the MCP server {}: {cause}", self.name);
        })?;
        let tools = connection.tools().await?;
        if let Trust::Tools(trusted) = &self.settings.trust {
            for name in trusted.iter().filter(|name| tools.iter().all(|tool| tool.name != **name)) {
                tracing::warn!(
                    "the MCP server {} has no tool named {name}: correct its `trust` in config.toml",
                    self.name
                );
            }
        }
        Ok((connection, tools))
    }

    pub(super) fn keep(&self, scope: Scope, connection: Connection) {
        let end = Instant::now() + self.settings.idle;
        lock(&self.idle).insert(scope, (connection, end));
        let idle = Arc::downgrade(&self.idle);
        tokio::spawn(async move {
            tokio::time::sleep_until(end).await;
            if let Some(idle) = idle.upgrade() {
                lock(&idle).retain(|_, (_, kept_until)| *kept_until > end);
            }
        });
    }

    async fn connect(&self) -> Result<Connection, Broken> {
        let ServerSettings { way, timeout, .. } = &self.settings;
        if let Some(Variable(name)) = way.secrets().iter().find(|Variable(name)| !self.variables.contains_key(name)) {
            return Err(Broken(format!("{name} is not set; add it to .u1z/.env and start u1z again")));
        }
        match way {
            Transport::Http { url, token } => {
                let token = token.as_ref().map(|Variable(name)| self.variables[name].expose_secret());
                Connection::by_http(url, token, *timeout).await
            }
            Transport::Stdio { program, arguments, env, .. } => {
                let variables = self.variables.iter().map(|(name, value)| (name, value.expose_secret()));
                let mut command = Command::new(program);
                command.args(arguments).current_dir(&self.folder).env_clear().envs(variables).envs(env);
                Connection::by_stdio(command, *timeout).await
            }
        }
    }
}
