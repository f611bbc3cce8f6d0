//! Where jobs and their occurrences are kept.

use async_trait::async_trait;
use chrono::{DateTime, Utc};

use super::job::Job;
use super::occurrence::Occurrence;
use crate::base::{StoreResult, Swap, UserId, Visible};
use crate::calendar::alerts::AlertsChecked;
use crate::chat::Incoming;
use crate::notes::Note;
use crate::outbox::Outgoing;
use crate::undo::{ChangeId, NewChange, Updated};

#[async_trait]
pub trait ScheduleStore: Send + Sync {
    /// One that no job has ever had.
    async fn next_job_id(&self) -> StoreResult<i64>;

    /// How many of the member's tasks, or else of their other jobs, are still to come.
    async fn count_jobs(&self, creator: UserId, tasks: bool) -> StoreResult<u32>;

    async fn job(&self, id: i64) -> StoreResult<Option<Job>>;

    /// The active and paused jobs, soonest first. With `before`, only those that will fire by then.
    async fn coming(&self, viewer: JobViewer, before: Option<DateTime<Utc>>, take: usize) -> StoreResult<Coming>;

    async fn occurrence(&self, job: i64, at: DateTime<Utc>) -> StoreResult<Option<Occurrence>>;

    /// A job's newest few.
    async fn occurrences(&self, job: i64, take: usize) -> StoreResult<Vec<Occurrence>>;

    /// The occurrences that wait for an answer, newest first: any that will be posted again, and each job's
    /// newest if it is open, came after `since` and its job is not cancelled.
    async fn open(&self, viewer: JobViewer, since: DateTime<Utc>, take: usize) -> StoreResult<Vec<(Job, Occurrence)>>;

    /// The occurrences that were marked done after `since`, the last one first.
    async fn done(&self, viewer: JobViewer, since: DateTime<Utc>, take: usize) -> StoreResult<Vec<(Job, Occurrence)>>;

    async fn due(&self, now: DateTime<Utc>) -> StoreResult<Due>;

    /// The active repeating jobs that are waiting for a time after `now`.
    async fn repeating(&self, now: DateTime<Utc>) -> StoreResult<Vec<Job>>;

    /// Stores each update that is not stale, all in one transaction.
    async fn update(&self, updates: Vec<Update>) -> StoreResult<Vec<Updated>>;
}

/// Whose jobs may be shown.
#[derive(Clone, Debug)]
pub struct JobViewer {
    pub visible: Visible,
    /// In a DM, its member, who also sees what others have sent them.
    pub member: Option<UserId>,
}

impl JobViewer {
    pub fn household() -> Self {
        Self { visible: Visible::household(), member: None }
    }

    pub fn sees(&self, job: &Job) -> bool {
        self.visible.includes(job.audience) || self.member.is_some_and(|member| job.reached.contains(&member))
    }
}

#[derive(Debug)]
pub struct Coming {
    pub jobs: Vec<Job>,
    /// Those that were not taken count too.
    pub total: usize,
}

#[derive(Debug)]
pub struct Due {
    /// The active ones, soonest first.
    pub jobs: Vec<Job>,
    /// The tasks among them whose last run is unfinished.
    pub running: Vec<i64>,
    /// The earlier occurrences of `jobs` that are still to be posted again.
    pub pending: Vec<Occurrence>,
    /// The occurrences whose nag or snooze is due.
    pub again: Vec<(Job, Occurrence)>,
    /// When the next of everything else is due.
    pub next: Option<DateTime<Utc>>,
    pub restored_at: Option<DateTime<Utc>>,
}

/// A change with all that follows from it. It is stored whole or not at all, so a crash neither loses nor repeats it.
#[derive(Clone, Debug, Default)]
pub struct Update {
    pub jobs: Vec<Swap<Job>>,
    pub occurrences: Vec<Swap<Occurrence>>,
    pub alerts: Option<AlertsChecked>,
    pub posts: Vec<Outgoing>,
    /// The message that starts a task's run.
    pub run: Option<Incoming>,
    pub notes: Vec<Note>,
    pub change: Option<NewChange>,
    pub undoes: Option<ChangeId>,
}
