//! The schedule in memory, with writes that can be made to fail.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use async_trait::async_trait;
use chrono::{DateTime, Utc};

use crate::base::{Address, ChannelId, Clock, StoreError, StoreResult, UserId, Visible, lock};
use crate::calendar::alerts::{Alert, Alerts, AlertsChecked};
use crate::chat::{Incoming, Post};
use crate::members::Members;
use crate::notes::Note;
use crate::outbox::Outgoing;
use crate::schedule::{
    BriefingPeriod, Briefings, Coming, Due, Job, JobViewer, Occurrence, OccurrenceState, ScheduleStore, Status, Update,
};
use crate::testing::FakeClock;
use crate::undo::{ChangeId, NewChange, Updated};

/// Enough for every test, and few enough to search through at each step of a year.
const OCCURRENCES_KEPT: usize = 200;

pub struct FakeSchedule(pub Arc<FakeClock>, pub Mutex<State>);

#[derive(Default)]
pub struct State {
    pub jobs: BTreeMap<i64, Job>,
    /// Oldest first.
    occurrences: Vec<Occurrence>,
    /// With the time at which each was queued.
    pub posts: Vec<(DateTime<Utc>, Outgoing)>,
    /// The runs that are unfinished.
    pub inbox: Vec<Incoming>,
    pub changes: Vec<NewChange>,
    pub notes: Vec<Note>,
    pub restored_at: Option<DateTime<Utc>>,
    /// A write that touches this job fails.
    pub broken: Option<i64>,
}

impl State {
    fn select(&self, wanted: impl Fn(&Job) -> bool) -> Vec<Job> {
        let mut jobs: Vec<_> = self.jobs.values().filter(|job| wanted(job)).cloned().collect();
        jobs.sort_by_key(|job| job.due);
        jobs
    }

    /// Newest first.
    fn with_jobs(&self, wanted: impl Fn(&Job, &Occurrence) -> bool) -> Vec<(Job, Occurrence)> {
        let all = self.occurrences.iter().rev().map(|occurrence| (&self.jobs[&occurrence.job], occurrence));
        all.filter(|(job, occurrence)| wanted(job, occurrence)).map(|(job, it)| (job.clone(), it.clone())).collect()
    }

    fn position(&self, job: i64, at: DateTime<Utc>) -> Option<usize> {
        self.occurrences.iter().rposition(|occurrence| (occurrence.job, occurrence.at) == (job, at))
    }

    fn store(&mut self, update: Update, now: DateTime<Utc>) -> Updated {
        let mut read = update.occurrences.iter().filter_map(|swap| swap.before.as_ref());
        if update.jobs.iter().any(|swap| self.jobs.get(&swap.latest().id) != swap.before.as_ref())
            || read.any(|before| !self.occurrences.contains(before))
        {
            return Updated::Stale;
        }
        self.jobs.extend(update.jobs.iter().map(|swap| (swap.latest().id, swap.latest().clone())));
        for swap in update.occurrences {
            match (self.position(swap.latest().job, swap.latest().at), swap.after) {
                (Some(position), Some(after)) => self.occurrences[position] = after,
                (Some(position), None) => drop(self.occurrences.remove(position)),
                (None, after) => self.occurrences.extend(after),
            }
        }
        if self.occurrences.len() > OCCURRENCES_KEPT {
            let is_outdated =
                |old: &Occurrence| self.occurrences.iter().any(|new| new.job == old.job && new.at > old.at);
            let outdated = self.occurrences.iter().rposition(|old| old.progress.again().is_none() && is_outdated(old));
            outdated.map(|position| self.occurrences.remove(position));
        }
        self.posts.extend(update.posts.into_iter().map(|outgoing| (now, outgoing)));
        self.inbox.extend(update.run);
        self.notes.extend(update.notes.into_iter().chain(update.change.as_ref().map(NewChange::note)));
        let id = update.change.as_ref().map(|_| ChangeId(self.changes.len() as i64));
        self.changes.extend(update.change);
        Updated::Stored(id)
    }
}

impl FakeSchedule {
    pub fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.1)
    }
}

#[async_trait]
impl ScheduleStore for FakeSchedule {
    async fn next_job_id(&self) -> StoreResult<i64> {
        Ok(self.state().jobs.len() as i64 + 1)
    }

    async fn count_jobs(&self, _creator: UserId, _tasks: bool) -> StoreResult<u32> {
        Ok(0)
    }

    async fn job(&self, id: i64) -> StoreResult<Option<Job>> {
        Ok(self.state().jobs.get(&id).cloned())
    }

    async fn coming(&self, viewer: JobViewer, before: Option<DateTime<Utc>>, take: usize) -> StoreResult<Coming> {
        let is_coming = |job: &Job| match job.status {
            Status::Active => before.is_none_or(|before| job.due < before),
            Status::Paused => before.is_none(),
            Status::Finished | Status::Cancelled => false,
        };
        let jobs = self.state().select(|job| viewer.sees(job) && is_coming(job));
        Ok(Coming { total: jobs.len(), jobs: jobs.into_iter().take(take).collect() })
    }

    async fn occurrence(&self, job: i64, at: DateTime<Utc>) -> StoreResult<Option<Occurrence>> {
        let state = self.state();
        Ok(state.position(job, at).map(|position| state.occurrences[position].clone()))
    }

    async fn occurrences(&self, job: i64, take: usize) -> StoreResult<Vec<Occurrence>> {
        Ok(self.state().occurrences.iter().rev().filter(|it| it.job == job).take(take).cloned().collect())
    }

    async fn open(&self, viewer: JobViewer, since: DateTime<Utc>, take: usize) -> StoreResult<Vec<(Job, Occurrence)>> {
        let state = self.state();
        let is_newest =
            |occurrence: &Occurrence| state.occurrences.iter().rfind(|it| it.job == occurrence.job) == Some(occurrence);
        let mut open = state.with_jobs(|job, it| {
            let is_owed = !it.progress.is_done() && it.at > since && job.status != Status::Cancelled && is_newest(it);
            viewer.sees(job) && (is_owed || it.progress.again().is_some())
        });
        open.truncate(take);
        Ok(open)
    }

    async fn done(&self, viewer: JobViewer, since: DateTime<Utc>, take: usize) -> StoreResult<Vec<(Job, Occurrence)>> {
        let done_at =
            |it: &Occurrence| if let OccurrenceState::Done { at, .. } = it.progress { Some(at) } else { None };
        let mut done = self.state().with_jobs(|job, it| viewer.sees(job) && done_at(it) > Some(since));
        done.sort_by_key(|(_, occurrence)| Reverse(done_at(occurrence)));
        done.truncate(take);
        Ok(done)
    }

    async fn due(&self, now: DateTime<Utc>) -> StoreResult<Due> {
        let state = self.state();
        let is_running = |id: &i64| state.inbox.iter().any(|run| run.place.channel == ChannelId::Job(*id));
        let pending: Vec<_> = state.occurrences.iter().filter(|it| it.progress.again().is_some()).cloned().collect();
        let active = state.jobs.values().filter(|job| job.status == Status::Active);
        let times = active.map(|job| job.due).chain(pending.iter().filter_map(|it| it.progress.again()));
        let again = pending.iter().filter(|it| it.progress.again() <= Some(now));
        Ok(Due {
            jobs: state.select(|job| job.due <= now && job.status == Status::Active),
            running: state.jobs.keys().copied().filter(is_running).collect(),
            again: again.map(|it| (state.jobs[&it.job].clone(), it.clone())).collect(),
            next: times.filter(|time| *time > now).min(),
            pending,
            restored_at: state.restored_at,
        })
    }

    async fn repeating(&self, now: DateTime<Utc>) -> StoreResult<Vec<Job>> {
        Ok(self.state().select(|job| job.due > now && job.setup.repeat.is_some() && job.status == Status::Active))
    }

    async fn update(&self, updates: Vec<Update>) -> StoreResult<Vec<Updated>> {
        let mut state = self.state();
        if updates.iter().flat_map(|update| &update.jobs).any(|swap| Some(swap.latest().id) == state.broken) {
            return Err(StoreError("the disk is failing".into()));
        }
        Ok(updates.into_iter().map(|update| state.store(update, self.0.now())).collect())
    }
}

/// A calendar without events, whose server takes five minutes to say so for a briefing.
pub struct EmptyCalendar(pub Arc<FakeClock>);

#[async_trait]
impl Alerts for EmptyCalendar {
    async fn changed(&self) {
        std::future::pending().await
    }

    async fn rewind(&self) -> StoreResult<()> {
        Ok(())
    }

    async fn next_check(&self) -> StoreResult<Option<DateTime<Utc>>> {
        Ok(None)
    }

    async fn check(&self, _: &Members, _: Option<DateTime<Utc>>) -> StoreResult<Vec<(AlertsChecked, Option<Alert>)>> {
        Ok(Vec::new())
    }

    async fn coming(&self, _: &Members, _: &Visible) -> StoreResult<Vec<Alert>> {
        Ok(Vec::new())
    }
}

#[async_trait]
impl Briefings for EmptyCalendar {
    async fn briefing(&self, period: BriefingPeriod, address: Address) -> StoreResult<Post> {
        self.0.sleep(std::time::Duration::from_mins(5)).await;
        Ok(Post::text(format!("{period:?} for {address}")))
    }
}
