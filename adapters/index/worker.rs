//! The thread that answers searches, and between them reads what a search could not wait for.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use tokio::sync::oneshot;
use u1z_core::base::{StoreError, StoreResult};
use u1z_core::search::{Findings, Query, SearchScope};

use super::file::IndexFile;
use super::indexer::{Indexer, SearchCoverage};
use super::{IndexSources, Indexed};

/// How long the index is held for reading documents, before others get a turn.
const BATCH: Duration = Duration::from_millis(500);
/// Between batches, long enough for whoever waits for the lock to take it.
const PAUSE: Duration = Duration::from_millis(5);

pub struct Request {
    pub scope: SearchScope,
    pub query: Query,
    pub limit: usize,
    pub deadline: Option<Instant>,
    pub reply: oneshot::Sender<StoreResult<Findings>>,
}

struct Worker {
    file: IndexFile,
    sources: IndexSources,
    indexer: Option<Indexer>,
}

/// The indexing that one search needs.
struct Job {
    scope: SearchScope,
    survey: Option<SearchCoverage>,
}

pub fn start(file: IndexFile, sources: IndexSources) -> StoreResult<Sender<Request>> {
    let (sender, requests) = mpsc::channel();
    let spawned = thread::Builder::new().name("index".into()).spawn(move || {
        Worker { file, sources, indexer: None }.serve(&requests);
    });
    spawned.map(|_| sender).map_err(|error| StoreError(format!("cannot start searching: {error}")))
}

impl Worker {
    fn serve(mut self, requests: &Receiver<Request>) {
        let mut unfinished: Option<Job> = None;
        loop {
            let request = match unfinished {
                None => requests.recv().map_err(Into::into),
                Some(_) => requests.recv_timeout(PAUSE),
            };
            match request {
                Ok(request) => unfinished = self.answer(request).or(unfinished),
                Err(mpsc::RecvTimeoutError::Timeout) => unfinished = unfinished.and_then(|job| self.carry_on(job)),
                Err(mpsc::RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    /// Gives the job back if the answer did not wait for all of it.
    fn answer(&mut self, request: Request) -> Option<Job> {
        let mut job = Job { scope: request.scope, survey: None };
        let is_due = || request.reply.is_closed() || request.deadline.is_some_and(|due| Instant::now() >= due);
        let answer = loop {
            let step = self.step(&mut job, |indexer, survey| {
                let is_ready = indexer.read_some(survey, batch_end(request.deadline))? || is_due();
                is_ready.then(|| indexer.find(survey, &request.query, request.limit)).transpose()
            });
            match step.transpose() {
                Some(answer) => break answer,
                None => thread::sleep(PAUSE),
            }
        };
        let is_unfinished = answer.as_ref().is_ok_and(|findings| findings.unread > 0);
        // The search may have been stopped.
        let _ = request.reply.send(answer);
        is_unfinished.then_some(job)
    }

    fn carry_on(&mut self, mut job: Job) -> Option<Job> {
        let finished = self.step(&mut job, |indexer, survey| indexer.read_some(survey, batch_end(None)));
        (finished.inspect_err(|error| tracing::warn!("{error}")) == Ok(false)).then_some(job)
    }

    fn step<T>(&mut self, job: &mut Job, work: impl Fn(&mut Indexer, &SearchCoverage) -> Indexed<T>) -> StoreResult<T> {
        self.file.locked(|| {
            // Both are put back only on success. The file may also have been deleted, or rebuilt by another process.
            let open = self.indexer.take().filter(|indexer| indexer.identity == self.file.identity());
            let survey = job.survey.take().filter(|_| open.is_some());
            let mut indexer = open.map_or_else(|| Indexer::open(&self.file, &self.sources), Ok)?;
            let survey = survey.map_or_else(|| indexer.survey(job.scope), Ok)?;
            let done = work(&mut indexer, &survey)?;
            (self.indexer, job.survey) = (Some(indexer), Some(survey));
            Ok(done)
        })
    }
}

fn batch_end(deadline: Option<Instant>) -> Instant {
    let end = Instant::now() + BATCH;
    deadline.map_or(end, |deadline| deadline.min(end))
}
