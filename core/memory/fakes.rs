//! The stores of memory, in memory.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use chrono::NaiveDate;

use super::{
    CompressionLog, DayRange, EndedConversation, EndedConversations, MemoryFile, MemoryLock, MemoryLockGuard,
    MemoryPage, MemoryStore, Summary,
};
use crate::base::{ConversationId, Scope, StoreError, StoreResult, lock};

#[derive(Default)]
pub struct FakeMemory {
    files: Mutex<BTreeMap<MemoryFile, String>>,
    locks: Mutex<BTreeMap<MemoryLock, Arc<tokio::sync::Mutex<()>>>>,
}

impl FakeMemory {
    /// `name` is a page's, or a path such as `archive/270305.md`.
    pub fn put(&self, scope: Scope, name: &str, text: &str) {
        let file =
            DayRange::of_file(name).map_or(MemoryFile::Other(scope, name.into()), |at| MemoryFile::Page(scope, at));
        lock(&self.files).insert(file, text.into());
    }

    /// The name and text of each of the scope's files, pages first.
    pub fn of(&self, scope: Scope) -> Vec<(String, String)> {
        let named = |(file, text)| match file {
            MemoryFile::Page(_, span) => Some((span.file_name(), text)),
            MemoryFile::Other(_, name) => Some((name, text)),
            MemoryFile::Household | MemoryFile::HouseholdArchive => None,
        };
        self.files_of(scope).into_iter().filter_map(named).collect()
    }

    fn files_of(&self, scope: Scope) -> Vec<(MemoryFile, String)> {
        let own = |file: &_| matches!(file, MemoryFile::Page(of, _) | MemoryFile::Other(of, _) if *of == scope);
        lock(&self.files).clone().into_iter().filter(|(file, _)| own(file)).collect()
    }
}

#[async_trait]
impl MemoryStore for FakeMemory {
    async fn take_lock(&self, memory_lock: MemoryLock) -> StoreResult<MemoryLockGuard> {
        let mutex = lock(&self.locks).entry(memory_lock).or_default().clone();
        Ok(Box::new(mutex.lock_owned().await))
    }

    async fn instructions(&self, summary: Summary) -> StoreResult<String> {
        Ok(format!("{summary:?}"))
    }

    async fn read(&self, file: &MemoryFile) -> StoreResult<String> {
        Ok(lock(&self.files).get(file).cloned().unwrap_or_default())
    }

    async fn write(&self, file: &MemoryFile, text: &str) -> StoreResult<()> {
        lock(&self.files).insert(file.clone(), text.into());
        Ok(())
    }

    async fn pages(&self, scope: Scope) -> StoreResult<Vec<MemoryPage>> {
        let page = |(name, text): (String, _)| Some(MemoryPage { span: DayRange::of_file(&name)?, text });
        Ok(self.of(scope).into_iter().filter_map(page).collect())
    }

    async fn everything(&self, scope: Scope) -> StoreResult<Vec<(MemoryFile, String)>> {
        Ok(self.files_of(scope))
    }

    async fn sizes(&self) -> StoreResult<Vec<(Scope, u64)>> {
        let mut sizes = BTreeMap::new();
        for (file, text) in &*lock(&self.files) {
            if let MemoryFile::Page(scope, _) = file {
                *sizes.entry(*scope).or_default() += text.len() as u64;
            }
        }
        Ok(sizes.into_iter().collect())
    }

    async fn archive(&self, scope: Scope, originals: &[DayRange], summary: &MemoryPage) -> StoreResult<()> {
        for span in originals {
            let text = lock(&self.files).remove(&MemoryFile::Page(scope, *span)).unwrap();
            self.put(scope, &format!("archive/{}", span.file_name()), &text);
        }
        self.write(&MemoryFile::Page(scope, summary.span), &summary.text).await
    }
}

/// The database's part.
#[derive(Default)]
pub struct FakePast {
    pub unmemorised: Mutex<BTreeMap<ConversationId, (Scope, EndedConversation)>>,
    pub fail_next_mark: AtomicBool,
    night: Mutex<Option<NaiveDate>>,
}

#[async_trait]
impl EndedConversations for FakePast {
    async fn unmemorised(&self) -> StoreResult<Vec<(ConversationId, Scope)>> {
        Ok(lock(&self.unmemorised).iter().map(|(id, (scope, _))| (*id, *scope)).collect())
    }

    async fn ended(&self, id: ConversationId) -> StoreResult<Option<EndedConversation>> {
        Ok(lock(&self.unmemorised).get(&id).map(|(_, ended)| ended.clone()))
    }

    async fn mark_memorised(&self, id: ConversationId) -> StoreResult<()> {
        if self.fail_next_mark.swap(false, Ordering::Relaxed) {
            return Err(StoreError("the disk is full".into()));
        }
        lock(&self.unmemorised).remove(&id);
        Ok(())
    }
}

#[async_trait]
impl CompressionLog for FakePast {
    async fn last_night(&self) -> StoreResult<Option<NaiveDate>> {
        Ok(*lock(&self.night))
    }

    async fn note_night(&self, night: NaiveDate) -> StoreResult<()> {
        *lock(&self.night) = Some(night);
        Ok(())
    }
}
