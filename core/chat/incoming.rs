//! What people send.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::base::{ChannelId, Member, MessageId, Place};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Incoming {
    pub id: MessageId,
    pub place: Place,
    pub author: Member,
    pub sent_at: DateTime<Utc>,
    pub text: String,
    /// It mentions u1z or its role, or replies to it.
    pub addressed: bool,
    /// The message that it replies to.
    pub quoted: Option<PastMessage>,
    /// The text of forwarded messages, which anyone may have written.
    pub forwarded: Vec<String>,
    pub attachments: Vec<Attachment>,
}

impl Incoming {
    /// Plain text that is meant for u1z.
    pub fn new(id: MessageId, place: Place, author: Member, sent_at: DateTime<Utc>, text: String) -> Self {
        Self {
            id,
            place,
            author,
            sent_at,
            text,
            addressed: true,
            quoted: None,
            forwarded: Vec::new(),
            attachments: Vec::new(),
        }
    }
}

/// An earlier message, from the history or a quote.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PastMessage {
    pub id: MessageId,
    pub speaker: Speaker,
    pub text: String,
    #[serde(default)]
    pub forwarded: Vec<String>,
    pub attachments: Vec<Attachment>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Speaker {
    Assistant,
    /// Anyone with an account, member or not.
    Person(Member),
    /// Another bot, or a webhook.
    Bot,
}

/// A file on a message, not downloaded yet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attachment {
    pub name: String,
    pub bytes: u64,
    pub voice: bool,
    /// It expires. Fetching the message again gives a fresh one.
    pub url: String,
    pub channel: ChannelId,
    pub message: MessageId,
}
