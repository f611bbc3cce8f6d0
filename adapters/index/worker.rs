//! The thread that answers searches, and between them reads what a search could not wait for.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use tokio::sync::oneshot;
use u1z_core::base::{StoreError, StoreResult};
use u1z_core::search::{Findings, Query, SearchScope};

use super::file::IndexFile;
use super::indexer::{Indexer, SearchCoverage};
use super::{IndexResult, IndexSources};

/// How long the index is held for reading documents, before others get a turn.
const BATCH: Duration = Duration::from_millis(500);
/// Between batches, long enough for whoever waits for the lock to take it.
const PAUSE: Duration = Duration::from_millis(5);

pub struct SearchRequest {
    pub scope: SearchScope,
    pub query: Query,
    pub limit: usize,
    pub deadline: Option<Instant>,
    pub reply: oneshot::Sender<StoreResult<Findings>>,
}

struct IndexThread {
    file: IndexFile,
    sources: IndexSources,
    indexer: Option<Indexer>,
}

/// The indexing that one search needs.
struct Indexing {
    scope: SearchScope,
    coverage: Option<SearchCoverage>,
}

pub fn start(file: IndexFile, sources: IndexSources) -> StoreResult<Sender<SearchRequest>> {
    let (sender, requests) = mpsc::channel();
    let spawned = thread::Builder::new().name("index".into()).spawn(move || {
        IndexThread { file, sources, indexer: None }.serve(&requests);
    });
    spawned.map(|_| sender).map_err(|error| StoreError(format!("cannot start searching: {error}")))
}

impl IndexThread {
    fn serve(mut self, requests: &Receiver<SearchRequest>) {
        let mut unfinished: Option<Indexing> = None;
        loop {
            let request = match unfinished {
                None => requests.recv().map_err(Into::into),
                Some(_) => requests.recv_timeout(PAUSE),
            };
            match request {
                Ok(request) => unfinished = self.answer(request).or(unfinished),
                Err(mpsc::RecvTimeoutError::Timeout) => {
                    unfinished = unfinished.and_then(|indexing| self.carry_on(indexing))
                }
                Err(mpsc::RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    /// Returns the indexing that is left, if the answer did not wait for all of it.
    fn answer(&mut self, request: SearchRequest) -> Option<Indexing> {
        let mut indexing = Indexing { scope: request.scope, coverage: None };
        let is_due = || request.reply.is_closed() || request.deadline.is_some_and(|due| Instant::now() >= due);
        let answer = loop {
            let step = self.step(&mut indexing, |indexer, coverage| {
                let is_ready = indexer.read_some(coverage, batch_end(request.deadline))? || is_due();
                is_ready.then(|| indexer.find(coverage, &request.query, request.limit)).transpose()
            });
            match step.transpose() {
                Some(answer) => break answer,
                None => thread::sleep(PAUSE),
            }
        };
        let is_unfinished = answer.as_ref().is_ok_and(|findings| findings.unread > 0);
        // The search may have been stopped.
        let _ = request.reply.send(answer);
        is_unfinished.then_some(indexing)
    }

    fn carry_on(&mut self, mut indexing: Indexing) -> Option<Indexing> {
        let finished = self.step(&mut indexing, |indexer, coverage| indexer.read_some(coverage, batch_end(None)));
        (finished.inspect_err(|error| tracing::warn!("{error}")) == Ok(false)).then_some(indexing)
    }

    fn step<T>(
        &mut self,
        indexing: &mut Indexing,
        work: impl Fn(&mut Indexer, &SearchCoverage) -> IndexResult<T>,
    ) -> StoreResult<T> {
        self.file.locked(|| {
            // Both are put back only on success. The file may also have been deleted, or rebuilt by another process.
            let open = self.indexer.take().filter(|indexer| indexer.identity == self.file.identity());
            let coverage = indexing.coverage.take().filter(|_| open.is_some());
            let mut indexer = open.map_or_else(|| Indexer::open(&self.file, &self.sources), Ok)?;
            let coverage = coverage.map_or_else(|| indexer.note_changes(indexing.scope), Ok)?;
            let done = work(&mut indexer, &coverage)?;
            (self.indexer, indexing.coverage) = (Some(indexer), Some(coverage));
            Ok(done)
        })
    }
}

fn batch_end(deadline: Option<Instant>) -> Instant {
    let end = Instant::now() + BATCH;
    deadline.map_or(end, |deadline| deadline.min(end))
}
