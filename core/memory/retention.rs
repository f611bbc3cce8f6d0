//! What is kept of a conversation once it is memorised.

use super::arguments::MemoryCall;
use crate::attachments::sent_file;
use crate::transcript::{Entry, Reply};

/// What was said and which files came with it, for search.
/// The rest served only to continue the conversation, and is most of its size.
///
/// Calls of the `memory` tool stay too: forgetting finds by them the message that asked to remember a fact.
pub fn kept_for_good(entry: Entry) -> Option<Entry> {
    match entry {
        Entry::Message(_) | Entry::Edit { .. } => Some(entry),
        Entry::Reply(Reply { text, mut calls, .. }) => {
            calls.retain(|call| MemoryCall::of(call).is_some());
            (!text.is_empty() || !calls.is_empty()).then(|| Entry::Reply(Reply { text, calls, ..Reply::default() }))
        }
        Entry::OutsideContent { saved_as, .. } => saved_as.map(|path| sent_file(path.as_ref(), "", Vec::new())),
        Entry::Note { .. } | Entry::Context { .. } | Entry::Started { .. } | Entry::Result(_) | Entry::Cut(_) => None,
    }
}
