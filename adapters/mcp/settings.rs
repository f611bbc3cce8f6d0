//! `[mcp.<name>]` in `config.toml`.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::time::Duration;

use serde::Deserialize;
use u1z_core::base::{UserId, is_web};
use url::Url;

const DEFAULT_TIMEOUT_SECONDS: u32 = 60;
const DEFAULT_IDLE_SECONDS: u32 = 300;

/// By name.
pub type McpSettings = BTreeMap<String, ServerSettings>;

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Written")]
pub struct ServerSettings {
    pub(super) about: Option<String>,
    pub(super) way: Transport,
    pub(super) trust: Trust,
    /// Only this member's DM and terminal are given it.
    pub(super) member: Option<UserId>,
    pub(super) timeout: Duration,
    pub(super) idle: Duration,
}

#[derive(Clone, Debug)]
pub(super) enum Transport {
    Http { url: Url, token: Option<Variable> },
    Stdio { program: String, arguments: Vec<String>, env: BTreeMap<String, String>, secrets: Vec<Variable> },
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "write true, false or a list of the tools that need no approval")]
pub(super) enum Trust {
    Whole(bool),
    Tools(Vec<String>),
}

/// The name of a variable that holds a secret.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Variable(pub String);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    about: Option<String>,
    url: Option<String>,
    token: Option<Variable>,
    command: Option<Vec<String>>,
    #[serde(default)]
    env: BTreeMap<String, String>,
    #[serde(default)]
    secrets: Vec<Variable>,
    trust: Option<Trust>,
    member: Option<UserId>,
    timeout_seconds: Option<NonZeroU32>,
    idle_seconds: Option<NonZeroU32>,
}

impl TryFrom<Written> for ServerSettings {
    type Error = &'static str;

    fn try_from(written: Written) -> Result<Self, Self::Error> {
        let Written { about, url, token, command, env, secrets, trust, member, timeout_seconds, idle_seconds } =
            written;
        let way = match (url, command.as_deref()) {
            (Some(url), None) if env.is_empty() && secrets.is_empty() => Transport::Http { url: address(&url)?, token },
            (Some(_), None) => return Err("env and secrets go with a command; a url takes a token"),
            (None, Some([program, arguments @ ..])) if token.is_none() => {
                Transport::Stdio { program: program.clone(), arguments: arguments.into(), env, secrets }
            }
            (None, Some([_, ..])) => return Err("a token goes with a url; a command takes secrets"),
            _ => return Err(r#"give an MCP server either url = "http://…" or command = ["program", "argument"]"#),
        };
        let seconds = |set: Option<NonZeroU32>, default| Duration::from_secs(set.map_or(default, u32::from).into());
        Ok(Self {
            about,
            way,
            trust: trust.unwrap_or(Trust::Whole(false)),
            member,
            timeout: seconds(timeout_seconds, DEFAULT_TIMEOUT_SECONDS),
            idle: seconds(idle_seconds, DEFAULT_IDLE_SECONDS),
        })
    }
}

fn address(url: &str) -> Result<Url, &'static str> {
    match Url::parse(url).ok().filter(is_web) {
        Some(url) if url.username().is_empty() && url.password().is_none() => Ok(url),
        Some(_) => Err("an MCP server's url must hold no login; name a variable of .u1z/.env as its token"),
        None => Err("an MCP server's url must be like http://homeassistant.local:8123/api/mcp"),
    }
}

impl TryFrom<String> for Variable {
    type Error = &'static str;

    /// The error doesn't quote it, since it may be the secret itself.
    fn try_from(name: String) -> Result<Self, Self::Error> {
        let fits = |letter| matches!(letter, 'A'..='Z' | '0'..='9' | '_');
        match name.starts_with(|first: char| first.is_ascii_uppercase()) && name.chars().all(fits) {
            true => Ok(Self(name)),
            false => Err("put the secret in .u1z/.env, and write its variable's name here, such as HASS_TOKEN"),
        }
    }
}

impl Transport {
    pub fn secrets(&self) -> &[Variable] {
        match self {
            Self::Http { token, .. } => token.as_slice(),
            Self::Stdio { secrets, .. } => secrets,
        }
    }
}

impl Trust {
    pub fn covers(&self, tool: &str) -> bool {
        match self {
            Self::Whole(trusted) => *trusted,
            Self::Tools(tools) => tools.iter().any(|trusted| trusted == tool),
        }
    }
}
