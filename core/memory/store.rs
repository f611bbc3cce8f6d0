//! The port to the memory files.

use async_trait::async_trait;

use super::{DayRange, MemoryPage};
use crate::base::{Scope, StoreResult};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MemoryFile {
    /// MEMORY.txt
    Household,
    /// The lines of MEMORY.txt that were replaced.
    HouseholdArchive,
    Page(Scope, DayRange),
    /// Any other file in a scope's folder, such as an archived page, by its path in there.
    Other(Scope, String),
}

/// What a summary is of. Each kind has its own instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Summary {
    Conversation,
    OldMemory,
}

/// What only one task of all processes does at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MemoryLock {
    /// Changing what is remembered. Never kept over a model call.
    Writing,
    /// Paying for a summary of a scope's conversation.
    Memorising(Scope),
    Compressing,
}

/// The lock is held until this is dropped.
pub type MemoryLockGuard = Box<dyn Send + Sync>;

/// Every method fails if a file is unreadable, unwritable or not UTF-8, and names it.
#[cfg_attr(test, mockall::automock)]
#[async_trait]
pub trait MemoryStore: Send + Sync {
    /// Waits for whoever has it.
    async fn take_lock(&self, lock: MemoryLock) -> StoreResult<MemoryLockGuard>;

    async fn instructions(&self, summary: Summary) -> StoreResult<String>;

    /// Empty if there is no such file.
    async fn read(&self, file: &MemoryFile) -> StoreResult<String>;

    /// After a crash the file is whole, old or new.
    async fn write(&self, file: &MemoryFile, text: &str) -> StoreResult<()>;

    /// Oldest first, without the archive.
    async fn pages(&self, scope: Scope) -> StoreResult<Vec<MemoryPage>>;

    /// Every text in the scope's folder and its archive.
    async fn everything(&self, scope: Scope) -> StoreResult<Vec<(MemoryFile, String)>>;

    /// Each scope that has memory, with the bytes that its pages take.
    async fn sizes(&self) -> StoreResult<Vec<(Scope, u64)>>;

    /// Moves `originals` to the archive and puts `summary` in their place. A crash may leave both.
    async fn archive(&self, scope: Scope, originals: &[DayRange], summary: &MemoryPage) -> StoreResult<()>;
}

/// Adds `block` to the end of a file, unless its first line is there. The caller has [`MemoryLock::Writing`].
pub(super) async fn append_once(files: &dyn MemoryStore, file: &MemoryFile, block: &str) -> StoreResult<()> {
    let old = files.read(file).await?;
    if has_line(&old, block.lines().next().unwrap_or_default()) {
        return Ok(());
    }
    let gap = if old.is_empty() || old.ends_with('\n') { "" } else { "\n" };
    files.write(file, &format!("{old}{gap}{block}\n")).await
}

pub(super) fn has_line(text: &str, wanted: &str) -> bool {
    text.lines().any(|line| line == wanted)
}
