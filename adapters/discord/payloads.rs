//! The few fields of Discord's objects that u1z needs.
//!
//! serenity's models require fields that Discord may leave out, and lose the whole object over one of them.
//! Here only ids are required. Any other field that cannot be read is logged, and counts as absent.

use std::any::type_name;

use chrono::{DateTime, Utc};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use serenity::all::{
    ApplicationId, ButtonStyle, ChannelId, ChannelType, GuildId, InteractionId, InteractionType, MessageFlags,
    MessageId, MessageType, Permissions, RoleId, TargetId, UserId, WebhookId,
};

/// `None`, with a line in the log, if it cannot be read.
pub fn read<T: DeserializeOwned>(raw: &RawValue) -> Option<T> {
    serde_json::from_str(raw.get()).inspect_err(|error| log_unreadable(type_name::<T>(), error)).ok()
}

pub fn log_unreadable(what: &str, error: &serde_json::Error) {
    // serde quotes a string that it did not expect, and that may be from a DM.
    let cause = error.to_string();
    let unquoted = cause.split('"').next().unwrap_or_default();
    tracing::warn!("Discord sent what u1z cannot read as {what}, so that is left out: {unquoted}");
}

pub fn or_absent<'de, T: DeserializeOwned + Default, D: Deserializer<'de>>(field: D) -> Result<T, D::Error> {
    let raw: Option<Box<RawValue>> = Deserialize::deserialize(field)?;
    Ok(raw.and_then(|raw| read(&raw)).unwrap_or_default())
}

/// One odd element does not hide the others.
pub fn each_readable<'de, T: DeserializeOwned, D: Deserializer<'de>>(field: D) -> Result<Vec<T>, D::Error> {
    let elements: Vec<Box<RawValue>> = or_absent(field)?;
    Ok(elements.iter().filter_map(|raw| read(raw)).collect())
}

#[derive(Clone, Deserialize)]
pub struct User {
    pub id: UserId,
    #[serde(default, deserialize_with = "or_absent")]
    pub username: String,
    #[serde(default, deserialize_with = "or_absent")]
    pub global_name: Option<String>,
    #[serde(default, deserialize_with = "or_absent")]
    pub bot: bool,
    #[serde(default, deserialize_with = "or_absent")]
    pub system: bool,
}

impl User {
    pub fn display_name(&self) -> &str {
        self.global_name.as_deref().unwrap_or(&self.username)
    }
}

#[derive(Deserialize)]
pub struct GuildMember {
    pub user: User,
}

#[derive(Clone, Deserialize)]
pub struct WithId<Id> {
    pub id: Id,
}

#[derive(Deserialize)]
pub struct Ready {
    pub user: User,
    pub application: WithId<ApplicationId>,
    #[serde(default, deserialize_with = "each_readable")]
    pub guilds: Vec<WithId<GuildId>>,
}

#[derive(Deserialize)]
pub struct Guild {
    pub id: GuildId,
    /// The server has an outage, and nothing else is told of it.
    #[serde(default, deserialize_with = "or_absent")]
    pub unavailable: bool,
    #[serde(default, deserialize_with = "or_absent")]
    pub owner_id: Option<UserId>,
    #[serde(default, deserialize_with = "each_readable")]
    pub roles: Vec<Role>,
    #[serde(default, deserialize_with = "each_readable")]
    pub channels: Vec<Channel>,
    #[serde(default, deserialize_with = "each_readable")]
    pub threads: Vec<Channel>,
}

#[derive(Deserialize)]
pub struct Role {
    pub id: RoleId,
    #[serde(default, deserialize_with = "or_absent")]
    pub tags: RoleTags,
    #[serde(default, deserialize_with = "or_absent")]
    pub permissions: Permissions,
}

/// That a role was made or changed, or else deleted.
#[derive(Deserialize)]
pub struct RoleEvent {
    pub guild_id: GuildId,
    pub role: Option<Role>,
    pub role_id: Option<RoleId>,
}

/// What a channel allows and denies to one role or person.
#[derive(Clone, Deserialize)]
pub struct Overwrite {
    pub id: TargetId,
    pub allow: Permissions,
    pub deny: Permissions,
}

#[derive(Default, Deserialize)]
pub struct RoleTags {
    pub bot_id: Option<UserId>,
}

#[derive(Deserialize)]
pub struct Channel {
    pub id: ChannelId,
    #[serde(rename = "type")]
    pub kind: ChannelType,
    #[serde(default, deserialize_with = "or_absent")]
    pub guild_id: Option<GuildId>,
    #[serde(default, deserialize_with = "or_absent")]
    pub parent_id: Option<ChannelId>,
    #[serde(default, deserialize_with = "or_absent")]
    pub last_message_id: Option<MessageId>,
    /// The other person in a DM.
    #[serde(default, deserialize_with = "each_readable")]
    pub recipients: Vec<User>,
    #[serde(default, deserialize_with = "or_absent")]
    pub flags: u64,
    /// `None` if any cannot be read, since the rest would show the channel as more open than it is.
    #[serde(default = "no_overwrites", deserialize_with = "or_absent")]
    pub permission_overwrites: Option<Vec<Overwrite>>,
}

fn no_overwrites() -> Option<Vec<Overwrite>> {
    Some(Vec::new())
}

#[derive(Default, Deserialize)]
pub struct ThreadList {
    #[serde(default, deserialize_with = "each_readable")]
    pub threads: Vec<Channel>,
}

#[derive(Clone, Deserialize)]
pub struct Message {
    pub id: MessageId,
    pub channel_id: ChannelId,
    pub author: User,
    #[serde(rename = "type", default, deserialize_with = "or_absent")]
    pub kind: MessageType,
    /// Only events have it.
    #[serde(default, deserialize_with = "or_absent")]
    pub guild_id: Option<GuildId>,
    #[serde(default, deserialize_with = "or_absent")]
    pub webhook_id: Option<WebhookId>,
    #[serde(default, deserialize_with = "or_absent")]
    pub flags: MessageFlags,
    /// Absent where an update only adds a link's preview.
    #[serde(default, deserialize_with = "or_absent")]
    pub edited_timestamp: Option<DateTime<Utc>>,
    #[serde(default, deserialize_with = "or_absent")]
    pub content: String,
    #[serde(default, deserialize_with = "each_readable")]
    pub mentions: Vec<WithId<UserId>>,
    #[serde(default, deserialize_with = "each_readable")]
    pub mention_roles: Vec<RoleId>,
    #[serde(default, deserialize_with = "each_readable")]
    pub attachments: Vec<Attachment>,
    #[serde(default, deserialize_with = "each_readable")]
    pub embeds: Vec<Embed>,
    #[serde(default, deserialize_with = "each_readable")]
    pub components: Vec<Component>,
    #[serde(default, deserialize_with = "each_readable")]
    pub sticker_items: Vec<Named>,
    #[serde(default, deserialize_with = "or_absent")]
    pub poll: Option<Poll>,
    #[serde(default, deserialize_with = "or_absent")]
    pub referenced_message: Option<Box<Message>>,
    #[serde(default, deserialize_with = "each_readable")]
    pub message_snapshots: Vec<Snapshot>,
}

#[derive(Clone, Deserialize)]
pub struct Snapshot {
    pub message: ForwardedMessage,
}

#[derive(Clone, Deserialize)]
pub struct ForwardedMessage {
    #[serde(default, deserialize_with = "or_absent")]
    pub content: String,
    #[serde(default, deserialize_with = "each_readable")]
    pub attachments: Vec<Attachment>,
    #[serde(default, deserialize_with = "each_readable")]
    pub embeds: Vec<Embed>,
    #[serde(default, deserialize_with = "each_readable")]
    pub components: Vec<Component>,
}

#[derive(Clone, Deserialize)]
pub struct Attachment {
    pub url: String,
    pub filename: String,
    /// Discord strips Hangul from `filename`, and keeps it here.
    #[serde(default, deserialize_with = "or_absent")]
    pub title: Option<String>,
    #[serde(default, deserialize_with = "or_absent")]
    pub size: u64,
}

#[derive(Clone, Deserialize)]
pub struct Named {
    pub name: String,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct WithText {
    pub text: Option<String>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Embed {
    #[serde(deserialize_with = "or_absent")]
    pub author: Option<Named>,
    #[serde(deserialize_with = "or_absent")]
    pub title: String,
    #[serde(deserialize_with = "or_absent")]
    pub description: String,
    #[serde(deserialize_with = "each_readable")]
    pub fields: Vec<EmbedField>,
    #[serde(deserialize_with = "or_absent")]
    pub footer: WithText,
}

#[derive(Clone, Deserialize)]
pub struct EmbedField {
    pub name: String,
    pub value: String,
}

/// Any kind of component, those that Discord has yet to add too: what it shows or was given, and what it holds.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Component {
    #[serde(deserialize_with = "or_absent")]
    pub content: String,
    #[serde(deserialize_with = "or_absent")]
    pub label: String,
    #[serde(deserialize_with = "or_absent")]
    pub url: String,
    #[serde(deserialize_with = "or_absent")]
    pub custom_id: String,
    #[serde(deserialize_with = "or_absent")]
    pub style: Option<ButtonStyle>,
    /// What was typed into a form's field.
    #[serde(deserialize_with = "or_absent")]
    pub value: String,
    #[serde(deserialize_with = "each_readable")]
    pub components: Vec<Component>,
    #[serde(alias = "accessory", deserialize_with = "or_absent")]
    pub component: Option<Box<Component>>,
}

/// The components and all within them, in reading order.
pub fn flattened(components: &[Component]) -> Vec<&Component> {
    let mut all = Vec::new();
    for component in components {
        all.push(component);
        all.extend(flattened(&component.components));
        all.extend(component.component.iter().flat_map(|inner| flattened(std::slice::from_ref(inner))));
    }
    all
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Poll {
    #[serde(deserialize_with = "or_absent")]
    pub question: WithText,
    #[serde(deserialize_with = "each_readable")]
    pub answers: Vec<PollAnswer>,
    /// Absent while Discord has not counted.
    #[serde(deserialize_with = "or_absent")]
    pub results: Option<PollResults>,
}

#[derive(Clone, Deserialize)]
pub struct PollAnswer {
    pub answer_id: u32,
    pub poll_media: WithText,
}

#[derive(Clone, Deserialize)]
pub struct PollResults {
    /// An answer without votes is not listed.
    pub answer_counts: Vec<AnswerCount>,
}

#[derive(Clone, Deserialize)]
pub struct AnswerCount {
    pub id: u32,
    pub count: u32,
}

#[derive(Deserialize)]
pub struct Interaction {
    pub id: InteractionId,
    pub application_id: ApplicationId,
    pub token: String,
    #[serde(rename = "type")]
    pub kind: InteractionType,
    pub channel_id: ChannelId,
    #[serde(default, deserialize_with = "or_absent")]
    pub guild_id: Option<GuildId>,
    #[serde(default, deserialize_with = "or_absent")]
    pub channel: Option<Channel>,
    /// In a server.
    #[serde(default, deserialize_with = "or_absent")]
    pub member: Option<GuildMember>,
    /// In a DM.
    #[serde(default, deserialize_with = "or_absent")]
    pub user: Option<User>,
    /// The post whose button was pressed.
    #[serde(default, deserialize_with = "or_absent")]
    pub message: Option<Message>,
    pub data: InteractionData,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct InteractionData {
    /// A command's.
    pub name: String,
    #[serde(deserialize_with = "each_readable")]
    pub options: Vec<CommandOption>,
    /// A button's or a form's.
    pub custom_id: String,
    #[serde(deserialize_with = "each_readable")]
    pub components: Vec<Component>,
}

#[derive(Deserialize)]
pub struct CommandOption {
    pub name: String,
    pub value: String,
}
