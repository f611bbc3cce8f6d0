//! The schedule in memory, with writes that can be made to fail.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use async_trait::async_trait;
use chrono::{DateTime, Utc};

use crate::base::{ChannelId, Clock, StoreError, StoreResult, UserId, lock};
use crate::chat::Incoming;
use crate::outbox::Outgoing;
use crate::schedule::{Coming, Due, Firing, FiringAction, Job, Notice, ScheduleStore};
use crate::testing::FakeClock;

pub struct FakeSchedule(pub Arc<FakeClock>, pub Mutex<State>);

#[derive(Default)]
pub struct State {
    pub jobs: BTreeMap<i64, Job>,
    last_id: i64,
    failures: BTreeMap<i64, u32>,
    posted: BTreeMap<(i64, DateTime<Utc>), Notice>,
    /// With the time at which each was queued.
    pub letters: Vec<(DateTime<Utc>, Outgoing)>,
    /// The runs that are unfinished.
    pub inbox: Vec<Incoming>,
    pub restored_at: Option<DateTime<Utc>>,
    /// A write that touches this job fails.
    pub broken: Option<i64>,
}

impl State {
    fn add(&mut self, job: Job) -> i64 {
        self.last_id += 1;
        self.jobs.insert(self.last_id, Job { id: self.last_id, ..job });
        self.last_id
    }

    fn select(&self, wanted: impl Fn(&Job) -> bool) -> Vec<Job> {
        let mut jobs: Vec<_> = self.jobs.values().filter(|job| wanted(job)).cloned().collect();
        jobs.sort_by_key(|job| job.due);
        jobs
    }
}

impl FakeSchedule {
    pub fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.1)
    }

    fn queue(&self, letters: Vec<Outgoing>) {
        self.state().letters.extend(letters.into_iter().map(|letter| (self.0.now(), letter)));
    }
}

#[async_trait]
impl ScheduleStore for FakeSchedule {
    async fn add_jobs(&self, jobs: Vec<Job>, _most: u32) -> StoreResult<Option<Vec<i64>>> {
        Ok(Some(jobs.into_iter().map(|job| self.state().add(job)).collect()))
    }

    async fn job(&self, id: i64) -> StoreResult<Option<Job>> {
        Ok(self.state().jobs.get(&id).cloned())
    }

    async fn coming(
        &self,
        member: Option<UserId>,
        before: Option<DateTime<Utc>>,
        skip: usize,
        take: usize,
    ) -> StoreResult<Coming> {
        let in_time = |job: &Job| before.is_none_or(|before| job.due < before && !job.paused);
        let jobs = self.state().select(|job| job.notice.is_seen_by(member) && in_time(job));
        Ok(Coming { total: jobs.len(), jobs: jobs.into_iter().skip(skip).take(take).collect() })
    }

    async fn cancel_job(&self, id: i64) -> StoreResult<()> {
        self.state().jobs.remove(&id);
        Ok(())
    }

    async fn due(&self, now: DateTime<Utc>) -> StoreResult<Due> {
        let state = self.state();
        let is_running = |id: &i64| state.inbox.iter().any(|run| run.place.channel == ChannelId::Job(*id));
        Ok(Due {
            jobs: state.select(|job| job.due <= now && !job.paused),
            running: state.jobs.keys().copied().filter(is_running).collect(),
            next: state.jobs.values().filter(|job| job.due > now && !job.paused).map(|job| job.due).min(),
            restored_at: state.restored_at,
        })
    }

    async fn repeating(&self, now: DateTime<Utc>) -> StoreResult<Vec<Job>> {
        Ok(self.state().select(|job| job.due > now && job.repeat.is_some() && !job.paused))
    }

    async fn fire(&self, firings: Vec<Firing>) -> StoreResult<()> {
        if firings.iter().any(|firing| Some(firing.id) == self.state().broken) {
            return Err(StoreError("the disk is failing".into()));
        }
        for Firing { id, then, act, .. } in firings {
            let notice = self.state().jobs.remove(&id).unwrap().notice;
            self.state().jobs.extend(then.map(|job| (id, job)));
            match act {
                FiringAction::Nothing => {}
                FiringAction::Run(message) => self.state().inbox.push(*message),
                FiringAction::Post { occurrence, audience, letters } => {
                    self.state().posted.insert((id, occurrence), Notice { audience, ..notice });
                    self.queue(letters);
                }
            }
        }
        Ok(())
    }

    async fn count_run(&self, id: i64, failed: bool) -> StoreResult<u32> {
        let mut state = self.state();
        let failures = state.failures.entry(id).or_default();
        *failures = if failed { *failures + 1 } else { 0 };
        Ok(*failures)
    }

    async fn pause(&self, id: i64, letters: Vec<Outgoing>) -> StoreResult<()> {
        self.state().jobs.entry(id).and_modify(|job| job.paused = true);
        self.queue(letters);
        Ok(())
    }

    async fn resume(&self, id: i64, due: DateTime<Utc>) -> StoreResult<()> {
        self.state().jobs.entry(id).and_modify(|job| (job.paused, job.due) = (false, due));
        self.count_run(id, false).await.map(drop)
    }

    async fn posted(&self, id: i64, occurrence: DateTime<Utc>) -> StoreResult<Option<Notice>> {
        Ok(self.state().posted.get(&(id, occurrence)).cloned())
    }

    async fn answer(&self, id: i64, last: DateTime<Utc>, again: Option<DateTime<Utc>>) -> StoreResult<bool> {
        let Some(notice) = self.state().posted.remove(&(id, last)) else { return Ok(false) };
        if let Some(due) = again {
            self.state().add(Job { id: 0, notice, task: None, repeat: None, due, last, runs: 0, paused: false });
        }
        Ok(true)
    }
}
