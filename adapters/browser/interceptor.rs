//! Every request of the browser, paused over a DevTools pipe until the guard or a member lets it go.
//!
//! It attaches to the browser as a whole, so frames, pop-ups and workers are covered from their first request.
//! Chromium ends when the pipe closes.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cap_std::fs::Dir;
use rustix::fs::{FileType, Mode, OFlags};
use serde_json::{Value, json};
use tokio::net::unix::pipe;
use tokio::sync::{mpsc, oneshot, watch};
use u1z_core::errands::{BrowserError, BrowserResult, HeldRequest, RequestGuard, RequestKind};
use url::Url;

use super::devtools::{Tab, continue_request, fail_request};
use super::devtools_pipe::{DevToolsCall, DevToolsPipe};

/// Starts Chromium with the pipe. The names are then removed, so that no second Chromium starts unguarded.
pub const LAUNCHER: &str = r#"#!/bin/sh
exec 3</tmp/to-chromium 4>/tmp/from-chromium
rm /tmp/to-chromium /tmp/from-chromium
exec "$U1Z_CHROMIUM" --remote-debugging-pipe "$@""#;
/// For what an errand can do without.
const QUICK_TIMEOUT: Duration = Duration::from_secs(8);

pub struct Interceptor {
    calls: mpsc::Sender<DevToolsCall>,
    held: watch::Sender<Vec<HeldRequest>>,
    tabs: watch::Receiver<Vec<Tab>>,
    guard: Arc<RequestGuard>,
    timeout: Duration,
}

impl Interceptor {
    /// Makes the pipe in the sandbox's `/tmp`, where [`LAUNCHER`] finds it.
    pub fn open(scratch: &Dir, guard: Arc<RequestGuard>, timeout: Duration) -> io::Result<Self> {
        let fifo = |name| {
            rustix::fs::mknodat(scratch, name, FileType::Fifo, Mode::RUSR | Mode::WUSR, 0)?;
            // Opened both ways, it doesn't wait for its other end.
            rustix::fs::openat(scratch, name, OFlags::RDWR | OFlags::CLOEXEC | OFlags::NOFOLLOW, Mode::empty())
        };
        let (calls, called) = mpsc::channel(1);
        let held = watch::Sender::default();
        let (tabs, seen_tabs) = watch::channel(Vec::new());
        let output = pipe::Sender::from_owned_fd(fifo("to-chromium")?)?;
        let devtools = DevToolsPipe::new(output, guard.clone(), held.clone(), tabs);
        let input = pipe::Receiver::from_owned_fd(fifo("from-chromium")?)?;
        tokio::spawn(async move {
            if let Err(error) = devtools.serve(input, called).await {
                tracing::warn!("the browser's requests could no longer be judged, so it ends: {error}");
            }
        });
        Ok(Self { calls, held, tabs: seen_tabs, guard, timeout })
    }

    /// Nothing may be opened before this has succeeded.
    pub async fn enable(&self) -> BrowserResult<()> {
        let tabs = json!({"discover": true, "filter": [{"type": "page"}]});
        for (method, params) in [("Target.setDiscoverTargets", tabs), ("Fetch.enable", json!({}))] {
            let result = self.call(json!({"method": method, "params": params})).await?;
            result.ok_or_else(|| BrowserError::Broken(format!("Chromium refused {method}")))?;
        }
        Ok(())
    }

    pub fn held(&self) -> watch::Receiver<Vec<HeldRequest>> {
        self.held.subscribe()
    }

    /// It is false if the page has given the request up.
    pub async fn release(&self, id: &str, send: bool) -> BrowserResult<bool> {
        let message = if send { continue_request(id) } else { fail_request(id, &self.guard, self.kind_of(id)) };
        self.held.send_modify(|held| held.retain(|held| held.id != id));
        Ok(self.call(message).await?.is_some())
    }

    /// agent-browser cannot take it, since it may be stuck behind the held request.
    pub async fn screenshot(&self, page: &Url) -> Option<Vec<u8>> {
        let tab = self.tabs.borrow().iter().rfind(|tab| tab.url == page.as_str())?.target_id.clone();
        let attach = json!({"method": "Target.attachToTarget", "params": {"targetId": tab, "flatten": true}});
        let session = self.call(attach).await.ok()??["sessionId"].take();
        let capture = json!({"method": "Page.captureScreenshot", "params": {"format": "jpeg"}, "sessionId": session});
        let picture = tokio::time::timeout(QUICK_TIMEOUT, self.call(capture)).await;
        self.call(json!({"method": "Target.detachFromTarget", "params": {"sessionId": session}})).await.ok()?;
        STANDARD.decode(picture.ok()?.ok()??["data"].as_str()?).ok()
    }

    /// agent-browser's `state save` would also visit every site for its storage, which can take half a minute.
    pub async fn cookies(&self) -> BrowserResult<Value> {
        let call = self.call(json!({"method": "Storage.getCookies"}));
        let result = tokio::time::timeout(QUICK_TIMEOUT, call).await.unwrap_or(Ok(None))?;
        result.map(|mut it| it["cookies"].take()).ok_or_else(|| BrowserError::Failed("it gave no cookies".into()))
    }

    fn kind_of(&self, id: &str) -> Option<RequestKind> {
        self.held.borrow().iter().find(|held| held.id == id).map(|held| held.request.kind)
    }

    async fn call(&self, message: Value) -> BrowserResult<Option<Value>> {
        let (result, answered) = oneshot::channel();
        let exchange = async {
            self.calls.send(DevToolsCall { message, result }).await.ok()?;
            answered.await.ok()
        };
        let answer = tokio::time::timeout(self.timeout, exchange).await.ok().flatten();
        answer.ok_or_else(|| BrowserError::Broken("Chromium did not answer".into()))
    }
}
