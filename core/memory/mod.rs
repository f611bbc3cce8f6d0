//! What u1z remembers from one conversation to the next.

mod command;
mod compressor;
mod erasure;
#[cfg(test)]
pub(crate) mod fakes;
mod forget;
mod memoriser;
mod night;
mod page;
mod shelf;
mod store;
mod summariser;
#[cfg(test)]
mod tests;
mod tool;
mod wording;

use std::num::NonZeroU32;

use serde::Deserialize;

pub use command::MemoryCommand;
pub use compressor::{Compressed, CompressionLog, Compressor};
pub use erasure::Erasure;
pub use forget::{ForgetStore, Forgetter};
pub use memoriser::{EndedConversation, EndedConversations, Memoriser};
pub use night::NightlyTime;
pub use page::{DayRange, MemoryPage};
pub use shelf::MemorySource;
pub use store::{MemoryFile, MemoryLock, MemoryLockGuard, MemoryStore, Summary};
pub use summariser::SummaryError;
pub use tool::MemoryTool;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MemorySettings {
    /// A scope's memory is compressed once it is larger than this.
    pub limit_kb: NonZeroU32,
}

impl Default for MemorySettings {
    fn default() -> Self {
        Self { limit_kb: const { NonZeroU32::new(100).expect("not zero") } }
    }
}
