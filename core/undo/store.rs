//! The one record of changes that can be put back.

use async_trait::async_trait;
use chrono::{DateTime, TimeDelta, Utc};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::{Address, Audience, Caller, ConversationId, Member, Place, StoreError, StoreResult, UserId};
use crate::chat::Invoker;
use crate::notes::Note;
use crate::transcript::ChangeId;

/// How long a change can be undone.
pub const UNDO_PERIOD: TimeDelta = TimeDelta::days(30);

/// Who makes a change, where and when.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Author {
    pub member: Member,
    pub place: Place,
    /// The conversation that makes it, and so needs no note of it. `None` for a button or command.
    pub conversation: Option<ConversationId>,
    pub at: DateTime<Utc>,
}

impl Author {
    pub fn of_call(caller: &Caller, at: DateTime<Utc>) -> Self {
        Self { member: caller.member.clone(), place: caller.place, conversation: Some(caller.conversation), at }
    }

    pub fn of_press(invoker: &Invoker, at: DateTime<Utc>) -> Self {
        Self { member: invoker.member.clone(), place: invoker.place, conversation: None, at }
    }
}

/// What a feature's store records, in the transaction that makes the change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NewChange {
    /// The [`super::Undoer::kind`] that puts it back. It is stored.
    pub kind: &'static str,
    pub author: Author,
    /// Who sees the changed thing. They hear of the change, and may undo it.
    pub audience: Audience,
    /// A child could not have made it, and so cannot undo it.
    pub adults_only: bool,
    /// The receipt's text.
    pub summary: String,
    /// What the undoer needs: the thing before and after. Texts in it stay plain, so that forgetting finds them.
    pub state: serde_json::Value,
}

impl NewChange {
    pub fn new(kind: &'static str, author: Author, audience: Audience, summary: impl Into<String>) -> Self {
        Self { kind, author, audience, adults_only: false, summary: summary.into(), state: serde_json::Value::Null }
    }

    /// # Panics
    /// `state` has a map whose keys are not strings or numbers.
    pub fn with_state(self, state: &impl Serialize) -> Self {
        Self { state: serde_json::to_value(state).expect("a change's state is plain data"), ..self }
    }

    /// What other conversations are told.
    pub fn note(&self) -> Note {
        let text = format!("{} changed: {}", self.author.member.name, self.summary);
        Note::for_running(self.audience, text, self.author.at).except(self.author.conversation)
    }
}

/// A recorded change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub id: ChangeId,
    pub kind: String,
    pub made_by: UserId,
    /// Where its receipt was shown.
    pub made_in: Address,
    pub made_at: DateTime<Utc>,
    pub audience: Audience,
    pub adults_only: bool,
    pub summary: String,
    pub state: serde_json::Value,
    pub undone: bool,
}

impl Change {
    /// # Errors
    /// It is not what [`NewChange::with_state`] was given.
    pub fn state<T: DeserializeOwned>(&self) -> StoreResult<T> {
        T::deserialize(&self.state).map_err(|error| StoreError(format!("change {} is unreadable: {error}", self.id)))
    }
}

#[cfg_attr(test, mockall::automock)]
#[async_trait]
pub trait ChangeStore: Send + Sync {
    /// For things outside the database, such as files. Record first and change then: an undoer that finds
    /// the thing as it was before has nothing to do, but a change without a record could never be undone.
    async fn record_change(&self, change: NewChange) -> StoreResult<ChangeId>;

    async fn change(&self, id: ChangeId) -> StoreResult<Option<Change>>;

    /// The changes that were shown on one receipt with `id`, newest first.
    async fn changes_on_receipt(&self, id: ChangeId) -> StoreResult<Vec<Change>>;

    /// The newest change that `member` made at `address`, undone or not.
    async fn latest_change(&self, member: UserId, address: Address) -> StoreResult<Option<ChangeId>>;

    /// Marks a change as undone, if its undoer has not, and leaves `note`.
    async fn finish_undo(&self, id: ChangeId, note: Note) -> StoreResult<()>;
}
