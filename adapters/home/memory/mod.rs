//! The memory files, and the prompts and skills beside them.

mod folder;
mod prompt_files;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use async_trait::async_trait;
use u1z_core::base::{Scope, StoreError, StoreResult, UserId};
use u1z_core::memory::{DayRange, MemoryFile, MemoryLock, MemoryLockGuard, MemoryPage, MemoryStore, Summary};
use u1z_core::secrets::Redactor;

use super::{locks, read_text, write_atomically, write_through_link};
use crate::blocking;
use folder::ScopeFolder;

pub struct MemoryFiles {
    /// The home's `.u1z`.
    state: PathBuf,
    redactor: Arc<Redactor>,
}

impl MemoryFiles {
    pub fn new(home: &Path, redactor: Arc<Redactor>) -> Self {
        Self { state: home.join(".u1z"), redactor }
    }

    /// One NUL from a model would make the whole file unreadable as text.
    fn storable(&self, text: &str) -> String {
        self.redactor.redact(&text.replace('\0', ""))
    }

    /// Makes one member's memory another's. It can be run again after a crash.
    pub async fn adopt(&self, from: UserId, to: UserId) -> StoreResult<()> {
        if from == to {
            return Ok(());
        }
        let _writing = self.take_lock(MemoryLock::Writing).await?;
        let [from, to] = [from, to].map(|id| self.folder(Scope::Member(id)));
        blocking(move || from.move_to(&to)).await
    }

    fn folder(&self, scope: Scope) -> ScopeFolder {
        ScopeFolder::new(&self.state, scope)
    }

    fn path(&self, file: &MemoryFile) -> PathBuf {
        match file {
            MemoryFile::Household => self.state.join("memory/MEMORY.txt"),
            MemoryFile::HouseholdArchive => self.state.join("memory/archive/replaced.md"),
            MemoryFile::Page(scope, span) => self.folder(*scope).path(span.file_name()),
            MemoryFile::Other(scope, name) => self.folder(*scope).path(name),
        }
    }
}

#[async_trait]
impl MemoryStore for MemoryFiles {
    async fn take_lock(&self, memory_lock: MemoryLock) -> StoreResult<MemoryLockGuard> {
        let state = self.state.clone();
        Ok(Box::new(blocking(move || wait_for(&state, memory_lock)).await?))
    }

    async fn instructions(&self, summary: Summary) -> StoreResult<String> {
        let path = self.state.join(match summary {
            Summary::Conversation => "prompt/MEMORIZE.md",
            Summary::OldMemory => "prompt/COMPRESS.md",
        });
        blocking(move || read_prompt(&path)).await
    }

    async fn read(&self, file: &MemoryFile) -> StoreResult<String> {
        let path = self.path(file);
        blocking(move || Ok(read_text(&path)?.unwrap_or_default())).await
    }

    async fn write(&self, file: &MemoryFile, text: &str) -> StoreResult<()> {
        let (path, text) = (self.path(file), self.storable(text));
        blocking(move || write_through_link(&path, text.as_bytes())).await
    }

    async fn pages(&self, scope: Scope) -> StoreResult<Vec<MemoryPage>> {
        let folder = self.folder(scope);
        blocking(move || folder.pages()).await
    }

    async fn everything(&self, scope: Scope) -> StoreResult<Vec<(MemoryFile, String)>> {
        let folder = self.folder(scope);
        blocking(move || folder.everything()).await
    }

    async fn sizes(&self) -> StoreResult<Vec<(Scope, u64)>> {
        let state = self.state.clone();
        blocking(move || ScopeFolder::all(&state)?.iter().map(|folder| Ok((folder.scope, folder.size()?))).collect())
            .await
    }

    async fn archive(&self, scope: Scope, originals: &[DayRange], summary: &MemoryPage) -> StoreResult<()> {
        let (folder, originals) = (self.folder(scope), originals.to_vec());
        let summary = MemoryPage { span: summary.span, text: self.storable(&summary.text) };
        blocking(move || folder.archive(&originals, &summary)).await
    }
}

/// Blocks until `memory_lock` is free in the `.u1z` at `state`. It is held until the file is closed, as by a crash.
pub(crate) fn wait_for(state: &Path, memory_lock: MemoryLock) -> StoreResult<File> {
    let name = match memory_lock {
        MemoryLock::Writing => "memory".into(),
        MemoryLock::Memorising(scope) => format!("memorising-{scope}").replace('/', "-"),
        MemoryLock::Compressing => "compressing".into(),
    };
    locks::wait_for(state, &name)
}

fn read_prompt(path: &Path) -> StoreResult<String> {
    read_text(path)?.ok_or_else(|| StoreError(format!("{} is missing; `u1z init` writes it again", path.display())))
}

/// The names in a folder, sorted. One that doesn't exist has none.
fn names_in(folder: &Path) -> StoreResult<Vec<String>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(Vec::new()),
        entries => entries.and_then(Iterator::collect),
    };
    let entries: Vec<fs::DirEntry> = entries.map_err(cannot("read", folder))?;
    let mut names: Vec<_> = entries.iter().filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    Ok(names)
}

fn cannot(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> StoreError {
    move |error| StoreError(format!("cannot {verb} {}: {error}", path.display()))
}
