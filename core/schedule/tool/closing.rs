//! `done` and `cancel`.

use chrono::{DateTime, Days, TimeDelta, Utc};

use super::Proposal;
use super::args::Args;
use crate::base::{Caller, Swap};
use crate::calendar::When;
use crate::schedule::Schedule;
use crate::schedule::answers::RECENT_OCCURRENCES;
use crate::schedule::changes::JobChange;
use crate::schedule::job::{Job, Status};
use crate::schedule::occurrence::Occurrence;
use crate::tool::ToolError;

const MOST_CANDIDATES: usize = 200;
const MOST_NAMED: usize = 10;
/// "Done" means the coming occurrence only in the last quarter of the wait for it. Sooner, it is more likely
/// a second word about the last one, and taking it for the next would silence a dose.
const EARLY_SHARE: i32 = 4;

impl Schedule {
    pub(super) async fn done(&self, caller: &Caller, args: &Args) -> Result<Proposal, ToolError> {
        let mut jobs = self.named_jobs(caller, args).await?;
        if jobs.is_empty() {
            jobs.push(self.job_meant(caller, args.text.as_deref().unwrap_or_default()).await?);
        }
        let (at, by) = (args.when(self.time.zone)?, caller.member.id);
        let mut proposal = Proposal::default();
        for job in &jobs {
            if !job.setup.kind.is_answered() {
                return Err(ToolError(format!("#{} is not a reminder, so there is nothing to mark done.", job.id)));
            }
            let occurrences = self.store.occurrences(job.id, RECENT_OCCURRENCES).await?;
            let change = match self.occurrence_meant(job, &occurrences, at)? {
                Some(open) => {
                    if at.is_none() && self.is_nearly_due(job, open.at) {
                        let next = self.stamp(job.due);
                        proposal
                            .remarks
                            .push(format!("That was the open one. {next} still comes, unless `at` names it."));
                    }
                    self.completion(job, open, by)
                }
                None => self.early_completion(job, by),
            };
            proposal.lines.push(self.occurrence_line(job, change.occurrences[0].latest()));
            proposal.changes.push(change);
        }
        Ok(proposal)
    }

    pub(super) async fn cancel(&self, caller: &Caller, args: &Args) -> Result<Proposal, ToolError> {
        let jobs = self.named_jobs(caller, args).await?;
        if jobs.is_empty() {
            return Err(ToolError::new("Give the `id` of each, as `list` shows them."));
        }
        let at = args.when(self.time.zone)?;
        let mut proposal = Proposal::default();
        for job in &jobs {
            let (change, verb) = match at {
                _ if job.status == Status::Cancelled => {
                    return Err(ToolError(format!("Nothing changed: #{} is cancelled already.", job.id)));
                }
                Some(at) if job.setup.repeat.is_some() => (self.skip(job, at)?, "Left that one out of"),
                Some(at) if !self.is_named(job.due, at) => return Err(self.does_not_come(job, at)),
                _ => (self.cancellation(job).await?, "Cancelled"),
            };
            proposal.lines.push(format!("{verb} {}", self.job_line(change.job.latest())));
            proposal.changes.push(change);
        }
        Ok(proposal)
    }

    /// Leaves out one occurrence, or all of one day.
    fn skip(&self, before: &Job, at: When) -> Result<JobChange, ToolError> {
        let mut job = before.clone();
        let Some(repeat) = &mut job.setup.repeat else { return Err(self.does_not_come(before, at)) };
        let [from, until] = [0, 1].map(|days| self.time.instant((at.day() + Days::new(days)).into()));
        let mut skipped = repeat.between(self.now().max(from - TimeDelta::seconds(1)), until, &self.time);
        skipped.retain(|time| self.is_named(*time, at));
        let when = match skipped[..] {
            [] => return Err(self.does_not_come(before, at)),
            [only] => self.spoken(only),
            _ => self.words.spoken_day(at.day(), self.today()),
        };
        skipped.into_iter().for_each(|time| repeat.leave_out(self.time.local(time), self.today()));
        let summary = self.words.occurrence_skipped(job.shown_name(self.words), when);
        let job = Swap::replace(before.clone(), job.planned(self.now(), &self.time));
        Ok(JobChange { job, occurrences: Vec::new(), summary })
    }

    /// Without an id: the only open reminder that has `wanted` in it, or else the only coming one.
    async fn job_meant(&self, caller: &Caller, wanted: &str) -> Result<Job, ToolError> {
        let viewer = self.viewer(&caller.place);
        let open = self.open_occurrences(viewer.clone(), MOST_CANDIDATES).await?;
        let mut jobs: Vec<_> = open.into_iter().map(|(job, _)| job).filter(|job| self.is_about(job, wanted)).collect();
        if jobs.is_empty() && !wanted.is_empty() {
            jobs = self.store.coming(viewer, None, usize::MAX).await?.jobs;
            jobs.retain(|job| job.setup.kind.is_answered() && self.is_about(job, wanted));
        }
        jobs.sort_by_key(|job| job.id);
        jobs.dedup();
        if jobs.len() > 1 {
            let named = jobs.iter().take(MOST_NAMED).map(|job| format!("#{} {}", job.id, job.shown_name(self.words)));
            return Err(ToolError(format!("Which one? Give its `id`: {}.", named.collect::<Vec<_>>().join("; "))));
        }
        jobs.pop()
            .ok_or_else(|| ToolError::new("No such reminder is open. `list` shows what is, and who did the rest."))
    }

    /// The open occurrence that is meant, or `None` for the coming one. `occurrences` has the newest first.
    fn occurrence_meant<'a>(
        &self,
        job: &Job,
        occurrences: &'a [Occurrence],
        at: Option<When>,
    ) -> Result<Option<&'a Occurrence>, ToolError> {
        let is_coming = job.status == Status::Active;
        let found = occurrences.iter().find(|occurrence| at.is_none_or(|at| self.is_named(occurrence.at, at)));
        let snoozed = occurrences.iter().find(|occurrence| at.is_none() && occurrence.progress.again().is_some());
        match (found.filter(|found| !found.progress.is_done()).or(snoozed), found, at) {
            // A single reminder that was moved on after it came is owed only once, at its new time.
            (Some(_), _, None) if is_coming && job.setup.repeat.is_none() => Ok(None),
            (Some(open), ..) => Ok(Some(open)),
            (None, _, Some(at)) if is_coming && self.is_named(job.due, at) => Ok(None),
            (None, None, None) if is_coming => Ok(None),
            (None, Some(last), None) if self.is_nearly_due(job, last.at) => Ok(None),
            (None, Some(done), _) => {
                let next =
                    is_coming.then(|| format!(" To mark the next one done early, give `at` {}.", self.stamp(job.due)));
                Err(ToolError(format!(
                    "Already done: {}.{}",
                    self.occurrence_line(job, done),
                    next.unwrap_or_default()
                )))
            }
            (None, None, Some(at)) => Err(self.does_not_come(job, at)),
            (None, None, None) => Err(ToolError(format!("Nothing of #{} is open or coming.", job.id))),
        }
    }

    fn is_nearly_due(&self, job: &Job, last: DateTime<Utc>) -> bool {
        job.status == Status::Active && job.due - self.now() <= (job.due - last) / EARLY_SHARE
    }

    /// To the minute, which is how the model is shown times.
    fn is_named(&self, time: DateTime<Utc>, at: When) -> bool {
        let local = self.time.local(time);
        match at {
            When::Day(day) => local.date() == day,
            When::Time(at) => (local - at).abs() < TimeDelta::minutes(1),
        }
    }

    fn does_not_come(&self, job: &Job, at: When) -> ToolError {
        ToolError(format!("Nothing changed: there is no occurrence at {at} of {}", self.job_line(job)))
    }
}
