//! What has been settled in each turn under way, so that one request does not raise it twice.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use crate::base::{Caller, ChannelId, lock};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Settled {
    /// An adult has let a child use the browser.
    Errand,
    /// The other adults have been sent this line.
    Notice(String),
}

#[derive(Default)]
pub struct TurnMemory(Mutex<BTreeMap<ChannelId, BTreeSet<Settled>>>);

impl TurnMemory {
    pub(super) fn has(&self, caller: &Caller, settled: &Settled) -> bool {
        lock(&self.0).get(&caller.place.channel).is_some_and(|turn| turn.contains(settled))
    }

    pub(super) fn note(&self, caller: &Caller, settled: Settled) {
        lock(&self.0).entry(caller.place.channel).or_default().insert(settled);
    }

    pub(super) fn clear(&self, channel: ChannelId) {
        lock(&self.0).remove(&channel);
    }
}
