//! Pausing a task that keeps failing.

use async_trait::async_trait;

use super::{Scheduler, logged};
use crate::base::{Address, ChannelId, Lifecycle, Place, StoreResult, Swap, TurnOutcome};
use crate::chat::Post;
use crate::schedule::buttons;
use crate::schedule::job::{Job, Status};
use crate::schedule::store::Update;
use crate::undo::Updated;

const FAILURES_TO_PAUSE: u32 = 3;

impl Scheduler {
    /// Counts a task's failure, or starts the count again.
    async fn count_run(&self, id: i64, failed: bool) -> StoreResult<()> {
        let schedule = &*self.schedule;
        let words = schedule.words;
        while let Some(before) = schedule.store.job(id).await?.filter(|job| failed || job.failures > 0) {
            let mut job = Job { failures: if failed { before.failures + 1 } else { 0 }, ..before.clone() };
            let mut posts = Vec::new();
            if job.status == Status::Active && job.failures >= FAILURES_TO_PAUSE {
                job.status = Status::Paused;
                let buttons = vec![buttons::resume(&job, 0, words), buttons::cancel(&job, 0, words)];
                let text = words.task_paused(job.failures, job.shown_name(words));
                let post = Post { buttons, aside: true, ..Post::text(text) };
                posts = schedule.outbox.prepare(Address::Member(job.setup.creator), post);
            }
            let update = Update { jobs: vec![Swap::replace(before, job)], posts, ..Update::default() };
            if schedule.store_update(update).await? != Updated::Stale {
                break;
            }
        }
        Ok(())
    }
}

#[async_trait]
impl Lifecycle for Scheduler {
    async fn turn_ended(&self, place: &Place, outcome: TurnOutcome) {
        if let (ChannelId::Job(id), TurnOutcome::Answered | TurnOutcome::Failed) = (place.channel, outcome) {
            logged(self.count_run(id, outcome == TurnOutcome::Failed).await);
        }
    }
}
