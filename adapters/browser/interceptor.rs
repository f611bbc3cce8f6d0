//! Every request of the browser, paused over a DevTools pipe until the guard or a member lets it go.
//!
//! It attaches to the browser as a whole, so frames, pop-ups and workers are covered from their first request.
//! Chromium ends when the pipe closes.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cap_std::fs::Dir;
use rustix::fs::{FileType, Mode, OFlags};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::unix::pipe;
use tokio::sync::{mpsc, oneshot, watch};
use u1z_core::errands::{
    BrowserError, BrowserRequest, BrowserResult, HeldRequest, RequestGuard, RequestKind, RequestVerdict,
};
use url::Url;

/// Starts Chromium with the pipe. The names are then removed, so that no second Chromium starts unguarded.
pub const LAUNCHER: &str = r#"#!/bin/sh
exec 3</tmp/to-chromium 4>/tmp/from-chromium
rm /tmp/to-chromium /tmp/from-chromium
exec "$U1Z_CHROMIUM" --remote-debugging-pipe "$@""#;
const LONGEST_MESSAGE: u64 = 16 << 20;
const MOST_HELD: usize = 8;
/// For what an errand can do without.
const QUICK_TIMEOUT: Duration = Duration::from_secs(8);

pub struct Interceptor {
    calls: mpsc::Sender<Call>,
    held: watch::Sender<Vec<HeldRequest>>,
    tabs: watch::Receiver<Vec<Tab>>,
    guard: Arc<RequestGuard>,
    timeout: Duration,
}

struct Call {
    message: Value,
    /// `None` if Chromium answers with an error.
    result: oneshot::Sender<Option<Value>>,
}

#[derive(Deserialize)]
struct Message {
    id: Option<u64>,
    result: Option<Value>,
    #[serde(default)]
    method: String,
    #[serde(default)]
    params: Event,
}

/// Titles and bodies as text are left unread: a page can put into them what is not JSON to serde.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Event {
    request_id: String,
    request: Option<PausedRequest>,
    frame_id: String,
    resource_type: String,
    target_id: String,
    target_info: Option<Tab>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PausedRequest {
    method: String,
    url: String,
    #[serde(default)]
    post_data_entries: Vec<BodyPart>,
}

#[derive(Deserialize)]
struct BodyPart {
    #[serde(default)]
    bytes: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tab {
    target_id: String,
    url: String,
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
        let (held, (tabs, seen_tabs)) = (watch::Sender::default(), watch::channel(Vec::new()));
        let connection = Connection {
            output: pipe::Sender::from_owned_fd(fifo("to-chromium")?)?,
            guard: guard.clone(),
            held: held.clone(),
            tabs,
            last_id: 0,
            awaited: HashMap::new(),
        };
        let input = pipe::Receiver::from_owned_fd(fifo("from-chromium")?)?;
        tokio::spawn(async move {
            if let Err(error) = connection.serve(input, called).await {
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
        let message = if send { continuing(id) } else { failing(id, &self.guard, self.kind_of(id)) };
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
            self.calls.send(Call { message, result }).await.ok()?;
            answered.await.ok()
        };
        let answer = tokio::time::timeout(self.timeout, exchange).await.ok().flatten();
        answer.ok_or_else(|| BrowserError::Broken("Chromium did not answer".into()))
    }
}

/// The task that goes on judging between commands. It ends with its [`Interceptor`].
struct Connection {
    output: pipe::Sender,
    guard: Arc<RequestGuard>,
    held: watch::Sender<Vec<HeldRequest>>,
    tabs: watch::Sender<Vec<Tab>>,
    last_id: u64,
    awaited: HashMap<u64, oneshot::Sender<Option<Value>>>,
}

impl Connection {
    async fn serve(mut self, input: pipe::Receiver, mut calls: mpsc::Receiver<Call>) -> io::Result<()> {
        let (mut input, mut bytes) = (BufReader::new(input).take(LONGEST_MESSAGE), Vec::new());
        loop {
            tokio::select! {
                call = calls.recv() => {
                    let Some(Call { message, result }) = call else { return Ok(()) };
                    self.write(message).await?;
                    self.awaited.insert(self.last_id, result);
                }
                read = input.read_until(0, &mut bytes) => {
                    read?;
                    if bytes.pop() != Some(0) {
                        return Err(io::Error::other("a message was too long"));
                    }
                    input.set_limit(LONGEST_MESSAGE);
                    match serde_json::from_slice(&std::mem::take(&mut bytes)) {
                        Ok(message) => self.receive(message).await?,
                        // If it was about a request, that stays paused.
                        Err(error) => tracing::warn!("a message of Chromium's could not be read: {error}"),
                    }
                }
            }
        }
    }

    async fn receive(&mut self, message: Message) -> io::Result<()> {
        if let Some(caller) = message.id.and_then(|id| self.awaited.remove(&id)) {
            let _ = caller.send(message.result);
        }
        let event = message.params;
        match message.method.as_str() {
            "Fetch.requestPaused" => return self.judge(event).await,
            "Target.targetCreated" | "Target.targetInfoChanged" | "Target.targetDestroyed" => {
                let id = event.target_info.as_ref().map_or(event.target_id, |tab| tab.target_id.clone());
                self.tabs.send_modify(|tabs| {
                    tabs.retain(|tab| tab.target_id != id);
                    tabs.extend(event.target_info);
                });
            }
            _ => {}
        }
        Ok(())
    }

    async fn judge(&mut self, event: Event) -> io::Result<()> {
        let (kind, id) = (self.kind_of(&event), event.request_id);
        let request = event.request.and_then(|paused| paused.into_request(kind));
        match request.map(|request| (self.guard.judge(&request), request)) {
            Some((RequestVerdict::Send, _)) => self.write(continuing(&id)).await,
            Some((RequestVerdict::Ask, request)) if self.held.borrow().len() < MOST_HELD => {
                self.held.send_modify(|held| held.push(HeldRequest { id, request }));
                Ok(())
            }
            _ => self.write(failing(&id, &self.guard, Some(kind))).await,
        }
    }

    fn kind_of(&self, event: &Event) -> RequestKind {
        match event.resource_type.as_str() {
            // A tab's id is that of its top frame.
            "Document" if self.tabs.borrow().iter().any(|tab| tab.target_id == event.frame_id) => RequestKind::Page,
            "Document" => RequestKind::Frame,
            "XHR" | "Fetch" | "EventSource" => RequestKind::Script,
            "Ping" | "CSPViolationReport" => RequestKind::Beacon,
            _ => RequestKind::Asset,
        }
    }

    async fn write(&mut self, mut message: Value) -> io::Result<()> {
        self.last_id += 1;
        message["id"] = self.last_id.into();
        self.output.write_all(format!("{message}\0").as_bytes()).await
    }
}

impl PausedRequest {
    fn into_request(self, kind: RequestKind) -> Option<BrowserRequest> {
        let parts = self.post_data_entries.iter().map(|part| STANDARD.decode(&part.bytes).ok());
        let body = String::from_utf8_lossy(&parts.collect::<Option<Vec<_>>>()?.concat()).into_owned();
        Some(BrowserRequest { method: self.method.to_uppercase(), url: self.url.parse().ok()?, kind, body })
    }
}

fn continuing(id: &str) -> Value {
    json!({"method": "Fetch.continueRequest", "params": {"requestId": id}})
}

/// An aborted navigation leaves the tab on its page, with its form still filled. `open` has no page to stay on.
fn failing(id: &str, guard: &RequestGuard, kind: Option<RequestKind>) -> Value {
    let stays = matches!(kind, Some(RequestKind::Page | RequestKind::Frame)) && !guard.is_opening();
    let reason = if stays { "Aborted" } else { "BlockedByClient" };
    json!({"method": "Fetch.failRequest", "params": {"requestId": id, "errorReason": reason}})
}
