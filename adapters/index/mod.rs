//! The search index: SQLite FTS5, in a file that can be deleted at any time.
//!
//! A search first notes which documents changed, then reads those, then matches.

mod catalogue;
mod conversations;
mod file;
mod folders;
mod indexer;
mod matching;
mod purge;
mod terms;
#[cfg(test)]
mod tests;
mod watcher;
mod worker;

use std::path::PathBuf;
use std::sync::{OnceLock, mpsc};
use std::time::{Duration, Instant};

use async_trait::async_trait;
use tokio::sync::oneshot;
use u1z_core::base::{Scope, StoreError, StoreResult};
use u1z_core::files::Folders;
use u1z_core::search::{Findings, Index, Period, Query, Said, SearchScope};

use crate::blocking;
use crate::extract::Extractor;
use crate::workspace::Workspace;
use file::IndexFile;
use indexer::Indexer;
use worker::Request;

/// Where the originals are.
#[derive(Clone)]
pub struct IndexSources {
    pub workspace: Workspace,
    /// The folder of all memory.
    pub memory: PathBuf,
    /// The file of stored conversations.
    pub database: PathBuf,
    pub extractor: Extractor,
}

/// It opens nothing until the first search, and works only while or after one is asked for.
pub struct SearchIndex {
    file: IndexFile,
    sources: IndexSources,
    timeout: Option<Duration>,
    worker: OnceLock<StoreResult<mpsc::Sender<Request>>>,
}

impl SearchIndex {
    /// A search that has waited `timeout` for indexing makes do with what is indexed, and the rest goes on.
    pub fn new(path: PathBuf, folders: &Folders, sources: IndexSources, timeout: Option<Duration>) -> Self {
        Self { file: IndexFile::new(path, folders), sources, timeout, worker: OnceLock::new() }
    }
}

#[async_trait]
impl Index for SearchIndex {
    async fn search(&self, scope: SearchScope, query: Query, limit: usize) -> StoreResult<Findings> {
        let worker = self.worker.get_or_init(|| worker::start(self.file.clone(), self.sources.clone())).clone()?;
        let (reply, answer) = oneshot::channel();
        let deadline = self.timeout.map(|timeout| Instant::now() + timeout);
        // If the thread is gone, so is `reply`, which is reported below.
        let _ = worker.send(Request { scope, query, limit, deadline, reply });
        answer.await.map_err(|_| StoreError("the search thread has stopped".into()))?
    }

    async fn said(&self, scope: SearchScope, period: Period, limit: usize) -> StoreResult<Vec<Said>> {
        let (file, sources) = (self.file.clone(), self.sources.clone());
        blocking(move || file.locked(|| Indexer::open(&file, &sources)?.said(scope, period, limit))).await
    }

    async fn purge(&self, scope: Scope) -> StoreResult<()> {
        let (file, sources) = (self.file.clone(), self.sources.clone());
        blocking(move || file.locked(|| purge::purge(&file, &sources, scope))).await
    }
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    /// Of the index itself, which rebuilding may cure.
    #[error(transparent)]
    Index(#[from] rusqlite::Error),
    #[error(transparent)]
    Disk(#[from] std::io::Error),
    #[error(transparent)]
    Original(#[from] StoreError),
}

type Indexed<T> = Result<T, Failure>;
