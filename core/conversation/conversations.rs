//! Beginning, continuing and ending conversations.

use std::sync::Arc;

use chrono::TimeDelta;

use super::{Conversation, ConversationStore, NewConversation};
use crate::base::{ChannelId, Clock, ConversationId, Ending, Lifecycle, MessageId, Place, StoreResult, TurnOutcome};
use crate::prompt::SystemPrompt;
use crate::secrets::Redactor;
use crate::tool::ToolSpec;
use crate::turn::ModelInput;

pub struct Conversations {
    pub store: Arc<dyn ConversationStore>,
    pub prompt: Arc<dyn SystemPrompt>,
    pub redactor: Arc<Redactor>,
    pub listeners: Arc<dyn Lifecycle>,
    pub clock: Arc<dyn Clock>,
    /// A conversation ends after this much silence.
    pub idle: TimeDelta,
}

impl Conversations {
    pub(super) async fn running(&self, channel: ChannelId) -> StoreResult<Option<Conversation>> {
        self.store.running(channel).await
    }

    /// The running conversation for a new turn, unless it is over.
    pub(super) async fn continued(&self, place: Place) -> StoreResult<Option<Conversation>> {
        let Some(running) = self.running(place.channel).await? else { return Ok(None) };
        let is_silent = self.clock.now() - running.last_message_at >= self.idle;
        if is_silent || running.place != place {
            self.end(place.channel, None, Ending::Expired).await?;
            return Ok(None);
        }
        Ok(Some(running))
    }

    /// The prompt that a conversation would begin with now.
    pub(super) async fn next_prompt(&self, place: &Place) -> StoreResult<String> {
        Ok(self.redactor.redact(&self.prompt.build(place).await?))
    }

    pub(super) async fn begin(
        &self,
        place: Place,
        model: String,
        system_prompt: String,
        tools: Vec<ToolSpec>,
    ) -> StoreResult<Conversation> {
        let at = self.clock.now();
        let input = ModelInput { system_prompt: system_prompt.clone(), tools: tools.clone(), entries: Vec::new() };
        let id = self.store.begin(NewConversation { place, model, system_prompt, tools, at }).await?;
        Ok(Conversation { id, place, last_message_at: at, input })
    }

    /// Ends the channel's conversation, and returns once its listeners have dealt with that.
    pub(super) async fn end(
        &self,
        channel: ChannelId,
        history_cutoff: Option<MessageId>,
        ending: Ending,
    ) -> StoreResult<()> {
        if let Some((id, place)) = self.store.end(channel, history_cutoff).await? {
            self.listeners.conversation_ended(id, &place, ending).await;
        }
        Ok(())
    }

    /// Tells the listeners of a stored end of a turn, which for a task is the end of its conversation too.
    pub(super) async fn turn_ended(&self, place: &Place, conversation: Option<ConversationId>, outcome: TurnOutcome) {
        self.listeners.turn_ended(place, outcome).await;
        if let Some(id) = conversation.filter(|_| place.is_job()) {
            self.listeners.conversation_ended(id, place, Ending::Expired).await;
        }
    }
}
