//! One session on Discord's gateway: a single identify, and as many resumes as work.
//!
//! serenity's shard cannot do this job. It identifies again as it pleases, has no time limits, never hands over a
//! payload as it came, and does not connect at all if it dislikes one field of `READY`.

use std::convert::Infallible;
use std::time::Duration;

use futures::{FutureExt, SinkExt, StreamExt};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use serenity::all::GatewayIntents;
use tokio::net::TcpStream;
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, sleep_until, timeout_at};
use tokio_tungstenite::tungstenite::Message as Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, WebSocketConfig};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use super::Fatal;
use crate::http::{cause, choose_tls_provider};

const INTENTS: GatewayIntents = GatewayIntents::GUILDS
    .union(GatewayIntents::GUILD_MESSAGES)
    .union(GatewayIntents::DIRECT_MESSAGES)
    .union(GatewayIntents::MESSAGE_CONTENT);
/// Keeps a gateway that hangs up at once from being dialled in a tight loop.
const BETWEEN_CONNECTIONS: Duration = Duration::from_secs(1);
/// The library's own 128 KiB would be cleared for every frame, and stay in memory.
const READ_BUFFER_BYTES: usize = 8 * 1024;
const HANDSHAKE_TIMED_OUT: &str = "the handshake timed out";

mod opcode {
    pub const DISPATCH: u8 = 0;
    pub const HEARTBEAT: u8 = 1;
    pub const IDENTIFY: u8 = 2;
    pub const RESUME: u8 = 6;
    pub const RECONNECT: u8 = 7;
    pub const INVALID_SESSION: u8 = 9;
    pub const HELLO: u8 = 10;
    pub const HEARTBEAT_ACK: u8 = 11;
}

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// Something that happened on Discord, such as `MESSAGE_CREATE`, with its payload unread.
pub struct Event {
    pub name: String,
    pub data: Box<RawValue>,
}

pub struct Session<'a> {
    pub url: String,
    pub token: &'a str,
    pub handshake_limit: Duration,
    pub events: &'a mpsc::UnboundedSender<Event>,
    pub connected: &'a watch::Sender<bool>,
}

/// Why a session is over.
pub enum SessionEnd {
    Fatal(Fatal),
    Lost(String),
}

/// Why one connection of a session is over.
enum Disconnect {
    /// The session may go on over another.
    Resumable(String),
    Final(SessionEnd),
}

/// An open socket. Dropping it tells Discord that the session is over, unless that is to go on over another.
struct Connection {
    socket: Socket,
    will_resume: bool,
}

impl Drop for Connection {
    fn drop(&mut self) {
        if !self.will_resume {
            // Without this the bot looks online for minutes after a stop. A stop does not wait for the network.
            let _ = self.socket.close(Some(CloseFrame { code: CloseCode::Normal, reason: "".into() })).now_or_never();
        }
    }
}

#[derive(Deserialize)]
struct Payload {
    op: u8,
    #[serde(rename = "s")]
    sequence: Option<u64>,
    #[serde(rename = "t")]
    name: Option<String>,
    #[serde(rename = "d")]
    data: Option<Box<RawValue>>,
}

/// What a resume needs.
#[derive(Default)]
struct Progress {
    identity: Option<Identity>,
    sequence: Option<u64>,
}

#[derive(Deserialize)]
struct Identity {
    session_id: String,
    resume_gateway_url: Option<String>,
}

#[derive(Deserialize)]
struct Hello {
    heartbeat_interval: u64,
}

impl Session<'_> {
    /// Dropping this ends the session.
    pub async fn run(self) -> SessionEnd {
        let mut progress = Progress::default();
        loop {
            let earliest_next = Instant::now() + BETWEEN_CONNECTIONS;
            let Err(disconnect) = self.follow_one_connection(&mut progress).await;
            let was_up = self.connected.send_if_modified(std::mem::take);
            match disconnect {
                Disconnect::Resumable(cause) if was_up && progress.identity.is_some() => {
                    tracing::debug!("resuming on Discord: {cause}");
                    sleep_until(earliest_next).await;
                }
                Disconnect::Resumable(cause) => return SessionEnd::Lost(cause),
                Disconnect::Final(end) => return end,
            }
        }
    }

    async fn follow_one_connection(&self, progress: &mut Progress) -> Result<Infallible, Disconnect> {
        let handshake_end = Instant::now() + self.handshake_limit;
        let opened = timeout_at(handshake_end, self.open(progress)).await;
        let (socket, interval) = opened.map_err(|_| lost(HANDSHAKE_TIMED_OUT))??;
        let mut connection = Connection { socket, will_resume: false };
        let ended = self.follow(&mut connection.socket, interval, handshake_end, progress).await;
        connection.will_resume = matches!(ended, Err(Disconnect::Resumable(_)));
        ended
    }

    /// Hands on the events, and sends a heartbeat every `interval`.
    async fn follow(
        &self,
        socket: &mut Socket,
        interval: Duration,
        handshake_end: Instant,
        progress: &mut Progress,
    ) -> Result<Infallible, Disconnect> {
        let mut next_heartbeat = Instant::now() + interval / 2;
        let mut awaits_ack = false;
        loop {
            let is_up = *self.connected.borrow();
            let payload = tokio::select! {
                // What has arrived comes first, so that a busy moment is not taken for a missed answer.
                biased;
                payload = receive(socket) => payload?,
                () = sleep_until(handshake_end), if !is_up => return Err(lost(HANDSHAKE_TIMED_OUT)),
                () = sleep_until(next_heartbeat) => {
                    if awaits_ack {
                        return Err(Disconnect::Resumable("the heartbeats stopped".into()));
                    }
                    send(socket, opcode::HEARTBEAT, json!(progress.sequence)).await?;
                    awaits_ack = true;
                    next_heartbeat = Instant::now() + interval;
                    continue;
                }
            };
            match payload.op {
                opcode::DISPATCH => self.dispatch(payload, progress),
                opcode::HEARTBEAT => send(socket, opcode::HEARTBEAT, json!(progress.sequence)).await?,
                opcode::HEARTBEAT_ACK => awaits_ack = false,
                opcode::RECONNECT => return Err(Disconnect::Resumable("Discord asked for a new connection".into())),
                opcode::INVALID_SESSION
                    if payload.data.as_deref().is_some_and(|may_resume| may_resume.get() == "true") =>
                {
                    return Err(Disconnect::Resumable("Discord interrupted the session".into()));
                }
                opcode::INVALID_SESSION => return Err(lost("Discord ended the session")),
                _ => {}
            }
        }
    }

    /// Connects, and identifies or resumes. It gives the time between heartbeats too.
    async fn open(&self, progress: &Progress) -> Result<(Socket, Duration), Disconnect> {
        let resume_url = progress.identity.as_ref().and_then(|identity| identity.resume_gateway_url.as_ref());
        let mut url = url::Url::parse(resume_url.unwrap_or(&self.url)).map_err(lost)?;
        url.set_query(Some("v=10&encoding=json"));
        choose_tls_provider();
        let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES);
        let connected = connect_async_with_config(url.as_str(), Some(config), false).await;
        let (mut socket, _) = connected.map_err(|error| lost(cause(&error)))?;
        let greeting = receive(&mut socket).await?;
        let hello = greeting.data.filter(|_| greeting.op == opcode::HELLO);
        let hello: Hello = serde_json::from_str(hello.as_deref().map_or("", RawValue::get)).map_err(lost)?;
        match &progress.identity {
            Some(identity) => {
                let resume =
                    json!({ "token": self.token, "session_id": identity.session_id, "seq": progress.sequence });
                send(&mut socket, opcode::RESUME, resume).await?;
            }
            None => {
                let properties = json!({ "os": "linux", "browser": "u1z", "device": "u1z" });
                let identify = json!({ "token": self.token, "intents": INTENTS.bits(), "properties": properties });
                send(&mut socket, opcode::IDENTIFY, identify).await?;
            }
        }
        Ok((socket, Duration::from_millis(hello.heartbeat_interval)))
    }

    fn dispatch(&self, payload: Payload, progress: &mut Progress) {
        progress.sequence = payload.sequence.or(progress.sequence);
        let name = payload.name.unwrap_or_default();
        let data = payload.data.unwrap_or_default();
        if name == "READY" {
            progress.identity = serde_json::from_str(data.get()).ok();
        }
        if name == "READY" || name == "RESUMED" {
            self.connected.send_replace(true);
        }
        // Nobody listens once u1z is stopping.
        let _ = self.events.send(Event { name, data });
    }
}

async fn receive(socket: &mut Socket) -> Result<Payload, Disconnect> {
    loop {
        match socket.next().await {
            Some(Ok(Frame::Text(text))) => match serde_json::from_str(&text) {
                Ok(payload) => return Ok(payload),
                Err(error) => super::payloads::log_unreadable("a frame", &error),
            },
            Some(Ok(Frame::Close(Some(frame)))) => return Err(closed_with(frame.code.into())),
            Some(Ok(_)) => {}
            Some(Err(error)) => return Err(Disconnect::Resumable(cause(&error))),
            None => return Err(Disconnect::Resumable("the connection closed".into())),
        }
    }
}

async fn send(socket: &mut Socket, op: u8, data: Value) -> Result<(), Disconnect> {
    let frame = Frame::text(json!({ "op": op, "d": data }).to_string());
    socket.send(frame).await.map_err(|error| Disconnect::Resumable(cause(&error)))
}

fn closed_with(code: u16) -> Disconnect {
    let cause = format!("Discord closed the connection with code {code}");
    match code {
        4004 => Disconnect::Final(SessionEnd::Fatal(Fatal::BadToken)),
        4013 | 4014 => Disconnect::Final(SessionEnd::Fatal(Fatal::MissingIntent)),
        // The session itself is gone or was refused.
        4003 | 4007 | 4009..=4012 => lost(cause),
        _ => Disconnect::Resumable(cause),
    }
}

fn lost(cause: impl ToString) -> Disconnect {
    Disconnect::Final(SessionEnd::Lost(cause.to_string()))
}
