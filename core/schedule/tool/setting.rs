//! `add` and `change`.

use super::Proposal;
use super::args::{Args, clears};
use super::timing::Existing;
use crate::base::{Caller, Swap};
use crate::schedule::Schedule;
use crate::schedule::changes::JobChange;
use crate::schedule::job::{Job, JobKind, Setup, Status};
use crate::schedule::occurrence::{LISTED_FOR, Occurrence, OccurrenceState};
use crate::schedule::recipients::{self, Recipient, one_by_one};
use crate::tool::{Permit, ToolError};

impl Schedule {
    pub(super) async fn add(&self, caller: &Caller, permit: &dyn Permit, args: &Args) -> Result<Proposal, ToolError> {
        if !args.ids()?.is_empty() {
            return Err(ToolError::new("`add` takes no `id`. Use `change` for one that exists."));
        }
        let kind = match (args.run, args.view) {
            (true, Some(_)) => return Err(ToolError::new("Give `view` or `run`, not both. A briefing needs no task.")),
            (true, None) => JobKind::Task { scope: caller.place.scope, parent: caller.place.parent },
            (false, Some(period)) => JobKind::Briefing(period),
            (false, None) => JobKind::Reminder,
        };
        let timing = self.timing_of(args, None, kind.is_task())?;
        let blank = Setup {
            kind,
            creator: caller.member.id,
            text: String::new(),
            title: None,
            repeat: timing.repeat,
            recipients: vec![Recipient::here(caller)],
            rotate: false,
            nag_minutes: None,
            outside: self.writes_outside_content(caller, permit),
        };
        let setup = self.filled_in(blank, caller, args)?;
        let audience = self.members.audience_of_new(&caller.place, caller.member.id, None);
        let job = Job::new(self.store.next_job_id().await?, setup, audience, timing.due, self.now());
        self.check_room(&job).await?;
        self.ask_if_needed(caller, permit, None, &job).await?;
        let summary = match kind {
            JobKind::Task { .. } => self.words.task_set(self.summary(&job)),
            JobKind::Briefing(_) => self.words.briefing_set(self.summary(&job)),
            JobKind::Reminder | JobKind::Alert => self.words.reminder_set(self.summary(&job)),
        };
        let lines = self.lines_of("Set", &job);
        let change = JobChange { job: Swap::add(job), occurrences: Vec::new(), summary };
        Ok(Proposal { changes: vec![change], lines, remarks: Vec::new() })
    }

    pub(super) async fn change(
        &self,
        caller: &Caller,
        permit: &dyn Permit,
        args: &Args,
    ) -> Result<Proposal, ToolError> {
        let Ok([before]) = <[Job; 1]>::try_from(self.named_jobs(caller, args).await?) else {
            return Err(ToolError::new("Give one `id`, as `list` shows it."));
        };
        if before.status == Status::Cancelled {
            return Err(ToolError(format!("#{} was cancelled. Undo that, or add it anew.", before.id)));
        }
        let latest = self.store.occurrences(before.id, 1).await?.pop();
        let mut job = self.changed(Existing { job: &before, latest: latest.as_ref() }, caller, args)?;
        if job.setup.text != before.setup.text {
            job.setup.outside = self.writes_outside_content(caller, permit);
            if job.setup.outside {
                // Or the words would reach whoever set it as their own.
                job.setup.creator = caller.member.id;
            }
        }
        let occurrences = match latest {
            // A single reminder that is moved to a new time is no longer owed for its old one.
            _ if before.status == Status::Finished && job.status == Status::Active => self.silenced(&before).await?,
            Some(latest) if job.setup.nag_minutes != before.setup.nag_minutes => {
                Vec::from_iter(self.with_new_nag(&job, latest))
            }
            _ => Vec::new(),
        };
        if job.status == Status::Finished && occurrences.is_empty() {
            return Err(ToolError(format!("#{} does not come again. Give a new `at` too.", job.id)));
        }
        if job == before {
            return Err(ToolError(format!("Nothing changed. It is already: {}", self.job_line(&job))));
        }
        if before.status == Status::Finished && job.status == Status::Active {
            self.check_room(&job).await?;
        }
        self.ask_if_needed(caller, permit, Some(&before), &job).await?;

        let mut remarks = Vec::from_iter(job.setup.repeat.as_ref().and_then(|repeat| self.day_remark(args, repeat)));
        if before.setup.rotate && !job.setup.rotate {
            remarks.push("They no longer take turns: each of them gets it every time.".into());
        }
        let (lines, summary) = (self.lines_of("Changed", &job), self.words.job_changed(self.summary(&job)));
        Ok(Proposal {
            changes: vec![JobChange { job: Swap::replace(before, job), occurrences, summary }],
            lines,
            remarks,
        })
    }

    fn writes_outside_content(&self, caller: &Caller, permit: &dyn Permit) -> bool {
        permit.has_read_outside() || !self.members.is_adult(caller.member.id)
    }

    fn changed(&self, existing: Existing, caller: &Caller, args: &Args) -> Result<Job, ToolError> {
        let mut job = existing.job.clone();
        match (&mut job.setup.kind, args.view) {
            (JobKind::Briefing(period), Some(view)) => *period = view,
            (_, Some(_)) => return Err(ToolError::new("Only a briefing has a `view`. Add one instead.")),
            (kind, None) if args.run && !kind.is_task() => {
                return Err(ToolError::new("It cannot become a task. Add one instead."));
            }
            _ => {}
        }
        if args.is_about_timing() {
            let timing = self.timing_of(args, Some(existing), job.setup.kind.is_task())?;
            (job.setup.repeat, job.due) = (timing.repeat, timing.due);
            if job.status == Status::Finished {
                job.status = Status::Active;
            }
        }
        job.setup = self.filled_in(job.setup, caller, args)?;
        let old = &existing.job.setup;
        if let JobKind::Task { scope, .. } = old.kind
            && (job.setup.text != old.text || job.setup.recipients != old.recipients)
        {
            if scope != caller.place.scope {
                return Err(ToolError::new("A task's `text` and `to` can only be changed where it was set."));
            }
            // It runs with the rights of whoever gave its instructions.
            job.setup.creator = caller.member.id;
        }
        if job.setup.recipients != old.recipients {
            job.reached.retain(|member| job.setup.recipients.contains(&Recipient::dm(*member)));
            // Turns begin with the first person named.
            job.runs = if job.setup.rotate { 0 } else { job.runs };
        }
        Ok(job)
    }

    /// `setup` with the arguments that are not about time.
    fn filled_in(&self, mut setup: Setup, caller: &Caller, args: &Args) -> Result<Setup, ToolError> {
        if let Some(title) = args.checked_title()? {
            setup.title = Some(title).filter(|title| !clears(title));
        }
        match (args.checked_text()?, setup.kind) {
            // A briefing's text is u1z's own, so what the model calls it is its name.
            (Some(text), JobKind::Briefing(_)) => setup.title = setup.title.or(Some(text)),
            (Some(text), _) => setup.text = text,
            (None, JobKind::Reminder) if setup.text.is_empty() => setup.text = setup.title.take().unwrap_or_default(),
            (None, _) => {}
        }
        if !args.to.is_empty() {
            setup.recipients = recipients::named(&args.to, caller, &self.members, self.family_channel)?;
        }
        setup.rotate = args.rotate.unwrap_or(setup.rotate);
        setup.nag_minutes = args.nag_minutes()?.unwrap_or(setup.nag_minutes);

        let stays_here = matches!(setup.recipients[..], [only] if only.stays_with(caller));
        let fault = match setup.kind {
            JobKind::Reminder | JobKind::Task { .. } if setup.text.is_empty() => "Give a `text`.",
            JobKind::Task { .. } if !args.to.is_empty() && !stays_here => {
                "A task answers where it is set, because it sees what is private to that place. \
                 Leave out `to`, or ask for it where the answer should go."
            }
            JobKind::Task { .. } | JobKind::Briefing(_) if setup.rotate || setup.nag_minutes.is_some() => {
                "Only a reminder can have `nag` or `rotate`."
            }
            _ if setup.rotate && setup.repeat.is_none() => "`rotate` needs `repeat`.",
            _ if setup.rotate && one_by_one(&setup.recipients, &self.members).len() < 2 => {
                "`rotate` needs at least two people in `to`, the first turn first."
            }
            _ => return Ok(setup),
        };
        Err(ToolError::new(fault))
    }

    /// A new `nag` applies at once to the occurrence that is open.
    fn with_new_nag(&self, job: &Job, latest: Occurrence) -> Option<Swap<Occurrence>> {
        let now = self.now();
        let since = match latest.progress {
            OccurrenceState::Nagging { since, .. } => since,
            OccurrenceState::Open | OccurrenceState::Unanswered if now - latest.at < LISTED_FOR => now,
            _ => return None,
        };
        let after = latest.with(OccurrenceState::posted(job.setup.nag(), since, now, &self.time));
        Some(Swap::replace(latest, after))
    }

    async fn check_room(&self, job: &Job) -> Result<(), ToolError> {
        let is_task = job.setup.kind.is_task();
        let (most, kind) = if is_task {
            (self.settings.tasks_per_member, "tasks")
        } else {
            (self.settings.reminders_per_member, "reminders")
        };
        if self.store.count_jobs(job.setup.creator, is_task).await? >= most {
            return Err(ToolError(format!("A member can have {most} {kind}. Cancel one first.")));
        }
        Ok(())
    }

    fn lines_of(&self, verb: &str, job: &Job) -> Vec<String> {
        let later = job.setup.repeat.iter().flat_map(|repeat| repeat.after(job.due, &self.time)).take(2);
        let later: Vec<_> = later.map(|time| self.stamp(time)).collect();
        let then = (!later.is_empty()).then(|| format!("Then {}.", later.join(", ")));
        [format!("{verb} {}", self.job_line(job))].into_iter().chain(then).collect()
    }
}
