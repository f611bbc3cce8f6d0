//! What u1z remembers from one conversation to the next.

mod arguments;
mod command;
mod compressor;
mod facts;
#[cfg(test)]
pub(crate) mod fakes;
mod forgetting;
mod keywords;
mod limit;
mod lines;
mod memoriser;
mod night;
mod page;
mod retention;
mod source;
mod store;
mod summariser;
#[cfg(test)]
mod tests;
mod tool;

use std::num::NonZeroU32;

use serde::Deserialize;

pub use command::MemoryCommand;
pub use compressor::{Compressed, CompressionLog, Compressor};
pub use facts::Facts;
pub use forgetting::{Erasure, ForgetStore, Forgetter};
pub use limit::{HouseholdLimit, LimitLog};
pub use memoriser::{EndedConversation, EndedConversations, Memoriser};
pub use night::NightlyTime;
pub use page::{DayRange, MemoryPage};
pub use retention::kept_for_good;
pub use source::MemorySource;
pub use store::{MemoryFile, MemoryLock, MemoryLockGuard, MemoryStore, Summary};
pub use summariser::SummaryError;
pub use tool::MemoryTool;

use crate::models::BYTES_PER_TOKEN;

/// For a model whose context has room for it.
const USUAL_LIMIT_KB: usize = 100;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MemorySettings {
    limit_kb: Option<NonZeroU32>,
}

impl MemorySettings {
    /// A scope's memory is compressed once it is larger than this, and MEMORY.txt stops growing.
    /// Both are in every request, so unless it is set, each gets at most a third of the main model's `window` of tokens.
    pub fn limit_kb(&self, window: u64) -> usize {
        let third_kb = (window * BYTES_PER_TOKEN as u64 / 3 / 1024) as usize;
        self.limit_kb.map_or(third_kb.clamp(1, USUAL_LIMIT_KB), |set| set.get() as usize)
    }
}
