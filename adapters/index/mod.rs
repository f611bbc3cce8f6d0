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
mod scans;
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
use u1z_core::attachments::Unreadable;
use u1z_core::base::{ChannelId, Scope, StoreError, StoreResult};
use u1z_core::files::Folders;
use u1z_core::search::{Collection, Findings, Index, Period, Query, Said, SearchScope};

use crate::blocking;
use crate::extract::Extractor;
use crate::media::Scanner;
use crate::workspace::Workspace;
use conversations::StoredConversations;
use file::IndexFile;
use worker::SearchRequest;

/// How long a conversation's search that found nothing waits for pictures to be read: about one page's time.
const SCAN_WAIT: Duration = Duration::from_secs(10);

/// Where the originals are.
#[derive(Clone)]
pub struct IndexSources {
    pub workspace: Workspace,
    /// The folder of all memory.
    pub memory: PathBuf,
    /// The file of stored conversations.
    pub database: PathBuf,
    pub extractor: Extractor,
    pub scanner: Scanner,
}

impl IndexSources {
    /// The channels that a DM's search also covers.
    fn channels_viewed_in(&self, scope: SearchScope) -> Vec<ChannelId> {
        let asking = scope.member().zip(self.workspace.folders().members.as_ref());
        asking.map(|(member, members)| members.channels_viewed_by(member)).unwrap_or_default()
    }
}

/// It opens nothing until the first search, and works only while or after one is asked for.
pub struct SearchIndex {
    file: IndexFile,
    sources: IndexSources,
    timeout: Option<Duration>,
    worker: OnceLock<StoreResult<mpsc::Sender<SearchRequest>>>,
}

impl SearchIndex {
    /// A search that has waited `timeout` for indexing makes do with what is indexed, and the rest goes on.
    pub fn new(path: PathBuf, folders: &Folders, sources: IndexSources, timeout: Option<Duration>) -> Self {
        Self { file: IndexFile::new(path, folders), sources, timeout, worker: OnceLock::new() }
    }

    async fn search_indexed(&self, scope: SearchScope, query: Query, limit: usize) -> StoreResult<Findings> {
        let worker = self.worker.get_or_init(|| worker::start(self.file.clone(), self.sources.clone())).clone()?;
        let (reply, answer) = oneshot::channel();
        let deadline = self.timeout.map(|timeout| Instant::now() + timeout);
        // If the thread is gone, so is `reply`, which is reported below.
        let _ = worker.send(SearchRequest { scope, query, limit, deadline, reply });
        answer.await.map_err(|_| StoreError("the search thread has stopped".into()))?
    }
}

#[async_trait]
impl Index for SearchIndex {
    async fn search(&self, scope: SearchScope, query: Query, limit: usize) -> StoreResult<Findings> {
        let findings = self.search_indexed(scope, query.clone(), limit).await?;
        if !findings.unreadable.iter().any(|(_, why)| *why == Unreadable::ScanPending) {
            return Ok(findings);
        }
        match self.timeout {
            None => self.sources.scanner.finished().await,
            Some(_) if findings.hits.is_empty() => {
                // If the time runs out, the findings say what is still being read.
                let _ = tokio::time::timeout(SCAN_WAIT, self.sources.scanner.finished()).await;
            }
            Some(_) => return Ok(findings),
        }
        self.search_indexed(scope, query, limit).await
    }

    async fn said(&self, scope: SearchScope, period: Period, limit: usize) -> StoreResult<Vec<Said>> {
        let with_conversations = |collection| match collection {
            Collection::Conversations(scope) => Some(scope),
            Collection::Folder(_) | Collection::HouseholdMemory | Collection::Memory(_) => None,
        };
        let collections = scope.collections(&[], &self.sources.channels_viewed_in(scope));
        let scopes: Vec<_> = collections.into_iter().filter_map(with_conversations).collect();
        let database = self.sources.database.clone();
        blocking(move || StoredConversations::open(&database)?.said_during(&scopes, scope.except, period, limit)).await
    }

    async fn purge(&self, scope: Scope) -> StoreResult<()> {
        let (file, sources) = (self.file.clone(), self.sources.clone());
        blocking(move || file.locked(|| purge::purge(&file, &sources, scope))).await
    }
}

#[derive(Debug, thiserror::Error)]
enum IndexError {
    /// Of the index itself, which rebuilding may cure.
    #[error(transparent)]
    Index(#[from] rusqlite::Error),
    #[error(transparent)]
    Disk(#[from] std::io::Error),
    #[error(transparent)]
    Source(#[from] StoreError),
}

type IndexResult<T> = Result<T, IndexError>;
