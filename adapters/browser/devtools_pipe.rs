//! The task that serves Chromium's DevTools pipe. It puts each paused request to the guard, between commands too.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::unix::pipe;
use tokio::sync::{mpsc, oneshot, watch};
use u1z_core::errands::{HeldRequest, RequestGuard, RequestKind, RequestVerdict};

use super::devtools::{Event, Message, Tab, continue_request, fail_request};

const LONGEST_MESSAGE: u64 = 16 << 20;
const MOST_HELD: usize = 8;

pub struct DevToolsCall {
    pub message: Value,
    /// `None` if Chromium answers with an error.
    pub result: oneshot::Sender<Option<Value>>,
}

pub struct DevToolsPipe {
    output: pipe::Sender,
    guard: Arc<RequestGuard>,
    held: watch::Sender<Vec<HeldRequest>>,
    tabs: watch::Sender<Vec<Tab>>,
    last_id: u64,
    awaited: HashMap<u64, oneshot::Sender<Option<Value>>>,
}

impl DevToolsPipe {
    pub fn new(
        output: pipe::Sender,
        guard: Arc<RequestGuard>,
        held: watch::Sender<Vec<HeldRequest>>,
        tabs: watch::Sender<Vec<Tab>>,
    ) -> Self {
        Self { output, guard, held, tabs, last_id: 0, awaited: HashMap::new() }
    }

    /// Returns once the sender of `calls` is dropped.
    pub async fn serve(mut self, input: pipe::Receiver, mut calls: mpsc::Receiver<DevToolsCall>) -> io::Result<()> {
        let (mut input, mut bytes) = (BufReader::new(input).take(LONGEST_MESSAGE), Vec::new());
        loop {
            tokio::select! {
                call = calls.recv() => {
                    let Some(DevToolsCall { message, result }) = call else { return Ok(()) };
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
            Some((RequestVerdict::Send, _)) => self.write(continue_request(&id)).await,
            Some((RequestVerdict::Ask, request)) if self.held.borrow().len() < MOST_HELD => {
                self.held.send_modify(|held| held.push(HeldRequest { id, request }));
                Ok(())
            }
            _ => self.write(fail_request(&id, &self.guard, Some(kind))).await,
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
