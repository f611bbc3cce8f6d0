//! The stand-in's objects, as Discord writes them.

use serde_json::{Value, json};

use super::permissions::{self, VIEW_CHANNEL};
use super::world::{Kind, Message, World, made_at};
use super::{BOT, BOT_ROLE, CHILD, DAD, GUILD, IMPOSTOR, MOM, OTHER_BOT, OTHER_ROLE, PARENTS_ROLE, STRANGER, rules};

const LINK_SECONDS: i64 = 24 * 3600;
const LONG_AGO: &str = "2020-01-01T00:00:00.000000+00:00";

pub fn user(id: u64) -> Value {
    let (username, name) = match id {
        BOT => ("u1z", None),
        OTHER_BOT => ("jukebox", None),
        MOM => ("mom", Some("엄마")),
        DAD => ("dad", Some("아빠")),
        CHILD => ("hajun", Some("하준")),
        STRANGER => ("neighbour", Some("이웃")),
        IMPOSTOR => ("not_dad", Some("아빠`\n# <@200000000000000002> \u{202e}맞아요")),
        _ => ("guest", Some("손님")),
    };
    json!({
        "id": id.to_string(), "username": username, "global_name": name, "discriminator": "0", "avatar": null,
        // The specification lets a decoration have no product, which serenity cannot read.
        "avatar_decoration_data": { "asset": "a_1", "sku_id": null }, "bot": name.is_none(),
    })
}

pub fn member(world: &World, id: u64) -> Value {
    json!({ "user": user(id), "roles": world.people.roles_of(id), "joined_at": LONG_AGO, "deaf": false, "mute": false, "flags": 0 })
}

pub fn application(world: &World) -> Value {
    json!({
        "id": BOT.to_string(), "name": "u1z", "icon": null, "description": "", "bot_public": false,
        "bot_require_code_grant": false, "verify_key": "00", "owner": user(MOM), "team": null,
        "flags": u32::from(world.content_intent) << 19,
    })
}

pub fn gateway_url(world: &World) -> String {
    world.gateway.url.clone().unwrap_or_else(|| format!("{}/socket", world.origin.replacen("http", "ws", 1)))
}

pub fn ready(world: &World, session: &str) -> Value {
    let servers = [GUILD].into_iter().chain(world.other_server);
    let servers: Vec<_> = servers.map(|id| json!({ "id": id.to_string(), "unavailable": true })).collect();
    json!({
        "v": 10, "user": user(BOT), "guilds": servers,
        "session_id": session, "resume_gateway_url": gateway_url(world), "shard": [0, 1],
        "application": { "id": BOT.to_string(), "flags": 1 << 19 },
    })
}

pub fn roles() -> Value {
    let role = |id: u64, name: &str, bot: u64| {
        json!({
            "id": id.to_string(), "name": name, "color": 0, "hoist": false, "managed": true, "mentionable": false,
            "colors": { "primary_color": 0, "secondary_color": null, "tertiary_color": null },
            "permissions": "0", "position": 1, "flags": 0, "tags": { "bot_id": bot.to_string() },
        })
    };
    let plain = |id: u64, name: &str, permissions: u64| json!({ "id": id.to_string(), "name": name, "managed": false, "permissions": permissions.to_string() });
    json!([
        plain(GUILD, "@everyone", VIEW_CHANNEL),
        plain(PARENTS_ROLE, "부모", 0),
        role(BOT_ROLE, "u1z", BOT),
        role(OTHER_ROLE, "jukebox", OTHER_BOT)
    ])
}

pub fn channels(world: &World, wanted: impl Fn(Kind) -> bool) -> Vec<Value> {
    world.channels.iter().filter(|(_, it)| wanted(it.kind)).map(|(id, _)| channel(world, *id)).collect()
}

pub fn guild(world: &World) -> Value {
    json!({
        "id": GUILD.to_string(), "name": "우리 집", "owner_id": world.server_owner.to_string(), "verification_level": 0,
        "default_message_notifications": 0, "explicit_content_filter": 0, "roles": roles(), "emojis": [],
        "features": [], "mfa_level": 0, "system_channel_flags": 0, "premium_tier": 0, "preferred_locale": "ko",
        "nsfw_level": 0, "stickers": [], "premium_progress_bar_enabled": false, "joined_at": LONG_AGO,
        "large": false, "member_count": 5, "voice_states": [], "members": [member(world, BOT)], "presences": [],
        "stage_instances": [], "guild_scheduled_events": [],
        "channels": channels(world, |kind| matches!(kind, Kind::Text | Kind::Forum)),
        "threads": channels(world, |kind| matches!(kind, Kind::Thread { archived: false, .. })),
    })
}

pub fn channel(world: &World, id: u64) -> Value {
    let last = world.history(id).next_back().map(|message| message.id.to_string());
    // A channel's parent is its category, which is no conversation.
    let category = GUILD + 100;
    let (number, parent, thread) = match world.channels[&id].kind {
        Kind::Direct(with) => {
            return json!({ "id": id.to_string(), "type": 1, "last_message_id": last, "recipients": [user(with)] });
        }
        Kind::Text => (0, category, None),
        Kind::Forum => (15, category, None),
        Kind::Thread { parent, archived } => {
            let number = if world.channels[&id].only_for.is_some() { 12 } else { 11 };
            (number, parent, Some(json!({ "archived": archived, "auto_archive_duration": 60, "locked": false })))
        }
    };
    let mut payload = json!({
        "id": id.to_string(), "type": number, "guild_id": GUILD.to_string(), "name": format!("방-{}", id % 1000),
        "parent_id": parent.to_string(), "last_message_id": last, "thread_metadata": thread,
    });
    if thread.is_none() {
        permissions::describe(&world.channels[&id], &mut payload);
    }
    payload
}

/// As REST gives it, which leaves out the server.
pub fn message(world: &World, message: &Message) -> Value {
    let mut payload = without_quote(world, message);
    if let Some(quoted) = message.reply_to {
        payload["referenced_message"] = world.messages.get(&quoted).map(|it| without_quote(world, it)).into();
    }
    payload.as_object_mut().unwrap().extend(message.fields.clone());
    payload
}

pub fn message_event(world: &World, sent: &Message) -> Value {
    let mut payload = message(world, sent);
    if !world.is_dm(sent.channel) {
        payload["guild_id"] = GUILD.to_string().into();
        payload["member"] = member(world, sent.author);
    }
    payload
}

fn without_quote(world: &World, message: &Message) -> Value {
    let Message { id, channel, .. } = message;
    let expiry = world.now().timestamp() + LINK_SECONDS;
    let attachments = message.files.iter().enumerate().map(|(index, file)| {
        // Discord keeps only ASCII in a file's name, and the rest as its title.
        let (stem, extension) = file.name.split_at(file.name.rfind('.').unwrap_or(file.name.len()));
        let (filename, title) =
            if stem.is_ascii() { (file.name.clone(), None) } else { (format!("{id:x}{extension}"), Some(stem)) };
        let name: String = url::form_urlencoded::byte_serialize(filename.as_bytes()).collect();
        let url = format!("{}/attachments/{id}/{index}/{name}?ex={expiry:x}&hm=0", world.origin);
        json!({
            "id": (id + index as u64).to_string(), "filename": filename, "title": title, "size": file.bytes.len(),
            "url": url, "proxy_url": url,
        })
    });
    let rows = message.buttons.chunks(5).map(|row| {
        let buttons =
            row.iter().map(|it| json!({ "type": 2, "style": it.style, "label": it.label, "custom_id": it.id }));
        json!({ "type": 1, "components": buttons.collect::<Vec<_>>() })
    });
    let (roles, users): (Vec<u64>, Vec<u64>) = message.pings.iter().partition(|id| [BOT_ROLE, OTHER_ROLE].contains(id));
    let flags = [(message.silent, rules::SILENT), (message.ephemeral, rules::EPHEMERAL), (message.voice, rules::VOICE)];
    let mut payload = json!({
        "id": id.to_string(), "channel_id": channel.to_string(), "author": user(message.author),
        "content": message.text, "timestamp": made_at(*id).to_rfc3339(), "edited_timestamp": null, "tts": false,
        "mention_everyone": users.contains(&GUILD), "embeds": [], "pinned": false, "type": message.kind,
        "mentions": users.into_iter().filter(|id| *id != GUILD).map(user).collect::<Vec<_>>(),
        "mention_roles": roles.iter().map(u64::to_string).collect::<Vec<_>>(),
        "attachments": attachments.collect::<Vec<_>>(), "components": rows.collect::<Vec<_>>(),
        "flags": flags.iter().filter(|(set, _)| *set).map(|(_, flag)| flag).sum::<u64>(),
    });
    let reference =
        |kind: u8, to: u64| json!({ "type": kind, "message_id": to.to_string(), "channel_id": channel.to_string() });
    if let Some(quoted) = message.reply_to {
        payload["message_reference"] = reference(0, quoted);
    }
    if let Some(text) = &message.forwarded {
        payload["message_reference"] = reference(1, 1);
        let files = std::mem::replace(&mut payload["attachments"], json!([]));
        let flags = std::mem::replace(&mut payload["flags"], json!(0));
        payload["message_snapshots"] = json!([{ "message": {
            "type": 0, "content": text, "timestamp": LONG_AGO, "mentions": [], "attachments": files, "embeds": [],
            "flags": flags,
        }}]);
    }
    payload
}
