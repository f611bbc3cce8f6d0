//! The links of long web results, which count as given even where the output limit cut them out.

use std::collections::VecDeque;
use std::sync::Mutex;

use crate::base::text::head;
use crate::base::{ConversationId, lock};
use crate::transcript::Call;

const MOST_RESULTS: usize = 8;
const MOST_BYTES_EACH: usize = 64 << 10;

/// Only the newest are held, in memory. Following one that is gone merely asks a member.
#[derive(Default)]
pub struct CutLinks(Mutex<VecDeque<(ConversationId, Call, String)>>);

impl CutLinks {
    pub(super) fn keep(&self, conversation: ConversationId, call: &Call, whole: &str) {
        let links: Vec<_> =
            whole.split_whitespace().filter(|word| word.contains("://") || word.contains("](/")).collect();
        let mut kept = lock(&self.0);
        kept.truncate(MOST_RESULTS - 1);
        kept.push_front((conversation, call.clone(), head(&links.join("\n"), MOST_BYTES_EACH).into()));
    }

    pub(super) fn of(&self, conversation: ConversationId, call: &Call) -> String {
        let kept = lock(&self.0);
        let found = kept.iter().find(|(id, made, _)| *id == conversation && made == call);
        found.map(|(.., links)| links.clone()).unwrap_or_default()
    }
}
