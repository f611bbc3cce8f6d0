//! What has to ask a server before it can fire. It runs beside the loop, so that no reminder waits for it.

use std::time::Duration;

use super::{Scheduler, logged};
use crate::base::{Address, StoreResult, Swap};
use crate::chat::Post;
use crate::schedule::firing::Firing;
use crate::schedule::job::{Job, JobKind};
use crate::schedule::recipients::addresses;
use crate::schedule::store::{Due, Update};

const SLOW_WORK_RETRY: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum SlowWork {
    Briefing(i64),
    Task(i64),
    Alerts,
}

impl Scheduler {
    pub(super) async fn do_slow(&self, work: SlowWork) -> SlowWork {
        if let Some(chat) = &self.chat {
            chat.refresh_viewers().await;
        }
        let updates = match work {
            SlowWork::Briefing(id) => self.briefing(id).await,
            SlowWork::Task(id) => self.task(id).await,
            SlowWork::Alerts => self.alerts().await,
        };
        if self.deliver(logged(updates).unwrap_or_default()).await == 0 {
            self.schedule.clock.sleep(SLOW_WORK_RETRY).await;
        }
        work
    }

    async fn briefing(&self, id: i64) -> StoreResult<Vec<Update>> {
        let schedule = &*self.schedule;
        let now = schedule.now();
        let due = schedule.store.due(now).await?;
        let Some(before) = self.due_job(id, &due) else { return Ok(Vec::new()) };
        let Firing { job, comes } = schedule.firing(&before, &due, now);
        let mut posts = Vec::new();
        if let (Some((_, recipients)), JobKind::Briefing(period)) = (comes, job.setup.kind) {
            for address in addresses(&recipients) {
                // What one member's DM sees must never be rerouted to another's.
                let fallback = if matches!(address, Address::Member(_)) { None } else { schedule.fallback(&job) };
                let post = Post { fallback, ..self.briefings.briefing(period, address).await? };
                posts.extend(schedule.outbox.prepare(address, post));
            }
        }
        Ok(vec![Update { jobs: vec![Swap::replace(before, job)], posts, ..Update::default() }])
    }

    async fn task(&self, id: i64) -> StoreResult<Vec<Update>> {
        let now = self.schedule.now();
        let due = self.schedule.store.due(now).await?;
        Ok(Vec::from_iter(self.due_job(id, &due).map(|job| self.schedule.fire(&job, &due, now))))
    }

    /// `None` if it was cancelled or moved while its slow work waited.
    fn due_job(&self, id: i64, due: &Due) -> Option<Job> {
        self.unstored.job(id).or_else(|| due.jobs.iter().find(|job| job.id == id).cloned())
    }

    async fn alerts(&self) -> StoreResult<Vec<Update>> {
        let schedule = &*self.schedule;
        let restored_at = schedule.store.due(schedule.now()).await?.restored_at;
        let checks = schedule.alerts.check(&schedule.members, restored_at).await?;
        let mut id = schedule.store.next_job_id().await?.max(self.unstored.last_job_id().unwrap_or(0) + 1);
        let mut updates = Vec::new();
        for (checked, alert) in checks.into_iter().filter(|(checked, _)| !self.unstored.has_event(checked.record.id)) {
            let update = alert.map(|alert| schedule.fire_alert(id, &alert, schedule.now())).unwrap_or_default();
            id += update.jobs.len() as i64;
            updates.push(Update { alerts: Some(checked), ..update });
        }
        Ok(updates)
    }
}
