//! Firing each job when it is due, once.

use std::sync::Arc;

use async_trait::async_trait;
use chrono::{DateTime, Utc};

use super::tool::TASK_GAP;
use super::{Due, Firing, FiringAction, Job, Notice, Schedule, Task, buttons, listing};
use crate::base::{
    Address, Backoff, ChannelId, ClockReading, LATE, Lifecycle, MessageId, Place, StoreResult, TurnOutcome,
};
use crate::chat::{Incoming, Post};
use crate::outbox::Outbox;

const FAILURES_TO_PAUSE: u32 = 3;

pub struct Scheduler {
    pub schedule: Arc<Schedule>,
    pub wake_inbox: Box<dyn Fn() + Send + Sync>,
    pub outbox: Outbox,
}

impl Scheduler {
    /// Never returns.
    pub async fn run(&self) {
        let Schedule { clock, wakeup, .. } = &*self.schedule;
        let mut backoff = Backoff::default();
        // When the due times were last known to be right.
        let mut planned: Option<ClockReading> = None;
        loop {
            let reading = ClockReading::of(&**clock);
            let now = reading.wall;
            // The jump may have come at any time since the last check.
            let from = if planned.is_some() { now - ClockReading::CHECK } else { now };
            let still_right = planned.is_some_and(|planned| !reading.is_behind(planned));
            planned = (still_right || logged(self.replan(from).await).is_some()).then_some(reading);
            let (next, failed) = match logged(self.schedule.store.due(now).await) {
                Some(due) if due.jobs.is_empty() => (due.next, false),
                Some(due) => match self.fire(&due, now).await {
                    true => continue,
                    false => (due.next, true),
                },
                None => (None, true),
            };
            let failed = failed || planned.is_none();
            if !failed {
                backoff = Backoff::default();
            }
            tokio::select! {
                biased;
                () = wakeup.woken() => {}
                () = clock.sleep_until(next.unwrap_or(now)), if next.is_some() => {}
                () = reading.gone_back(&**clock), if next.is_some() => {}
                () = backoff.wait(&**clock), if failed => {}
            }
        }
    }

    /// Mends due times that were worked out by a clock that ran ahead, or in another time zone.
    async fn replan(&self, from: DateTime<Utc>) -> StoreResult<()> {
        let Schedule { store, zone, .. } = &*self.schedule;
        if from < ClockReading::EARLIEST {
            return Ok(());
        }
        let moved = store.repeating(from).await?.into_iter().filter_map(|job| {
            let due = job.next(from, *zone).filter(|due| *due != job.due)?;
            Some(Firing { id: job.id, due: job.due, act: FiringAction::Nothing, then: Some(Job { due, ..job }) })
        });
        let moved: Vec<_> = moved.collect();
        if moved.is_empty() { Ok(()) } else { store.fire(moved).await }
    }

    /// Says whether all went through.
    async fn fire(&self, due: &Due, now: DateTime<Utc>) -> bool {
        let store = &self.schedule.store;
        let firings: Vec<_> = due.jobs.iter().map(|job| self.firing(job, due, now)).collect();
        // Together they cost one flush to the disk. Apart, one that fails cannot hold up the rest.
        let mut fired = true;
        if logged(store.fire(firings.clone()).await).is_none() {
            for firing in firings {
                fired &= store.fire(vec![firing]).await.is_ok();
            }
        }
        self.outbox.wake();
        (self.wake_inbox)();
        fired
    }

    fn firing(&self, job: &Job, due: &Due, now: DateTime<Utc>) -> Firing {
        let Schedule { members, zone, .. } = &*self.schedule;
        let serves = if job.task.is_some() { Some(job.notice.creator) } else { job.notice.person };
        if serves.is_some_and(|person| members.get(person).is_none()) {
            let then = Some(Job { paused: true, ..job.clone() });
            return Firing { id: job.id, due: job.due, then, act: FiringAction::Nothing };
        }
        // What was due before a restore has fired in the home that the backup came from.
        let is_old = |time| due.restored_at.is_some_and(|restored| time < restored && restored <= now);
        let occurrence = job.occurrence(now, *zone).filter(|time| !is_old(*time) && !due.running.contains(&job.id));
        let (mut then, mut rested) = (job.clone(), now);
        let act = match (occurrence, job.task) {
            (None, _) => FiringAction::Nothing,
            (Some(occurrence), None) => {
                then.notice.audience = job.notice.audience_once_posted();
                self.post(job.id, &then.notice, occurrence, self.lateness(occurrence, now))
            }
            (Some(occurrence), Some(task)) => {
                then.runs += 1;
                // A late run must not have the next on its heels.
                rested += TASK_GAP - LATE;
                self.start(&then, task, self.lateness(occurrence, now), now)
            }
        };
        then.last = occurrence.unwrap_or(job.last);
        Firing { id: job.id, due: job.due, act, then: then.next(rested, *zone).map(|due| Job { due, ..then }) }
    }

    /// When it was due, in words, if it is late.
    fn lateness(&self, occurrence: DateTime<Utc>, now: DateTime<Utc>) -> Option<String> {
        (now - occurrence >= LATE).then(|| self.schedule.words.date_time(self.schedule.local(occurrence)))
    }

    fn post(&self, id: i64, notice: &Notice, occurrence: DateTime<Utc>, late: Option<String>) -> FiringAction {
        let Schedule { members, words, .. } = &*self.schedule;
        let everyone = || members.all().iter().map(|member| member.id).collect();
        let pings: Vec<_> = notice.person.map_or_else(everyone, |person| vec![person]);
        let mentions: String = pings.iter().map(|id| format!("<@{id}> ")).collect();
        let mut lines = vec![format!("⏰ {mentions}{}", notice.text)];
        if notice.person != Some(notice.creator) {
            lines.push(words.reminder_from(members.named(notice.creator).name));
        }
        lines.extend(late.map(|due| words.reminder_late(due)));
        let post = Post {
            buttons: buttons::answers(id, occurrence, *words),
            pings,
            aside: true,
            fallback: Some(notice.creator),
            ..Post::text(lines.join("\n"))
        };
        FiringAction::Post { occurrence, audience: notice.audience, letters: self.outbox.letters(notice.address, post) }
    }

    fn start(&self, job: &Job, task: Task, late: Option<String>, now: DateTime<Utc>) -> FiringAction {
        let Job { id, notice, runs, .. } = job;
        let Task { scope, parent } = task;
        let place = Place { channel: ChannelId::Job(*id), scope, parent, address: notice.address };
        let note = late.map(|due| format!("\n(This was due on {due}. Begin your answer by saying that it is late.)"));
        let text = format!("{}{}", notice.text, note.unwrap_or_default());
        let author = self.schedule.members.named(notice.creator);
        FiringAction::Run(Box::new(Incoming::new(MessageId((*runs).into()), place, author, now, text)))
    }

    async fn count(&self, id: i64, failed: bool) -> StoreResult<()> {
        let Schedule { store, words, .. } = &*self.schedule;
        let failures = store.count_run(id, failed).await?;
        let Some(job) = store.job(id).await?.filter(|_| failures >= FAILURES_TO_PAUSE) else { return Ok(()) };
        let post = Post {
            buttons: vec![buttons::resume(&job, 0, *words), buttons::cancel(&job, 0, *words)],
            aside: true,
            ..Post::text(words.task_paused(failures, listing::gist(&job)))
        };
        store.pause(id, self.outbox.letters(Address::Member(job.notice.creator), post)).await?;
        self.outbox.wake();
        Ok(())
    }
}

#[async_trait]
impl Lifecycle for Scheduler {
    async fn turn_ended(&self, place: &Place, outcome: TurnOutcome) {
        if let (ChannelId::Job(id), TurnOutcome::Answered | TurnOutcome::Failed) = (place.channel, outcome) {
            logged(self.count(id, outcome == TurnOutcome::Failed).await);
        }
    }
}

fn logged<T>(result: StoreResult<T>) -> Option<T> {
    result.inspect_err(|error| tracing::error!("the schedule: {error}")).ok()
}
