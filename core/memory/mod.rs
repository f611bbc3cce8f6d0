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

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MemorySettings {
    /// A scope's memory is compressed once it is larger than this, and MEMORY.txt stops growing.
    pub limit_kb: NonZeroU32,
}

impl MemorySettings {
    fn limit_bytes(&self) -> usize {
        self.limit_kb.get() as usize * 1024
    }
}

impl Default for MemorySettings {
    fn default() -> Self {
        Self { limit_kb: const { NonZeroU32::new(100).expect("not zero") } }
    }
}
