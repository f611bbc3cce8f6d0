//! Short notes that tell a conversation's model what happened elsewhere. They arrive before its next message.

use async_trait::async_trait;
use chrono::{DateTime, TimeDelta, Utc};

use crate::base::{Audience, ConversationId, Scope, StoreResult};
use crate::transcript::Media;

/// A note that has waited this long is dropped.
pub const NOTE_LIFETIME: TimeDelta = TimeDelta::days(7);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub readers: Readers,
    /// For the model, which is also told when the note was left.
    pub text: String,
    /// Strangers may have written it.
    pub outside: bool,
    /// It gives the new wording of a member's message, which is remembered as the message is.
    pub is_edit: bool,
    /// The pictures and files of outside content.
    pub media: Vec<Media>,
    /// The conversation that knows already.
    pub except: Option<ConversationId>,
    pub at: DateTime<Utc>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readers {
    /// The conversations that are running where this audience's things may be seen. Later ones have the glance.
    Running(Audience),
    /// The next turn in this DM or channel, in whichever conversation.
    Place(Scope),
}

impl Note {
    /// News of shared state, such as a press of 완료.
    pub fn for_running(audience: Audience, text: impl Into<String>, at: DateTime<Utc>) -> Self {
        Self::new(Readers::Running(audience), text.into(), at)
    }

    /// News that one place is owed, such as the outcome of its approval.
    pub fn for_place(scope: Scope, text: impl Into<String>, at: DateTime<Utc>) -> Self {
        Self::new(Readers::Place(scope), text.into(), at)
    }

    pub fn except(self, conversation: Option<ConversationId>) -> Self {
        Self { except: conversation, ..self }
    }

    fn new(readers: Readers, text: String, at: DateTime<Utc>) -> Self {
        Self { readers, text, outside: false, is_edit: false, media: Vec::new(), except: None, at }
    }
}

#[cfg_attr(test, mockall::automock)]
#[async_trait]
pub trait NoteStore: Send + Sync {
    async fn leave_note(&self, note: Note) -> StoreResult<()>;
}
