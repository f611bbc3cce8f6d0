//! Where conversations are kept.

use async_trait::async_trait;
use chrono::{DateTime, Utc};

use crate::base::{ChannelId, ConversationId, MessageId, Place, StoreResult};
use crate::chat::PastMessage;
use crate::outbox::Outgoing;
use crate::tool::ToolSpec;
use crate::transcript::Entry;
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
    /// Taken messages that go back to waiting, for a turn of their own.
    pub returned: Vec<MessageId>,
    pub letters: Vec<Outgoing>,
    /// The turn has got further, so the crashes before were not its messages' doing.
    pub advances: bool,
    /// The turn is over, and the messages that it took leave the inbox.
    pub finishes: bool,
    /// So is the conversation.
    pub ends: bool,
}

/// What is known of a channel beyond its running conversation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ChannelContext {
    /// Nothing up to this message is loaded as context.
    pub history_cutoff: Option<MessageId>,
    /// What u1z posted there outside a turn, oldest first.
    pub asides: Vec<PastMessage>,
}

#[async_trait]
pub trait ConversationStore: Send + Sync {
    async fn running(&self, channel: ChannelId) -> StoreResult<Option<Conversation>>;

    async fn running_id(&self, channel: ChannelId) -> StoreResult<Option<ConversationId>>;

    async fn channel_context(&self, channel: ChannelId) -> StoreResult<ChannelContext>;

    /// The entries of the last conversation to end in `place`, unless it is memorised.
    async fn unmemorised(&self, place: Place) -> StoreResult<Vec<Entry>>;

    async fn begin(&self, beginning: NewConversation) -> StoreResult<ConversationId>;

    /// The entries go to the channel's running conversation, and nowhere if there is none.
    async fn commit(&self, channel: ChannelId, commit: Commit, at: DateTime<Utc>) -> StoreResult<()>;

    /// Ends the channel's running conversation, if any, and raises its floor, if given.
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
