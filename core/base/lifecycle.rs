//! The moments of a conversation that features follow.

use std::sync::Arc;

use async_trait::async_trait;
use futures::future::join_all;

use super::{ConversationId, Place};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TurnOutcome {
    Answered,
    Stopped,
    Failed,
    /// The day's budget is spent, which is no fault of a task's.
    OverBudget,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It fell silent, or was one run of a task. Nobody waits.
    Expired,
    /// A member said `/new`, and the next conversation waits for every listener.
    Asked,
}

/// Told after the change is stored. A crash in between skips the call.
#[async_trait]
pub trait Lifecycle: Send + Sync {
    async fn turn_ended(&self, _place: &Place, _outcome: TurnOutcome) {}

    async fn conversation_ended(&self, _id: ConversationId, _place: &Place, _ending: Ending) {}
}

/// Tells every listener, side by side.
#[async_trait]
impl Lifecycle for Vec<Arc<dyn Lifecycle>> {
    async fn turn_ended(&self, place: &Place, outcome: TurnOutcome) {
        join_all(self.iter().map(|listener| listener.turn_ended(place, outcome))).await;
    }

    async fn conversation_ended(&self, id: ConversationId, place: &Place, ending: Ending) {
        join_all(self.iter().map(|listener| listener.conversation_ended(id, place, ending))).await;
    }
}
