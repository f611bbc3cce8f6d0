//! A question about waiting changes, as it is stored. Its JSON is part of the database format.

use async_trait::async_trait;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::base::{Caller, ConversationId, Member, StoreResult};
use crate::chat::{Incoming, Post};
use crate::gate::asked::AskedQuestion;
use crate::gate::card::{self, CardItem};
use crate::notes::Note;
use crate::outbox::Outgoing;
use crate::tool::{Effect, Instructions, ProposedAction};
use crate::transcript::{Call, ChangeId, Media, Receipt};
use crate::words::Words;

/// The changes that one turn wants, and that the same people decide on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WaitingRequest {
    pub asked: AskedQuestion,
    pub(super) conversation: ConversationId,
    pub(super) stage: Stage,
    pub(super) changes: Vec<WaitingChange>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Stage {
    /// Its turn is under way, and may add to it.
    Gathering,
    Open {
        posted_at: DateTime<Utc>,
    },
    Approved {
        by: Member,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WaitingChange {
    pub(super) tool: String,
    pub(super) arguments: String,
    /// See [`ProposedAction::may_wait`].
    pub(super) target: String,
    pub(super) kind: WaitingKind,
    /// It was asked for after outside content.
    pub(super) outside: bool,
    pub(super) item: CardItem,
    pub(super) progress: ChangeProgress,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum WaitingKind {
    /// A request's changes to skills are made together or not at all.
    Skill,
    /// Its words must not outlast it.
    Forgetting,
    /// An action of an outside service, such as opening a door. It is wanted now or not at all.
    Operation,
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ChangeProgress {
    Waiting,
    /// It is approved, and its target was unchanged.
    Checked,
    /// Stored before the call runs, so that a crash never makes it twice.
    Started,
    Made {
        result: String,
        media: Vec<Media>,
        outside: bool,
        receipt: Option<Receipt>,
    },
    TargetChanged,
    /// An operation that was not begun in time.
    Expired,
    Failed {
        error: String,
    },
    /// A crash cut it off, and it may have been made.
    Interrupted,
}

#[async_trait]
pub trait RequestStore: Send + Sync {
    /// Oldest first.
    async fn requests(&self) -> StoreResult<Vec<WaitingRequest>>;

    async fn add_request(&self, request: WaitingRequest) -> StoreResult<()>;

    /// Also queues `posts`. A request that forgetting has erased stays erased.
    async fn update_request(&self, request: WaitingRequest, posts: Vec<Outgoing>) -> StoreResult<()>;

    /// Removes it, stores `ending`, and puts its [`WaitingRequest::made_changes`] on one receipt.
    async fn close_request(&self, request: &WaitingRequest, ending: Ending) -> StoreResult<()>;
}

/// What a closed request leaves behind.
pub struct Ending {
    pub note: Note,
    pub posts: Vec<Outgoing>,
    /// For the inbox, so that the model reads the note at once.
    pub follow_up: Option<Incoming>,
}

impl WaitingRequest {
    /// All that it holds of what was said, for forgetting.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.changes.iter().flat_map(|change| [&*change.arguments, &change.target, &change.item.action])
    }

    pub fn made_changes(&self) -> Vec<ChangeId> {
        self.receipts().iter().filter_map(|receipt| receipt.change).collect()
    }

    pub(super) fn receipts(&self) -> Vec<Receipt> {
        let receipt = |change: &WaitingChange| match &change.progress {
            ChangeProgress::Made { receipt, .. } => receipt.clone(),
            _ => None,
        };
        self.changes.iter().filter_map(receipt).collect()
    }

    pub(super) fn has_only_operations(&self) -> bool {
        self.changes.iter().all(|change| change.kind == WaitingKind::Operation)
    }

    /// Gives up the operations that have not begun.
    pub(super) fn expire_operations(&mut self) {
        for change in self.changes.iter_mut().filter(|change| change.kind == WaitingKind::Operation) {
            if matches!(change.progress, ChangeProgress::Waiting | ChangeProgress::Checked) {
                change.progress = ChangeProgress::Expired;
            }
        }
    }

    /// Whether an outside service has given an answer, which only the model can put into words.
    pub(super) fn has_operation_result(&self) -> bool {
        let is_made = |change: &WaitingChange| matches!(change.progress, ChangeProgress::Made { .. });
        self.changes.iter().any(|change| change.kind == WaitingKind::Operation && is_made(change))
    }

    pub(super) fn is_like(&self, asked: &AskedQuestion) -> bool {
        let own = &self.asked;
        (own.place, own.requester.id, own.approver) == (asked.place, asked.requester.id, asked.approver)
    }

    pub(super) fn caller(&self) -> Caller {
        Caller { member: self.asked.requester.clone(), place: self.asked.place, conversation: self.conversation }
    }

    pub(super) fn card(&self, words: Words) -> Post {
        let items: Vec<_> = self.changes.iter().map(|change| change.item.clone()).collect();
        card::write(words, &self.asked, &items)
    }

    /// For the model.
    pub(super) fn calls(&self) -> String {
        self.changes.iter().map(WaitingChange::call).collect::<Vec<_>>().join("; ")
    }

    /// For the requester, who has not seen a question that went to the adults.
    pub(super) fn summaries(&self) -> String {
        let shown = self.changes.iter().filter(|change| change.kind != WaitingKind::Forgetting);
        shown.map(|change| format!("- {}", change.item.headline())).collect::<Vec<_>>().join("\n")
    }
}

impl WaitingChange {
    pub(in crate::gate) fn of(call: &Call, proposed: &ProposedAction, item: CardItem, outside: bool) -> Self {
        let operates = |effect: &Effect| matches!(effect, Effect::Operate(_) | Effect::OperateTrusted(_));
        let kind = if proposed.effects.contains(&Effect::Forget) {
            WaitingKind::Forgetting
        } else if proposed.effects.contains(&Effect::WriteInstructions(Instructions::Skill)) {
            WaitingKind::Skill
        } else if proposed.effects.iter().any(operates) {
            WaitingKind::Operation
        } else {
            WaitingKind::Other
        };
        let (tool, arguments) = (call.name.clone(), call.arguments.clone());
        let target = proposed.target.clone().unwrap_or_default();
        Self { tool, arguments, target, kind, outside, item, progress: ChangeProgress::Waiting }
    }

    /// Enough for the model to tell which of its calls is meant. Words that it wrote after outside content are left
    /// out: they may be a stranger's, and the note may reach a later conversation.
    pub(super) fn call(&self) -> String {
        match self.kind {
            WaitingKind::Forgetting => format!("your {} call to forget", self.tool),
            _ if self.outside => format!("your waiting {} call", self.tool),
            _ => format!("your {} call ({})", self.tool, self.item.headline()),
        }
    }

    pub(super) fn outcome_media(&self) -> &[Media] {
        match &self.progress {
            ChangeProgress::Made { media, .. } => media,
            _ => &[],
        }
    }

    pub(super) fn outcome_is_outside(&self) -> bool {
        matches!(self.progress, ChangeProgress::Made { outside: true, .. })
    }
}
