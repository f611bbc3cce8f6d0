//! Where jobs are kept.

use async_trait::async_trait;
use chrono::{DateTime, Utc};

use super::{Job, Notice};
use crate::base::{StoreResult, UserId};
use crate::chat::Incoming;
use crate::outbox::Outgoing;

#[async_trait]
pub trait ScheduleStore: Send + Sync {
    /// Stores jobs of one creator and kind, and returns their ids.
    /// `None`, with nothing stored, if the creator would have more than `most` of that kind.
    async fn add_jobs(&self, jobs: Vec<Job>, most: u32) -> StoreResult<Option<Vec<i64>>>;

    async fn job(&self, id: i64) -> StoreResult<Option<Job>>;

    /// The jobs that `member` sees, or with `None` the household's, soonest first.
    /// With `before`, only those that will fire by then.
    async fn coming(
        &self,
        member: Option<UserId>,
        before: Option<DateTime<Utc>>,
        skip: usize,
        take: usize,
    ) -> StoreResult<Coming>;

    async fn cancel_job(&self, id: i64) -> StoreResult<()>;

    async fn due(&self, now: DateTime<Utc>) -> StoreResult<Due>;

    /// The repeating jobs that are waiting for a time after `now`.
    async fn repeating(&self, now: DateTime<Utc>) -> StoreResult<Vec<Job>>;

    /// Does each whose job is still there, unpaused and due at the time that it says. All or none are stored.
    async fn fire(&self, firings: Vec<Firing>) -> StoreResult<()>;

    /// Counts a task's failure, or starts the count again. Returns the failures in a row.
    async fn count_run(&self, id: i64, failed: bool) -> StoreResult<u32>;

    /// Pauses a job that is not paused, and then queues the letters.
    async fn pause(&self, id: i64, letters: Vec<Outgoing>) -> StoreResult<()>;

    async fn resume(&self, id: i64, due: DateTime<Utc>) -> StoreResult<()>;

    /// The reminder that was posted for that occurrence, until it is answered.
    async fn posted(&self, id: i64, occurrence: DateTime<Utc>) -> StoreResult<Option<Notice>>;

    /// Answers a posted reminder, which comes `again` if that is given. False if it was answered already.
    async fn answer(&self, id: i64, occurrence: DateTime<Utc>, again: Option<DateTime<Utc>>) -> StoreResult<bool>;
}

#[derive(Debug)]
pub struct Coming {
    pub jobs: Vec<Job>,
    /// Those that were skipped or not taken count too.
    pub total: usize,
}

#[derive(Debug)]
pub struct Due {
    /// Soonest first, and none that is paused.
    pub jobs: Vec<Job>,
    /// Those among them whose last run is unfinished.
    pub running: Vec<i64>,
    /// When the next of the others is due.
    pub next: Option<DateTime<Utc>>,
    pub restored_at: Option<DateTime<Utc>>,
}

/// A job's move from one due time to the next.
#[derive(Clone, Debug)]
pub struct Firing {
    pub id: i64,
    pub due: DateTime<Utc>,
    /// The job from now on. `None` ends it.
    pub then: Option<Job>,
    pub act: FiringAction,
}

#[derive(Clone, Debug)]
pub enum FiringAction {
    Nothing,
    Post { occurrence: DateTime<Utc>, audience: Option<UserId>, letters: Vec<Outgoing> },
    Run(Box<Incoming>),
}
