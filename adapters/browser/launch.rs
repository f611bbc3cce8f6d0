//! Starting the browser: its sandbox, its profile, and the lock that keeps it to one in a home.

use std::fs::{DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use cap_std::fs::Dir;
use chrono_tz::Tz;
use serde_json::json;
use u1z_core::base::{Audience, Scope};
use u1z_core::errands::{Browser, BrowserError, BrowserResult, Browsers, RequestGuard};
use u1z_core::members::Members;
use u1z_core::shell::NetworkRules;

use super::driver::{Driver, SCRIPT};
use super::interceptor::{Interceptor, LAUNCHER};
use super::session::Session;
use super::{Programs, shield};
use crate::blocking;
use crate::home::{locks, read_text};
use crate::sandbox::inside::{PROXY_ADDRESS, Program};
use crate::sandbox::{Bubblewrap, Proxy, SandboxMounts};
use crate::workspace::Workspace;

const POLICY: &str = include_str!("policy.json");
/// The cache stays in memory, to spare the SD card. A page kept for `back` would keep what was typed into it.
const FLAGS: [&str; 6] = [
    "--accept-lang=ko-KR",
    "--disable-background-networking",
    "--disable-back-forward-cache",
    "--disable-component-update",
    "--disk-cache-dir=/tmp/cache",
    "--disk-cache-size=50000000",
];

#[derive(Clone)]
pub struct Chromium {
    pub programs: Programs,
    pub bubblewrap: Bubblewrap,
    pub rules: Arc<NetworkRules>,
    pub workspace: Workspace,
    pub members: Arc<Members>,
    /// The home's `.u1z`.
    pub state: PathBuf,
    pub timeout: Duration,
    pub zone: Tz,
}

#[async_trait]
impl Browsers for Chromium {
    fn profile_of(&self, scope: Scope) -> Audience {
        self.members.audience_of(scope)
    }

    async fn start(&self, scope: Scope, guard: Arc<RequestGuard>) -> BrowserResult<Option<Box<dyn Browser>>> {
        let launched = self.launch(scope, guard).await.map_err(|error| BrowserError::Broken(error.to_string()))?;
        let Some(mut session) = launched else { return Ok(None) };
        session.driver.run([json!(["set", "viewport", "1280", "900"])]).await?;
        session.interceptor.enable().await?;
        if let Err(error) = session.driver.run([json!(["state", "load", "/tmp/cookies.json"])]).await {
            tracing::warn!("the browser's saved logins were not loaded: {error}");
        }
        Ok(Some(Box::new(session)))
    }
}

impl Chromium {
    async fn launch(&self, scope: Scope, guard: Arc<RequestGuard>) -> io::Result<Option<Session>> {
        let profile = profile_folder(&self.state, self.profile_of(scope));
        let cookies = profile.with_extension("cookies.json");
        let (this, saved) = (self.clone(), cookies.clone());
        let Some((lock, sandbox_mounts)) = blocking(move || this.prepare(&profile, &saved)).await? else {
            return Ok(None);
        };
        let mut sandbox = self.bubblewrap.start(&sandbox_mounts, Stdio::piped())?;
        let handles = sandbox.run(&self.program()).await?;
        let [scratch, _] = handles.scratch;
        let scratch = Dir::from(scratch);
        let interceptor = Interceptor::open(&scratch, guard, self.timeout)?;
        let proxy = Proxy::serve(handles.proxy, self.rules.clone());
        Ok(Some(Session {
            driver: Driver::new(sandbox, proxy, interceptor.held(), self.timeout)?,
            interceptor,
            scratch: Arc::new(scratch),
            scrolled_within: None,
            workspace: self.workspace.clone(),
            scope,
            cookies,
            _lock: lock,
        }))
    }

    fn prepare(&self, profile: &Path, cookies: &Path) -> io::Result<Option<(File, SandboxMounts)>> {
        DirBuilder::new().recursive(true).mode(0o700).create(profile)?;
        let Some(lock) = locks::try_take(&self.state, "browser").map_err(io::Error::other)? else { return Ok(None) };
        let Programs { agent_browser, chromium } = &self.programs;
        // Unlike the shell's, this sandbox allows user namespaces, which Chromium's own sandbox needs.
        let mut sandbox_mounts = SandboxMounts::bare();
        sandbox_mounts.add([Path::new("--ro-bind"), agent_browser, Path::new("/run/u1z/agent-browser")]);
        if let Some(installed) = chromium.parent().filter(|folder| !folder.starts_with("/usr")) {
            sandbox_mounts.add([Path::new("--ro-bind"), installed, installed]);
        }
        sandbox_mounts.add(["--ro-bind-try", "/etc/chromium.d", "/etc/chromium.d"]);
        sandbox_mounts.add([Path::new("--bind"), profile, Path::new("/profile")]);
        sandbox_mounts.file("/etc/chromium/policies/managed/u1z.json", POLICY);
        let saved = read_text(cookies).map_err(io::Error::other)?;
        sandbox_mounts.file("/tmp/cookies.json", saved.as_deref().unwrap_or(r#"{"cookies": [], "origins": []}"#));
        sandbox_mounts.file("/run/u1z/chromium", LAUNCHER);
        shield::install(&mut sandbox_mounts);
        Ok(Some((lock, sandbox_mounts)))
    }

    fn program(&self) -> Program {
        let environment = [
            ("PATH", "/usr/bin:/bin"),
            ("HOME", "/tmp"),
            ("LANG", "C.UTF-8"),
            ("TZ", self.zone.name()),
            ("U1Z_CHROMIUM", &self.programs.chromium.to_string_lossy()),
            ("AGENT_BROWSER_ARGS", &format!("{}\n--load-extension={}", FLAGS.join("\n"), shield::FOLDER)),
            ("AGENT_BROWSER_DEFAULT_TIMEOUT", "8000"),
            ("AGENT_BROWSER_DOWNLOAD_PATH", "/tmp/downloads"),
            ("AGENT_BROWSER_EXECUTABLE_PATH", "/run/u1z/chromium"),
            ("AGENT_BROWSER_NO_AUTO_DIALOG", "1"),
            ("AGENT_BROWSER_NO_VERSION_CHECK", "1"),
            ("AGENT_BROWSER_NO_WEBMCP", "1"),
            ("AGENT_BROWSER_PROFILE", "/profile"),
            ("AGENT_BROWSER_PROXY", &format!("http://{PROXY_ADDRESS}")),
            // Otherwise loopback, where DevTools listens, would skip the proxy.
            ("AGENT_BROWSER_PROXY_BYPASS", "<-loopback>"),
            ("AGENT_BROWSER_SCREENSHOT_FORMAT", "jpeg"),
        ];
        Program {
            name: "sh".into(),
            arguments: vec!["-c".into(), SCRIPT.into()],
            environment: environment.into_iter().map(|(name, value)| (name.into(), value.into())).collect(),
            ..Program::default()
        }
    }
}

/// A profile holds sign-ins, carts and history, so only places with the same audience share one.
pub fn profile_folder(state: &Path, audience: Audience) -> PathBuf {
    state.join("browser").join(match audience {
        Audience::Household => "household".into(),
        Audience::Member(id) => id.to_string(),
        Audience::Channel(id) => format!("channel-{id}"),
    })
}
