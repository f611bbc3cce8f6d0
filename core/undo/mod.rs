//! Putting changes back: one record for every feature, the `undo` tool and the button under a receipt.

mod button;
mod store;
mod tool;
mod updated;

use std::sync::Arc;

use async_trait::async_trait;
use tokio::sync::Mutex;

pub use button::receipt_post;
#[cfg(test)]
pub use store::MockChangeStore;
pub use store::{Author, Change, ChangeStore, NewChange, UNDO_PERIOD};
pub use updated::{Updated, retry_while_stale};

pub use crate::transcript::ChangeId;

use crate::base::{Clock, StoreError, StoreResult};
use crate::members::Members;
use crate::notes::Note;
use crate::words::Words;

/// A feature's way to put its things back.
#[async_trait]
pub trait Undoer: Send + Sync {
    fn kind(&self) -> &'static str;

    /// Puts the thing back if it is still as `change` left it, and otherwise touches nothing.
    /// `by` has the right to, and no other undo runs meanwhile.
    ///
    /// A crash must not make it happen twice. A thing in the database goes back in the transaction that marks the
    /// change as undone. Anything else counts as [`UndoOutcome::Restored`] where it is already as it was before.
    async fn undo(&self, change: &Change, by: &Author) -> StoreResult<UndoOutcome>;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum UndoOutcome {
    Restored,
    ChangedSince,
    /// It cannot be put back, for this reason in the member's language.
    Impossible(String),
}

/// What became of one change that a member asked to have undone.
#[derive(Clone, Debug, PartialEq, Eq)]
enum UndoAttempt {
    Undone {
        summary: String,
    },
    AlreadyUndone {
        summary: String,
    },
    ChangedSince {
        summary: String,
    },
    Impossible {
        summary: String,
        reason: String,
    },
    AdultsOnly,
    /// It has expired, was forgotten, or is someone else's, which must look the same.
    Unknown,
}

pub struct Undo {
    store: Arc<dyn ChangeStore>,
    undoers: Vec<Arc<dyn Undoer>>,
    members: Arc<Members>,
    clock: Arc<dyn Clock>,
    words: Words,
    /// Two people who press at once undo once.
    undoing: Mutex<()>,
}

impl Undo {
    pub fn new(
        store: Arc<dyn ChangeStore>,
        undoers: Vec<Arc<dyn Undoer>>,
        members: Arc<Members>,
        clock: Arc<dyn Clock>,
        words: Words,
    ) -> Self {
        Self { store, undoers, members, clock, words, undoing: Mutex::default() }
    }

    /// Undoes every change on the receipt that shows `id`, the newest first.
    async fn undo_receipt(&self, id: ChangeId, by: &Author) -> StoreResult<Vec<UndoAttempt>> {
        let mut attempts = Vec::new();
        for change in self.store.changes_on_receipt(id).await? {
            attempts.push(self.undo_change(change.id, by).await?);
        }
        if attempts.is_empty() {
            attempts.push(UndoAttempt::Unknown);
        }
        Ok(attempts)
    }

    async fn undo_change(&self, id: ChangeId, by: &Author) -> StoreResult<UndoAttempt> {
        let _undoing = self.undoing.lock().await;
        let Some(change) = self.store.change(id).await?.filter(|change| self.is_within_reach(change, by)) else {
            return Ok(UndoAttempt::Unknown);
        };
        let summary = change.summary.clone();
        if change.undone {
            return Ok(UndoAttempt::AlreadyUndone { summary });
        }
        if change.adults_only && !self.members.is_adult(by.member.id) {
            return Ok(UndoAttempt::AdultsOnly);
        }
        let undoer = self.undoers.iter().find(|undoer| undoer.kind() == change.kind);
        let undoer = undoer.ok_or_else(|| StoreError(format!("nothing here can undo a change of {}", change.kind)))?;
        Ok(match undoer.undo(&change, by).await? {
            UndoOutcome::Restored => {
                let text = format!("{} undid: {summary}", by.member.name);
                let note = Note::for_running(change.audience, text, by.at).except(by.conversation);
                self.store.finish_undo(id, note).await?;
                UndoAttempt::Undone { summary }
            }
            UndoOutcome::ChangedSince => UndoAttempt::ChangedSince { summary },
            UndoOutcome::Impossible(reason) => UndoAttempt::Impossible { summary, reason },
        })
    }

    /// The answer repeats the summary, so the place must be one that may see it, or has seen it.
    fn is_within_reach(&self, change: &Change, by: &Author) -> bool {
        let is_recent = by.at - change.made_at <= UNDO_PERIOD;
        let may_be_shown =
            change.made_in == by.place.address || self.members.visible_from(&by.place).includes(change.audience);
        is_recent && may_be_shown && self.members.visible_to(by.member.id).includes(change.audience)
    }
}

impl UndoAttempt {
    fn is_undone(&self) -> bool {
        matches!(self, Self::Undone { .. })
    }

    fn in_words(&self, words: Words) -> String {
        match self {
            Self::Undone { summary } => words.undone(summary),
            Self::AlreadyUndone { summary } => words.already_undone(summary),
            Self::ChangedSince { summary } => words.changed_since(summary),
            Self::Impossible { summary, reason } => words.cannot_undo(summary, reason),
            Self::AdultsOnly => words.undo_is_for_adults(),
            Self::Unknown => words.nothing_to_undo(),
        }
    }
}

/// A line for each attempt, without repeats.
fn lines(attempts: &[UndoAttempt], words: Words) -> String {
    let mut lines: Vec<_> = attempts.iter().map(|attempt| attempt.in_words(words)).collect();
    lines.dedup();
    lines.join("\n")
}
