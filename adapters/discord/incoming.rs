//! Discord's messages in the domain's terms.

use std::path::Path;

use serenity::all::{MessageFlags, MessageType, RoleId};
use u1z_core::base::MessageId;
use u1z_core::chat::{Attachment, Incoming, PastMessage, Speaker};

use super::directory::{ChannelInfo, member};
use super::payloads::{self, Message, Snapshot, User};
use super::{message_text, snowflake};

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
pub fn files(message: &Message) -> impl Iterator<Item = &payloads::Attachment> {
    message
        .attachments
        .iter()
        .chain(message.message_snapshots.iter().flat_map(|forwarded| &forwarded.message.attachments))
}

/// Reads messages as the bot that `me` is.
pub struct Reader<'a> {
    pub me: &'a User,
    pub own_roles: Vec<RoleId>,
}

impl Reader<'_> {
    pub fn incoming(&self, message: &Message, channel_info: ChannelInfo) -> Incoming {
        let author = member(&message.author);
        let quoted = message.referenced_message.as_deref();
        let addressed = channel_info.is_dm()
            || message.mentions.iter().any(|user| user.id == self.me.id)
            || message.mention_roles.iter().any(|role| self.own_roles.contains(role))
            || quoted.is_some_and(|quoted| quoted.author.id == self.me.id);
        let text = if channel_info.is_dm() { message.content.clone() } else { self.with_own_name(&message.content) };
        Incoming {
            id: MessageId(message.id.get()),
            place: channel_info.place(message.channel_id, author.id),
            author,
            sent_at: snowflake::made_at(MessageId(message.id.get())),
            text: with_extras(text, message),
            addressed,
            quoted: quoted.map(|quoted| self.past_message(quoted)),
            forwarded: forwarded(message),
            attachments: attachments(message),
        }
    }

    pub fn past_message(&self, message: &Message) -> PastMessage {
        let speaker = if message.author.id == self.me.id {
            Speaker::Assistant
        } else if is_by_a_person(message) {
            Speaker::Person(member(&message.author))
        } else {
            Speaker::Bot
        };
        let text = with_extras(self.with_own_name(&message.content), message);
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

/// What others wrote: forwarded messages, and the previews of links.
fn forwarded(message: &Message) -> Vec<String> {
    let text_of = |Snapshot { message }: &Snapshot| {
        let (embeds, components) = (&message.embeds, &message.components);
        message_text::lines([
            message.content.clone(),
            message_text::of_embeds(embeds),
            message_text::of_components(components),
        ])
    };
    let own = message_text::lines([
        message_text::of_embeds(&message.embeds),
        message_text::of_components(&message.components),
    ]);
    message.message_snapshots.iter().map(text_of).chain([own]).filter(|text| !text.is_empty()).collect()
}

fn attachments(message: &Message) -> Vec<Attachment> {
    // A forwarded recording is not the sender's own voice.
    let voice = message.message_snapshots.is_empty() && message.flags.contains(MessageFlags::IS_VOICE_MESSAGE);
    let attachment = |file: &payloads::Attachment| Attachment {
        name: name_of(file),
        bytes: file.size,
        voice,
        url: file.url.clone(),
        channel: snowflake::chat(message.channel_id),
        message: MessageId(message.id.get()),
    };
    files(message).map(attachment).collect()
}

/// The name that its sender gave it. A title usually lacks the extension.
fn name_of(file: &payloads::Attachment) -> String {
    let Some(title) = &file.title else { return file.filename.clone() };
    match Path::new(&file.filename).extension() {
        Some(extension) if Path::new(title).extension() != Some(extension) => {
            format!("{title}.{}", extension.display())
        }
        _ => title.clone(),
    }
}

/// With the stickers and the poll, which are the sender's own words too.
fn with_extras(mut text: String, message: &Message) -> String {
    for sticker in &message.sticker_items {
        text = format!("{text} [sticker: {}]", sticker.name).trim_start().into();
    }
    message_text::lines([text].into_iter().chain(message.poll.as_ref().map(message_text::of_poll)))
}
