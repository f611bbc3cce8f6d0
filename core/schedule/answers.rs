//! What members do about a job, by a button or in words: done, later, cancel and resume.

use chrono::{DateTime, Utc};

use super::Schedule;
use super::changes::JobChange;
use super::job::{Job, Status};
use super::occurrence::{Occurrence, OccurrenceState};
use crate::base::{StoreResult, Swap, UserId};

/// As far back as a job's occurrences can still be nagging or snoozed.
pub(super) const RECENT_OCCURRENCES: usize = 50;

impl Schedule {
    pub(super) fn completion(&self, job: &Job, occurrence: &Occurrence, by: UserId) -> JobChange {
        let done = occurrence.with(OccurrenceState::Done { by, at: self.now() });
        JobChange {
            job: Swap::replace(job.clone(), job.clone()),
            occurrences: vec![Swap::replace(occurrence.clone(), done)],
            summary: self.words.job_done(job.shown_name(self.words), self.spoken(occurrence.at), self.name(by)),
        }
    }

    /// The next occurrence is done already, so it is never posted.
    pub(super) fn early_completion(&self, job: &Job, by: UserId) -> JobChange {
        let progress = OccurrenceState::Done { by, at: self.now() };
        let done =
            Occurrence { job: job.id, at: job.due, text: job.setup.text.clone(), recipients: Vec::new(), progress };
        let mut moved_on = Job { runs: job.runs + 1, ..job.clone() };
        if let Some(repeat) = &mut moved_on.setup.repeat {
            repeat.leave_out(self.time.local(job.due), self.today());
        }
        JobChange {
            job: Swap::replace(job.clone(), moved_on.planned(job.due, &self.time)),
            occurrences: vec![Swap::add(done)],
            summary: self.words.job_done_early(job.shown_name(self.words), self.spoken(job.due), self.name(by)),
        }
    }

    pub(super) fn snooze(&self, job: &Job, occurrence: &Occurrence, until: DateTime<Utc>) -> JobChange {
        JobChange {
            job: Swap::replace(job.clone(), job.clone()),
            occurrences: vec![Swap::replace(occurrence.clone(), occurrence.with(OccurrenceState::Snoozed { until }))],
            summary: self.words.job_snoozed(job.shown_name(self.words), self.spoken(until)),
        }
    }

    pub(super) async fn cancellation(&self, job: &Job) -> StoreResult<JobChange> {
        let when = self.rule(job).unwrap_or_else(|| self.spoken(job.due));
        Ok(JobChange {
            job: Swap::replace(job.clone(), Job { status: Status::Cancelled, due: self.now(), ..job.clone() }),
            occurrences: self.silenced(job).await?,
            summary: self.words.job_cancelled(job.shown_name(self.words), when),
        })
    }

    pub(super) fn resumption(&self, job: &Job) -> JobChange {
        let due = job.next(self.now(), &self.time).unwrap_or(job.due);
        let resumed = Job { status: Status::Active, failures: 0, due, ..job.clone() };
        let summary = self.words.job_resumed(job.shown_name(self.words));
        JobChange { job: Swap::replace(job.clone(), resumed), occurrences: Vec::new(), summary }
    }

    /// Ends the job's nags and snoozes.
    pub(super) async fn silenced(&self, job: &Job) -> StoreResult<Vec<Swap<Occurrence>>> {
        let mut pending = self.store.occurrences(job.id, RECENT_OCCURRENCES).await?;
        pending.retain(|occurrence| occurrence.progress.again().is_some());
        Ok(pending
            .into_iter()
            .map(|before| Swap::replace(before.clone(), before.with(OccurrenceState::Open)))
            .collect())
    }
}
