//! The one loop that fires whatever is due, once.

mod slow_work;
mod task_failures;

use std::collections::BTreeSet;
use std::sync::Arc;

use chrono::{DateTime, Utc};
use futures::StreamExt;
use futures::stream::FuturesUnordered;

use self::slow_work::SlowWork;
use super::Schedule;
use super::job::{Job, JobKind, Status};
use super::overview::Briefings;
use super::store::Update;
use super::unstored::Unstored;
use crate::base::{Backoff, ClockReading, StoreResult, Swap};
use crate::chat::ChatPort;

pub struct Scheduler {
    schedule: Arc<Schedule>,
    briefings: Arc<dyn Briefings>,
    wake_inbox: Box<dyn Fn() + Send + Sync>,
    chat: Option<Arc<dyn ChatPort>>,
    unstored: Unstored,
}

/// What one look at the store came to.
#[derive(Default)]
struct Round {
    fired: bool,
    failed: bool,
    slow: Vec<SlowWork>,
    next: Option<DateTime<Utc>>,
}

impl Scheduler {
    pub fn new(
        schedule: Arc<Schedule>,
        briefings: Arc<dyn Briefings>,
        wake_inbox: Box<dyn Fn() + Send + Sync>,
    ) -> Self {
        Self { schedule, briefings, wake_inbox, chat: None, unstored: Unstored::default() }
    }

    /// Before each briefing, task or alert, `chat` is asked who can view its channels now.
    pub fn with_chat(self, chat: Arc<dyn ChatPort>) -> Self {
        Self { chat: Some(chat), ..self }
    }

    /// Never returns.
    pub async fn run(&self) {
        let Schedule { clock, wakeup, alerts, .. } = &*self.schedule;
        let mut backoff = Backoff::default();
        // When the due times were last known to be right.
        let mut planned: Option<ClockReading> = None;
        let (mut started, mut slow_work) = (BTreeSet::new(), FuturesUnordered::new());
        loop {
            let reading = ClockReading::of(&**clock);
            if reading.wall < ClockReading::EARLIEST {
                clock.sleep_until(ClockReading::EARLIEST).await;
                continue;
            }
            // The jump may have come at any time since the last check.
            let from = if planned.is_some() { reading.wall - ClockReading::CHECK } else { reading.wall };
            let still_right = planned.is_some_and(|planned| !reading.is_behind(planned));
            let is_planned = still_right || logged(self.replan(from).await).is_some();
            planned = is_planned.then_some(reading);

            let round = logged(self.round().await).unwrap_or(Round { failed: true, ..Round::default() });
            for work in round.slow.into_iter().filter(|work| started.insert(*work)) {
                slow_work.push(self.do_slow(work));
            }
            if round.fired {
                continue;
            }
            let failed = round.failed || planned.is_none();
            if !failed {
                backoff = Backoff::default();
            }
            tokio::select! {
                biased;
                Some(work) = slow_work.next() => drop(started.remove(&work)),
                () = wakeup.woken() => {}
                () = alerts.changed() => {}
                () = clock.sleep_until(round.next.unwrap_or(reading.wall)), if round.next.is_some() => {}
                () = reading.gone_back(&**clock), if round.next.is_some() => {}
                () = backoff.wait(&**clock), if failed => {}
            }
        }
    }

    /// Mends due times that were worked out by a clock that ran ahead, in another time zone or with other holidays.
    async fn replan(&self, from: DateTime<Utc>) -> StoreResult<()> {
        let Schedule { store, time, alerts, .. } = &*self.schedule;
        let moved = store.repeating(from).await?.into_iter().filter_map(|job| {
            let due = job.next(from, time).filter(|due| *due != job.due)?;
            Some(Update { jobs: vec![Swap::replace(job.clone(), Job { due, ..job })], ..Update::default() })
        });
        let moved: Vec<_> = moved.collect();
        if !moved.is_empty() {
            store.update(moved).await?;
        }
        alerts.rewind().await
    }

    async fn round(&self) -> StoreResult<Round> {
        let schedule = &*self.schedule;
        let mut round =
            Round { failed: logged(self.unstored.store(&*schedule.store).await).is_none(), ..Round::default() };
        let now = schedule.now();
        let due = schedule.store.due(now).await?;

        let mut updates = Vec::new();
        let mut coming = Vec::from_iter(due.next);
        let jobs = due.jobs.iter().map(|job| self.unstored.job(job.id).unwrap_or_else(|| job.clone()));
        for job in jobs.filter(|job| job.status == Status::Active) {
            match job.setup.kind {
                _ if job.due > now => coming.push(job.due),
                JobKind::Briefing(_) => round.slow.push(SlowWork::Briefing(job.id)),
                JobKind::Task { .. } => round.slow.push(SlowWork::Task(job.id)),
                _ => updates.push(schedule.fire(&job, &due, now)),
            }
        }
        for (job, occurrence) in &due.again {
            // A new occurrence decides what becomes of the earlier ones, so they wait for the next round.
            let has_new_one = due.jobs.iter().any(|firing| firing.id == job.id);
            if !has_new_one && !self.unstored.has_occurrence(occurrence) {
                updates.push(schedule.fire_again(job, occurrence, &due, now));
            }
        }
        match schedule.alerts.next_check().await? {
            Some(check) if check <= now => round.slow.push(SlowWork::Alerts),
            check => coming.extend(check),
        }
        let count = updates.len();
        let delivered = self.deliver(updates).await;
        round.fired = delivered > 0;
        round.failed |= delivered < count;
        round.next = coming.into_iter().min();
        Ok(round)
    }

    /// Stores the updates, and says how many are dealt with. Posts go out even if the store fails.
    async fn deliver(&self, updates: Vec<Update>) -> usize {
        let Schedule { store, outbox, .. } = &*self.schedule;
        let count = updates.len();
        let (mut failed, ready): (Vec<_>, Vec<_>) = updates.into_iter().partition(|it| self.unstored.holds_up(it));
        // Together they cost one flush to the disk. Apart, one that fails cannot hold up the rest.
        if !ready.is_empty() && logged(store.update(ready.clone()).await).is_none() {
            for update in ready {
                if store.update(vec![update.clone()]).await.is_err() {
                    failed.push(update);
                }
            }
        }
        if count > failed.len() {
            outbox.wake();
            (self.wake_inbox)();
        }
        let mut waiting = 0;
        for update in failed {
            // A task's run needs the disk anyway, so it waits.
            if update.posts.is_empty() {
                waiting += 1;
            } else {
                outbox.send_unstored(update.posts.clone()).await;
                self.unstored.keep(update);
            }
        }
        count - waiting
    }
}

fn logged<T>(result: StoreResult<T>) -> Option<T> {
    result.inspect_err(|error| tracing::error!("the schedule: {error}")).ok()
}
