//! Commands, presses and forms in the stand-in, and the bot's answers to them.

use std::time::Duration;

use serde_json::{Value, json};

use super::rest::Sent;
use super::rules::{self, Checked, Refusal, require};
use super::world::World;
use super::{BOT, Discord, GUILD, Message, payloads};

const TIME_TO_ACKNOWLEDGE: Duration = Duration::from_secs(3);
const TOKEN_LIFE: Duration = Duration::from_secs(15 * 60);
const COMMAND: u8 = 2;
const PRESS: u8 = 3;
const FORM: u8 = 5;

#[derive(Clone, Default)]
pub struct Pending {
    kind: u8,
    user: u64,
    channel: u64,
    acknowledged: bool,
    ephemeral: bool,
    /// The message that `@original` means.
    original: Option<u64>,
    /// Each message that the bot made or changed in answer.
    answers: Vec<u64>,
    /// The id of the form that the bot opened, and those of its fields.
    form: Option<(String, Vec<String>)>,
}

pub struct Interaction<'a> {
    discord: &'a Discord,
    id: u64,
}

impl Discord {
    /// Gives a registered command, named without its slash.
    pub fn command(&self, user: u64, channel: u64, name: &str, options: &[(&str, &str)]) -> Interaction<'_> {
        let command = self.world.read(|world| world.commands.iter().find(|it| it["name"] == name).cloned());
        let command = command.unwrap_or_else(|| panic!("/{name} is not among {:?}", self.commands()));
        let options = options.iter().map(|(option, value)| {
            assert!(rules::items(&command["options"]).iter().any(|it| it["name"] == *option), "no option `{option}`");
            json!({ "type": 3, "name": option, "value": value })
        });
        let data = json!({ "id": "1", "type": 1, "name": name, "options": options.collect::<Vec<_>>() });
        self.interact(Pending { kind: COMMAND, user, channel, ..Pending::default() }, data)
    }

    /// Presses the first button whose label contains `label`.
    pub fn press(&self, user: u64, post: &Message, label: &str) -> Interaction<'_> {
        let button = post.buttons.iter().find(|button| button.label.contains(label));
        let button = button.unwrap_or_else(|| panic!("no button `{label}` on {post:?}"));
        let pending =
            Pending { kind: PRESS, user, channel: post.channel, original: Some(post.id), ..Pending::default() };
        self.interact(pending, json!({ "component_type": 2, "custom_id": button.id }))
    }

    /// Presses the first button of a style, such as [`super::Button::SUCCESS`].
    pub fn press_style(&self, user: u64, post: &Message, style: u64) -> Interaction<'_> {
        let buttons = post.buttons.iter().filter(|button| button.style == style).cloned().collect();
        self.press(user, &Message { buttons, ..post.clone() }, "")
    }

    fn interact(&self, pending: Pending, data: Value) -> Interaction<'_> {
        self.world.change(|world| {
            let id = world.next_id();
            let mut event = json!({
                "id": id.to_string(), "application_id": BOT.to_string(), "type": pending.kind, "data": data,
                "channel_id": pending.channel.to_string(), "channel": payloads::channel(world, pending.channel),
                "token": format!("token-{id}"), "version": 1, "locale": "ko", "entitlements": [],
                "attachment_size_limit": 20 << 20,
            });
            if world.is_dm(pending.channel) {
                event["user"] = payloads::user(pending.user);
            } else {
                event["guild_id"] = GUILD.to_string().into();
                event["member"] = payloads::member(world, pending.user);
            }
            if let Some(pressed) = pending.original {
                event["message"] = payloads::message(world, &world.messages[&pressed]);
            }
            world.interactions.insert(id, pending);
            world.dispatch("INTERACTION_CREATE", event);
            Interaction { discord: self, id }
        })
    }
}

impl<'a> Interaction<'a> {
    /// Waits for the answer: a new message, or the pressed one as it was changed.
    pub fn answer(&self) -> Message {
        self.answers(1).remove(0)
    }

    /// Waits for an answer of at least `count` messages.
    pub fn answers(&self, count: usize) -> Vec<Message> {
        self.discord.world.wait("the answer to an interaction", |world| {
            let answers = &world.interactions[&self.id].answers;
            (answers.len() >= count).then(|| answers.iter().map(|id| world.messages[id].clone()).collect())
        })
    }

    /// Waits for the form that the command opens, and sends it with these fields filled in.
    pub fn fill(&self, values: &[(&str, &str)]) -> Interaction<'a> {
        let (pending, (form, fields)) = self.discord.world.wait("a form", |world| {
            let pending = &world.interactions[&self.id];
            Some((pending.clone(), pending.form.clone()?))
        });
        assert!(values.iter().all(|(name, _)| fields.iter().any(|field| field == name)), "the form has {fields:?}");
        let rows = fields.iter().map(|field| {
            let value = values.iter().find(|(name, _)| name == field).map_or("", |(_, value)| value);
            json!({ "type": 1, "components": [{ "type": 4, "custom_id": field, "value": value }] })
        });
        let data = json!({ "custom_id": form, "components": rows.collect::<Vec<_>>() });
        self.discord
            .interact(Pending { kind: FORM, user: pending.user, channel: pending.channel, ..Pending::default() }, data)
    }
}

pub fn callback(world: &mut World, token: &str, Sent { body, files }: Sent) -> Checked<Value> {
    let (id, mut pending) = find(world, token, TIME_TO_ACKNOWLEDGE)?;
    if std::mem::replace(&mut pending.acknowledged, true) {
        return Err(Refusal::Denied(400, 40060, "Interaction has already been acknowledged."));
    }
    let data = Sent { body: body["data"].clone(), files };
    pending.ephemeral = is_ephemeral(&data);
    match (body["type"].as_u64(), pending.kind) {
        (Some(4), _) => pending.original = Some(write(world, &mut pending, None, data)?),
        (Some(5), _) => pending.original = None,
        (Some(6), PRESS) => {}
        (Some(9), COMMAND | PRESS) => {
            let form = data.body["custom_id"].as_str().unwrap_or_default();
            pending.form = Some((form.into(), rules::form(&data.body)?));
        }
        _ => return Err(Refusal::Malformed(format!("{} cannot answer this interaction", body["type"]))),
    }
    world.interactions.insert(id, pending);
    Ok(Value::Null)
}

pub fn webhook(world: &mut World, method: &str, token: &str, path: &[&str], sent: Sent) -> Checked<Value> {
    let (id, mut pending) = find(world, token, TOKEN_LIFE)?;
    if !pending.acknowledged {
        return Err(Refusal::Denied(404, 10015, "Unknown Webhook"));
    }
    let original = pending.original;
    let message = match (method, path) {
        ("DELETE", ["messages", "@original"]) => return Ok(Value::Null),
        ("PATCH", ["messages", "@original"]) => write(world, &mut pending, original, sent)?,
        ("POST", []) => {
            // The first follow-up takes the place of "thinking…", and is as visible as that was.
            if original.is_some() {
                pending.ephemeral = is_ephemeral(&sent);
            }
            write(world, &mut pending, None, sent)?
        }
        _ => return Err(Refusal::Malformed("the stand-in has no such route".into())),
    };
    pending.original.get_or_insert(message);
    world.interactions.insert(id, pending);
    Ok(payloads::message(world, &world.messages[&message]))
}

/// Edits `target`, or else makes a message.
fn write(world: &mut World, pending: &mut Pending, target: Option<u64>, sent: Sent) -> Checked<u64> {
    let fresh =
        Message { channel: pending.channel, author: BOT, ephemeral: pending.ephemeral, kind: 20, ..Message::default() };
    let mut message = target.map_or(fresh, |id| world.messages[&id].clone());
    rules::apply(&mut message, &sent.body, sent.files)?;
    let id = match target {
        Some(id) => world.messages.insert(id, message).map_or(id, |old| old.id),
        None => world.publish(message),
    };
    pending.answers.push(id);
    Ok(id)
}

fn find(world: &World, token: &str, life: Duration) -> Checked<(u64, Pending)> {
    let id = token.strip_prefix("token-").and_then(|id| id.parse().ok()).unwrap_or_default();
    require(world.interactions.contains_key(&id), "no interaction has that token")?;
    if world.age(id) > life {
        return Err(Refusal::Denied(404, 10062, "Unknown interaction"));
    }
    Ok((id, world.interactions[&id].clone()))
}

fn is_ephemeral(sent: &Sent) -> bool {
    sent.body["flags"].as_u64().unwrap_or_default() & rules::EPHEMERAL != 0
}
