//! Where conversations are kept.

use std::collections::BTreeMap;

use async_trait::async_trait;
use chrono::{DateTime, Utc};

use crate::base::{Address, ChannelId, ConversationId, MessageId, Place, StoreResult, UserId};
use crate::chat::PastMessage;
use crate::notes::Note;
use crate::outbox::Outgoing;
use crate::tool::ToolSpec;
use crate::transcript::{ChangeId, Entry, Receipt};
use crate::turn::ModelInput;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conversation {
    pub id: ConversationId,
    pub place: Place,
    pub last_message_at: DateTime<Utc>,
    pub input: ModelInput,
}

/// What is fixed when a conversation begins, so that each request extends the one before.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NewConversation {
    pub place: Place,
    pub model: String,
    pub system_prompt: String,
    pub tools: Vec<ToolSpec>,
    pub at: DateTime<Utc>,
}

/// Changes that are stored all together or not at all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Commit {
    pub entries: Vec<Entry>,
    /// Pending messages that these entries hold. Asides before them are dropped.
    pub taken: Vec<MessageId>,
    /// Taken messages that go back to waiting as the turn ends, for a turn of their own.
    pub returned: Vec<MessageId>,
    /// The last note that the channel's conversation has been through.
    pub last_note: Option<i64>,
    pub posts: Vec<Outgoing>,
    /// The changes that the posts show on one receipt, to be undone together.
    pub changes: Vec<ChangeId>,
    pub progress: Progress,
}

/// How far a commit takes its turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Progress {
    #[default]
    Unchanged,
    /// The turn has got further, so earlier crashes no longer count against its messages.
    Advanced,
    /// Its messages leave the inbox. The crashes during it are not held against those that waited.
    TurnOver,
    /// The turn is over, and so is the conversation.
    ConversationOver,
}

impl Commit {
    /// A task's conversation lasts for one turn.
    pub(super) fn ending_turn(self, place: &Place, receipts: &[Receipt]) -> Self {
        let progress = if place.is_job() { Progress::ConversationOver } else { Progress::TurnOver };
        Self { progress, changes: receipts.iter().filter_map(|receipt| receipt.change).collect(), ..self }
    }
}

/// What is known of a channel beyond its running conversation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ChannelContext {
    /// Nothing up to this message is loaded as context.
    pub history_cutoff: Option<MessageId>,
    /// What u1z posted there outside a turn, oldest first.
    pub asides: Vec<PastMessage>,
    /// Its posts there that strangers may have written, each with the member who sent it as a message, if any.
    pub outside_posts: BTreeMap<MessageId, Option<UserId>>,
    /// The addresses, anywhere, to which such a post is being sent. It may have arrived with its id still unknown.
    pub outside_in_transit: BTreeMap<Address, Option<UserId>>,
}

#[async_trait]
pub trait ConversationStore: Send + Sync {
    async fn running(&self, channel: ChannelId) -> StoreResult<Option<Conversation>>;

    async fn running_id(&self, channel: ChannelId) -> StoreResult<Option<ConversationId>>;

    /// Tells whose kept files are still needed, since a crash can skip the news that a conversation ended.
    async fn is_running(&self, conversation: ConversationId) -> StoreResult<bool>;

    /// The notes since the channel's [`Commit::last_note`], whomever they are for, with their ids and oldest first.
    async fn unread_notes(&self, channel: ChannelId) -> StoreResult<Vec<(i64, Note)>>;

    async fn channel_context(&self, channel: ChannelId) -> StoreResult<ChannelContext>;

    /// The entries of the last conversation to end in `place`, unless it is memorised.
    async fn unmemorised(&self, place: Place) -> StoreResult<Vec<Entry>>;

    async fn begin(&self, conversation: NewConversation) -> StoreResult<ConversationId>;

    /// The entries go to the channel's running conversation, and nowhere if there is none.
    /// `at` becomes the time of its last message if they hold more than the progress of calls.
    async fn commit(&self, channel: ChannelId, commit: Commit, at: DateTime<Utc>) -> StoreResult<()>;

    /// Ends the channel's running conversation, if any, and raises its history cutoff, if given.
    async fn end(
        &self,
        channel: ChannelId,
        history_cutoff: Option<MessageId>,
    ) -> StoreResult<Option<(ConversationId, Place)>>;

    /// Ends those that have been silent since `since` and whose channel has no pending message.
    async fn end_silent(&self, since: DateTime<Utc>) -> StoreResult<Vec<(ConversationId, Place)>>;

    /// The earliest last message among those that [`Self::end_silent`] could end.
    async fn longest_silence(&self) -> StoreResult<Option<DateTime<Utc>>>;
}
