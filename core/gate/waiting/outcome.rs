//! What came of an answered request, in words.

use super::request::{ChangeProgress, WaitingChange, WaitingKind, WaitingRequest};
use crate::base::Member;
use crate::base::text::preview;
use crate::words::Words;

const LONGEST_RESULT: usize = 400;

/// For people, if an approved change was not made.
pub fn warning(change: &WaitingChange, words: Words) -> Option<String> {
    let what = if change.kind == WaitingKind::Forgetting { words.forgetting() } else { change.item.headline() };
    match change.progress {
        ChangeProgress::TargetChanged => Some(words.changed_while_waiting(what)),
        ChangeProgress::Expired => Some(words.too_late_to_operate(what)),
        ChangeProgress::Failed { .. } => Some(words.approved_change_failed(what)),
        ChangeProgress::Interrupted => Some(words.approved_change_interrupted(what)),
        ChangeProgress::Waiting | ChangeProgress::Checked | ChangeProgress::Started | ChangeProgress::Made { .. } => {
            None
        }
    }
}

/// For the model.
pub fn refused(request: &WaitingRequest, by: &Member) -> String {
    format!("{} refused, so not done: {}. Don't try again unless asked.", by.name, request.calls())
}

/// For the model.
pub fn allowed(request: &WaitingRequest, by: &Member) -> String {
    let results: Vec<_> = request.changes.iter().map(result).collect();
    format!("{} allowed it.\n{}", by.name, results.join("\n"))
}

fn result(change: &WaitingChange) -> String {
    let call = change.call();
    match &change.progress {
        // It may be the service's error, or the very thing that the member asked to know.
        ChangeProgress::Made { result, .. } if change.kind == WaitingKind::Operation => {
            format!("The result of {call}: {result}")
        }
        ChangeProgress::Made { result, receipt, .. } => {
            let undo = receipt.as_ref().and_then(|receipt| receipt.change).map(|id| format!(" (undo id {id})"));
            format!("Done, {call}: {}{}", preview(result, LONGEST_RESULT), undo.unwrap_or_default())
        }
        ChangeProgress::Failed { error } if change.kind != WaitingKind::Forgetting => {
            format!("Failed, {call}: {}", preview(error, LONGEST_RESULT))
        }
        ChangeProgress::Interrupted => format!("Cut off by a restart, so check whether it was done: {call}"),
        ChangeProgress::Expired => format!("Not done, since too much time had passed: {call}"),
        _ => format!("Not done, since what it would change has changed meanwhile: {call}"),
    }
}
