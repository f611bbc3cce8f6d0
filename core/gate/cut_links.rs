//! The links that a web result leaves out, by a cut or by retelling its source. They count as given all the same.

use std::collections::VecDeque;
use std::sync::Mutex;

use crate::base::text::head;
use crate::base::{ConversationId, lock};
use crate::transcript::Call;

/// Some ten thousand links.
const MOST_BYTES: usize = 1 << 20;

/// Only the newest are held, in memory. Following one that is gone merely asks a member.
#[derive(Default)]
pub struct CutLinks(Mutex<VecDeque<(ConversationId, Call, String)>>);

impl CutLinks {
    pub(super) fn keep(&self, conversation: ConversationId, call: &Call, whole: &str) {
        let links: Vec<_> =
            whole.split_whitespace().filter(|word| word.contains("://") || word.contains("](/")).collect();
        if links.is_empty() {
            return;
        }
        let mut kept = lock(&self.0);
        kept.push_front((conversation, call.clone(), head(&links.join("\n"), MOST_BYTES / 2).into()));
        let mut bytes = 0;
        kept.retain(|(_, call, links)| {
            bytes += call.arguments.len() + links.len();
            bytes <= MOST_BYTES
        });
    }

    pub(super) fn of(&self, conversation: ConversationId, call: &Call) -> String {
        let kept = lock(&self.0);
        let found = kept.iter().find(|(id, made, _)| *id == conversation && made == call);
        found.map(|(.., links)| links.clone()).unwrap_or_default()
    }
}
