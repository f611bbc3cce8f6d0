//! The stand-in's gateway: hello, identify, resume, heartbeats and events.

use std::sync::Arc;

use axum::extract::ws::{CloseFrame, Message as Frame, WebSocket};
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use super::world::{Shared, World};
use super::{Handshake, TOKEN, payloads};

/// GUILDS, GUILD_MESSAGES, DIRECT_MESSAGES and MESSAGE_CONTENT.
const INTENTS: u64 = 1 | 1 << 9 | 1 << 12 | 1 << 15;
const HEARTBEAT_MILLIS: u64 = 41_250;

pub enum Outgoing {
    Text(String),
    Close(u16),
    Break,
}

#[derive(Default)]
pub struct Gateway {
    pub identifies: usize,
    pub resumes: usize,
    pub session: Option<Session>,
    /// Where the bot is sent, if not straight here.
    pub url: Option<String>,
    socket: Option<UnboundedSender<Outgoing>>,
}

pub struct Session {
    id: String,
    events: Vec<String>,
}

impl Gateway {
    pub fn hang_up(&mut self, how: Outgoing) {
        self.send(how);
        self.socket = None;
    }

    fn end_session_of(&mut self, socket: &UnboundedSender<Outgoing>) {
        if self.socket.take_if(|current| current.same_channel(socket)).is_some() {
            self.session = None;
        }
    }

    pub fn send(&self, frame: Outgoing) {
        // The bot may have gone, which is its own business.
        let _ = self.socket.as_ref().map(|socket| socket.send(frame));
    }
}

impl World {
    pub fn dispatch(&mut self, name: &str, data: Value) {
        let Some(session) = &mut self.gateway.session else { return };
        let event = json!({ "op": 0, "s": session.events.len() + 1, "t": name, "d": data }).to_string();
        session.events.push(event.clone());
        self.gateway.send(Outgoing::Text(event));
    }
}

pub async fn serve(world: Arc<Shared>, mut socket: WebSocket) {
    let (sender, mut outgoing) = unbounded_channel();
    let heartbeat = world.read(|world| world.faults.heartbeat_millis.unwrap_or(HEARTBEAT_MILLIS));
    let hello = json!({ "op": 10, "d": { "heartbeat_interval": heartbeat } });
    let _ = sender.send(Outgoing::Text(hello.to_string()));
    loop {
        let frame = tokio::select! {
            Some(frame) = outgoing.recv() => Some(frame),
            received = socket.recv() => match received {
                Some(Ok(Frame::Text(text))) => world.change(|world| receive(world, &text, &sender)),
                Some(Ok(Frame::Close(Some(CloseFrame { code: 1000 | 1001, .. })))) => {
                    return world.change(|world| world.gateway.end_session_of(&sender));
                }
                Some(Ok(_)) => None,
                _ => return,
            },
        };
        let frame = match frame {
            Some(Outgoing::Text(text)) => Frame::Text(text.into()),
            Some(Outgoing::Close(code)) => Frame::Close(Some(CloseFrame { code, reason: "".into() })),
            Some(Outgoing::Break) => return,
            None => continue,
        };
        if socket.send(frame).await.is_err() {
            return;
        }
    }
}

fn receive(world: &mut World, text: &str, socket: &UnboundedSender<Outgoing>) -> Option<Outgoing> {
    let payload: Value = serde_json::from_str(text).unwrap_or_default();
    let data = &payload["d"];
    let resuming = match payload["op"].as_u64() {
        Some(1) => return Some(Outgoing::Text(json!({ "op": 11 }).to_string())),
        Some(2) => false,
        Some(6) => true,
        _ => {
            world.malformed.push(format!("the gateway got {text}"));
            return Some(Outgoing::Close(4001));
        }
    };
    *(if resuming { &mut world.gateway.resumes } else { &mut world.gateway.identifies }) += 1;
    if data["token"].as_str().map(|token| token.trim_start_matches("Bot ")) != Some(TOKEN) {
        return Some(Outgoing::Close(4004));
    }
    match world.faults.handshake {
        Handshake::NeverReady => None,
        Handshake::Close(code) => Some(Outgoing::Close(code)),
        Handshake::Accept if resuming => resume(world, data, socket),
        Handshake::Accept => identify(world, data, socket),
    }
}

fn identify(world: &mut World, data: &Value, socket: &UnboundedSender<Outgoing>) -> Option<Outgoing> {
    if data["intents"] != INTENTS {
        world.malformed.push(format!("identified with the intents {}", data["intents"]));
        return Some(Outgoing::Close(4013));
    }
    let id = world.next_id().to_string();
    world.gateway.socket = Some(socket.clone());
    world.gateway.session = Some(Session { id: id.clone(), events: Vec::new() });
    world.dispatch("READY", payloads::ready(world, &id));
    world.dispatch("GUILD_CREATE", payloads::guild(world));
    None
}

fn resume(world: &mut World, data: &Value, socket: &UnboundedSender<Outgoing>) -> Option<Outgoing> {
    let gateway = &mut world.gateway;
    let Some(session) = gateway.session.as_ref().filter(|session| data["session_id"] == session.id) else {
        return Some(Outgoing::Text(json!({ "op": 9, "d": false }).to_string()));
    };
    gateway.socket = Some(socket.clone());
    for event in session.events.iter().skip(data["seq"].as_u64().unwrap_or_default() as usize) {
        gateway.send(Outgoing::Text(event.clone()));
    }
    world.dispatch("RESUMED", json!({}));
    None
}
