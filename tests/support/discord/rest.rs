//! The stand-in's REST API, and the host of its attachments.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, FromRequest, Multipart, Path, Query, Request, State, WebSocketUpgrade};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use axum::{Json, Router};
use serde_json::{Value, json};

use super::rules::{self, Checked, Refusal, require};
use super::world::{Kind, Shared, World};
use super::{
    Access, BOT, DAD, Fault, File, GUILD, MOM, Message, OUTSIDER, STRANGER, TOKEN, gateway, interactions, payloads,
};
use crate::support::spec;

const NONCE_LIFE: Duration = Duration::from_secs(120);

type Parameters = BTreeMap<String, String>;

/// A request's JSON, and the files beside it.
#[derive(Default)]
pub struct Sent {
    pub body: Value,
    pub files: Vec<File>,
}

pub fn routes(world: Arc<Shared>) -> Router {
    Router::new()
        .route("/socket", get(socket))
        .route("/attachments/{message}/{index}/{name}", get(attachment))
        .route("/api/v10/{*path}", any(api))
        .layer(DefaultBodyLimit::disable())
        .with_state(world)
}

async fn socket(State(world): State<Arc<Shared>>, upgrade: WebSocketUpgrade) -> Response {
    if world.read(|world| world.faults.offline) {
        return broken();
    }
    upgrade.on_upgrade(|socket| gateway::serve(world, socket))
}

async fn attachment(
    State(world): State<Arc<Shared>>,
    Path((message, index, _)): Path<(u64, usize, String)>,
    Query(query): Query<Parameters>,
) -> Result<Vec<u8>, StatusCode> {
    let found = world.read(|world| {
        let expiry = i64::from_str_radix(query.get("ex")?, 16).ok()?;
        let file = world.messages.get(&message)?.files.get(index)?;
        (world.now().timestamp() < expiry).then(|| file.bytes.to_vec())
    });
    found.ok_or(StatusCode::NOT_FOUND)
}

async fn api(
    State(world): State<Arc<Shared>>,
    Path(path): Path<String>,
    Query(query): Query<Parameters>,
    request: Request,
) -> Response {
    let method = request.method().to_string();
    let line = format!("{method} /{path}");
    let authorised = request.headers().get(header::AUTHORIZATION).is_some_and(|it| *it == format!("Bot {TOKEN}"));
    // A bot that is killed while it sends leaves half a body.
    let Some(sent) = read(request).await else { return broken() };
    let parts: Vec<_> = path.split('/').collect();
    let against_spec = spec_path(&method, &parts).map_or(Ok(()), |path| spec::DISCORD.check(&method, path, &sent.body));
    let answer = world.change(|world| {
        world.requests.push(line.clone());
        if world.faults.offline {
            return Some(broken());
        }
        let fault = world.faults.take(&line);
        let done = match fault {
            Some(Fault::Status(status)) => Err(Refusal::Denied(status, 0, "Try again")),
            _ if !authorised && path != "gateway" => Err(Refusal::Denied(401, 0, "401: Unauthorized")),
            _ => against_spec.map_err(Refusal::Malformed).and_then(|()| route(world, &method, &parts, &query, sent)),
        };
        let response = respond(world, &line, done);
        match fault {
            Some(Fault::Silence) => None,
            Some(Fault::LostAnswer) => Some(broken()),
            _ => Some(response),
        }
    });
    match answer {
        Some(response) => response,
        None => std::future::pending().await,
    }
}

fn respond(world: &mut World, line: &str, done: Checked<Value>) -> Response {
    let (status, body) = match done {
        Ok(Value::Null) => (204, Value::Null),
        Ok(body) => (200, body),
        Err(Refusal::Denied(429, ..)) => (429, json!({ "message": "Slow down", "retry_after": 0.1, "global": false })),
        Err(Refusal::Denied(status, code, message)) => (status, json!({ "code": code, "message": message })),
        Err(Refusal::Malformed(rule)) => {
            world.malformed.push(format!("{line}: {rule}"));
            (400, json!({ "code": 50035, "message": "Invalid Form Body" }))
        }
    };
    let date = [(header::DATE, world.now().format("%a, %d %b %Y %T GMT").to_string())];
    let status = StatusCode::from_u16(status).unwrap();
    if body.is_null() { (status, date).into_response() } else { (status, date, Json(body)).into_response() }
}

/// An answer that breaks its connection.
fn broken() -> Response {
    let cut = futures::stream::iter([Err::<Bytes, _>(std::io::Error::other("the network is down"))]);
    (StatusCode::BAD_GATEWAY, Body::from_stream(cut)).into_response()
}

async fn read(request: Request) -> Option<Sent> {
    let mut sent = Sent::default();
    if !request.headers().get(header::CONTENT_TYPE).is_some_and(|it| it.as_bytes().starts_with(b"multipart/")) {
        sent.body = serde_json::from_slice(&Bytes::from_request(request, &()).await.ok()?).unwrap_or_default();
        return Some(sent);
    }
    let mut form = Multipart::from_request(request, &()).await.ok()?;
    while let Some(field) = form.next_field().await.ok()? {
        match field.file_name().map(str::to_owned) {
            Some(name) => sent.files.push(File { name, bytes: field.bytes().await.ok()?[..].into() }),
            None => sent.body = serde_json::from_slice(&field.bytes().await.ok()?).unwrap_or_default(),
        }
    }
    Some(sent)
}

fn spec_path(method: &str, parts: &[&str]) -> Option<&'static str> {
    Some(match (method, parts) {
        ("POST", ["channels", _, "messages"]) => "/channels/{channel_id}/messages",
        ("PATCH", ["channels", _, "messages", _]) => "/channels/{channel_id}/messages/{message_id}",
        ("POST", ["users", "@me", "channels"]) => "/users/@me/channels",
        ("PUT", ["applications", _, "commands"]) => "/applications/{application_id}/commands",
        ("POST", ["interactions", ..]) => "/interactions/{interaction_id}/{interaction_token}/callback",
        ("POST", ["webhooks", _, _]) => "/webhooks/{webhook_id}/{webhook_token}",
        ("PATCH", ["webhooks", ..]) => "/webhooks/{webhook_id}/{webhook_token}/messages/@original",
        _ => return None,
    })
}

fn route(world: &mut World, method: &str, parts: &[&str], query: &Parameters, sent: Sent) -> Checked<Value> {
    match (method, parts) {
        ("GET", ["gateway"]) => Ok(json!({ "url": payloads::gateway_url(world) })),
        ("GET", ["users", "@me"]) => Ok(payloads::user(BOT)),
        ("GET", ["oauth2", "applications", "@me"]) => Ok(payloads::application(world)),
        ("GET", ["users", "@me", "guilds"]) => Ok(json!([{ "id": GUILD.to_string(), "name": "우리 집" }])),
        ("GET", ["users", user]) => match number(user)? {
            user @ (MOM | DAD | STRANGER | OUTSIDER) => Ok(payloads::user(user)),
            _ => Err(Refusal::Denied(404, 10013, "Unknown User")),
        },
        ("GET", ["guilds", _, "channels"]) => Ok(payloads::guild(world)["channels"].take()),
        ("GET", ["guilds", _, "members", user]) => match number(user)? {
            user if world.people.is_in_server(user) => Ok(payloads::member(world, user)),
            _ => Err(Refusal::Denied(404, 10007, "Unknown Member")),
        },
        ("GET", ["guilds", _, "roles"]) => Ok(payloads::roles()),
        ("POST", ["users", "@me", "channels"]) => {
            let channel = world.dm(number(sent.body["recipient_id"].as_str().unwrap_or_default())?);
            Ok(payloads::channel(world, channel))
        }
        ("PUT", ["applications", _, "commands"]) => {
            rules::commands(&sent.body)?;
            world.commands = rules::items(&sent.body).to_vec();
            world.registrations += 1;
            Ok(sent.body)
        }
        (_, ["channels", channel, rest @ ..]) => in_channel(world, method, number(channel)?, rest, query, sent),
        ("POST", ["interactions", _, token, "callback"]) => interactions::callback(world, token, sent),
        (_, ["webhooks", _, token, rest @ ..]) => interactions::webhook(world, method, token, rest, sent),
        _ => Err(Refusal::Malformed("the stand-in has no such route".into())),
    }
}

fn in_channel(
    world: &mut World,
    method: &str,
    id: u64,
    path: &[&str],
    query: &Parameters,
    sent: Sent,
) -> Checked<Value> {
    let access = world.channels.get(&id).ok_or(Refusal::Denied(404, 10003, "Unknown Channel"))?.access;
    let forbidden = match access {
        Access::NoFiles => !sent.files.is_empty(),
        _ => access == Access::ReadOnly && method == "POST",
    };
    match (method, path) {
        _ if access == Access::Hidden => Err(Refusal::Denied(403, 50001, "Missing Access")),
        _ if forbidden && world.is_dm(id) => Err(Refusal::Denied(403, 50007, "Cannot send messages to this user")),
        _ if forbidden => Err(Refusal::Denied(403, 50013, "Missing Permissions")),
        ("GET", []) => Ok(payloads::channel(world, id)),
        // Listing a thread's members takes a privileged intent.
        ("GET", ["thread-members"]) => Err(Refusal::Denied(403, 50001, "Missing Access")),
        ("GET", ["thread-members", user]) if world.people.in_threads.contains(&(id, number(user)?)) => {
            Ok(json!({ "id": id.to_string(), "user_id": user, "flags": 0 }))
        }
        ("GET", ["thread-members", _]) => Err(Refusal::Denied(404, 10007, "Unknown Member")),
        ("POST", ["typing"]) => Ok(Value::Null),
        ("POST", ["messages"]) => create(world, id, sent),
        ("GET", ["messages"]) if access == Access::NoHistory => Ok(json!([])),
        ("GET", ["messages"]) => history(world, id, query),
        ("GET", ["messages", message]) => {
            let found = world.messages.get(&number(message)?).filter(|message| message.channel == id);
            Ok(payloads::message(world, found.ok_or(Refusal::Denied(404, 10008, "Unknown Message"))?))
        }
        ("PATCH", ["messages", message]) => {
            let found = world.messages.get(&number(message)?).filter(|message| message.channel == id);
            let mut message = found.ok_or(Refusal::Denied(404, 10008, "Unknown Message"))?.clone();
            if message.author != BOT {
                return Err(Refusal::Denied(403, 50005, "Cannot edit a message authored by another user"));
            }
            rules::apply(&mut message, &sent.body, sent.files)?;
            world.messages.insert(message.id, message.clone());
            Ok(payloads::message(world, &message))
        }
        ("GET", ["threads", "archived", "public"]) => {
            let threads = payloads::channels(world, |kind| kind == Kind::Thread { parent: id, archived: true });
            Ok(json!({ "threads": threads, "members": [], "has_more": false }))
        }
        _ => Err(Refusal::Malformed("the stand-in has no such route".into())),
    }
}

fn create(world: &mut World, channel: u64, Sent { body, files }: Sent) -> Checked<Value> {
    if world.channels[&channel].kind == Kind::Forum {
        return Err(Refusal::Denied(400, 50008, "Cannot send messages in a non-text channel"));
    }
    let mut message = Message { channel, author: BOT, ..Message::default() };
    rules::apply(&mut message, &body, files)?;
    let nonce = body["nonce"].as_str().unwrap_or_default();
    require(nonce.len() <= 25, "a nonce has at most 25 characters")?;
    let enforced = body["enforce_nonce"] == true && !nonce.is_empty();
    let earlier = world.nonces.get(nonce).copied().filter(|id| enforced && world.age(*id) < NONCE_LIFE);
    let id = earlier.unwrap_or_else(|| world.publish(message));
    world.nonces.insert(nonce.into(), id);
    Ok(payloads::message(world, &world.messages[&id]))
}

fn history(world: &World, channel: u64, query: &Parameters) -> Checked<Value> {
    let parameter = |name: &str| query.get(name).map(|value| number(value)).transpose();
    let limit = parameter("limit")?.unwrap_or(50) as usize;
    require((1..=100).contains(&limit), "a page has 1 to 100 messages")?;
    let all = world.history(channel);
    let mut page: Vec<_> = match (parameter("after")?, parameter("before")?) {
        (Some(_), Some(_)) => return Err(Refusal::Malformed("only one of `before` and `after`".into())),
        (Some(after), None) => all.filter(|message| message.id > after).take(limit).collect(),
        (None, before) => all.rev().filter(|message| before.is_none_or(|id| message.id < id)).take(limit).collect(),
    };
    page.sort_by_key(|message| std::cmp::Reverse(message.id));
    Ok(page.into_iter().map(|message| payloads::message(world, message)).collect())
}

fn number(text: &str) -> Checked<u64> {
    let id = text.parse().ok().filter(|id| i64::try_from(*id).is_ok());
    id.ok_or_else(|| Refusal::Malformed(format!("`{text}` is not a snowflake")))
}
