//! Discord's messages in the domain's terms.

use serenity::all::{self as api, Embed, Message, MessageFlags, MessageType, RoleId, StickerItem, User};
use u1z_core::base::MessageId;
use u1z_core::chat::{Attachment, Incoming, PastMessage, Speaker};

use super::directory::{ChannelInfo, member};
use super::snowflake;

/// Whether someone wrote it. Discord's own lines about pins, joins and threads bear people's names too.
pub fn is_written(message: &Message) -> bool {
    matches!(message.kind, MessageType::Regular | MessageType::InlineReply)
}

/// A thread begins with a line that stands for the message from which it was started.
pub fn original(message: &Message) -> &Message {
    message
        .referenced_message
        .as_deref()
        .filter(|_| message.kind == MessageType::ThreadStarterMessage)
        .unwrap_or(message)
}

pub fn is_by_a_person(message: &Message) -> bool {
    !(message.author.bot || message.author.system || message.webhook_id.is_some())
}

/// A forwarded message's files count as the forwarder's.
pub fn files(message: &Message) -> impl Iterator<Item = &api::Attachment> {
    message.attachments.iter().chain(message.message_snapshots.iter().flat_map(|forwarded| &forwarded.attachments))
}

/// Reads messages as the bot that `me` is.
pub struct Reader<'a> {
    pub me: &'a User,
    pub own_roles: Vec<RoleId>,
}

impl Reader<'_> {
    pub fn incoming(&self, message: &Message, room: ChannelInfo) -> Incoming {
        let author = member(&message.author);
        let quoted = message.referenced_message.as_deref();
        let addressed = room.is_dm()
            || message.mentions_user_id(self.me.id)
            || message.mention_roles.iter().any(|role| self.own_roles.contains(role))
            || quoted.is_some_and(|quoted| quoted.author.id == self.me.id);
        let text = if room.is_dm() { message.content.clone() } else { self.with_own_name(&message.content) };
        Incoming {
            id: MessageId(message.id.get()),
            place: room.place(message.channel_id, author.id),
            author,
            sent_at: *message.timestamp,
            text: with_stickers(text, &message.sticker_items),
            addressed,
            quoted: quoted.map(|quoted| self.heard(quoted)),
            forwarded: forwarded(message),
            attachments: attachments(message),
        }
    }

    pub fn heard(&self, message: &Message) -> PastMessage {
        let speaker = if message.author.id == self.me.id {
            Speaker::Assistant
        } else if is_by_a_person(message) {
            Speaker::Person(member(&message.author))
        } else {
            Speaker::Bot
        };
        let text = with_stickers(self.with_own_name(&message.content), &message.sticker_items);
        PastMessage {
            id: MessageId(message.id.get()),
            speaker,
            text,
            forwarded: forwarded(message),
            attachments: attachments(message),
        }
    }

    /// The model knows the members' ids, but not its own.
    fn with_own_name(&self, text: &str) -> String {
        let name = format!("@{}", self.me.display_name());
        let roles = self.own_roles.iter().map(|role| format!("<@&{role}>"));
        let mentions = roles.chain([format!("<@{}>", self.me.id), format!("<@!{}>", self.me.id)]);
        mentions.fold(text.to_owned(), |text, mention| text.replace(&mention, &name))
    }
}

fn forwarded(message: &Message) -> Vec<String> {
    let texts = message.message_snapshots.iter().map(|it| with_embeds(&it.content, &it.embeds));
    texts.filter(|text| !text.is_empty()).collect()
}

fn attachments(message: &Message) -> Vec<Attachment> {
    // A forwarded recording is not the sender's own voice.
    let voice = message.message_snapshots.is_empty()
        && message.flags.is_some_and(|flags| flags.contains(MessageFlags::IS_VOICE_MESSAGE));
    let attachment = |file: &api::Attachment| Attachment {
        name: file.filename.clone(),
        bytes: file.size.into(),
        voice,
        url: file.url.clone(),
        channel: snowflake::chat(message.channel_id),
        message: MessageId(message.id.get()),
    };
    files(message).map(attachment).collect()
}

fn with_stickers(text: String, stickers: &[StickerItem]) -> String {
    stickers.iter().fold(text, |text, sticker| format!("{text} [sticker: {}]", sticker.name).trim_start().into())
}

/// A forwarded announcement often has all its text in an embed.
fn with_embeds(text: &str, embeds: &[Embed]) -> String {
    let embedded = embeds.iter().flat_map(|embed| [embed.title.as_deref(), embed.description.as_deref()]).flatten();
    [text].into_iter().chain(embedded).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}
