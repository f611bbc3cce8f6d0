//! The `schedule` tool.

mod approval;
mod args;
mod closing;
mod retiming;
mod rrule;
mod setting;
mod timing;

use async_trait::async_trait;

use super::Schedule;
use super::changes::JobChange;
use super::job::Job;
use super::listing::Row;
use super::occurrence::LISTED_FOR;
use crate::base::{Caller, MatchKey};
use crate::tool::{Output, Permit, Plan, Tool, ToolError, ToolResult};
use crate::undo::{Author, retry_while_stale};
use args::{Action, Args};

const MOST_LISTED: usize = 50;
const MOST_DONE_LISTED: usize = 20;
/// How far a search by text looks into what is done.
const MOST_DONE_SEARCHED: usize = 500;

/// What a call would store, and what the model is then told.
#[derive(Default)]
struct Proposal {
    changes: Vec<JobChange>,
    lines: Vec<String>,
    /// What the model must hear of even after `last`.
    remarks: Vec<String>,
}

#[async_trait]
impl Tool for Schedule {
    const NAME: &'static str = "schedule";
    const DESCRIPTION: &'static str = "Reminders and chores, open until done. \
        change keeps what is not given (\"none\" clears). list also tells who did what, when.";
    const TAKES_LAST: bool = true;
    type Args = Args;

    fn uses(&self, args: &Args) -> Option<&'static [&'static str]> {
        Some(args.action.uses())
    }

    /// Whether a member must be asked depends on what is stored, so the call itself asks.
    fn plan(&self, _caller: &Caller, args: &Args) -> Plan {
        if args.action == Action::List { Plan::read() } else { Plan::write() }
    }

    async fn call(&self, caller: &Caller, permit: &dyn Permit, args: Args) -> ToolResult {
        retry_while_stale(|| self.try_call(caller, permit, &args)).await
    }
}

impl Schedule {
    /// `None` if someone changed a job meanwhile, and it must be tried again.
    async fn try_call(&self, caller: &Caller, permit: &dyn Permit, args: &Args) -> Result<Option<Output>, ToolError> {
        let proposal = match args.action {
            Action::List => return Ok(Some(self.list(caller, args).await?.into())),
            _ if caller.place.is_job() => return Err(ToolError::new("A scheduled task cannot change the schedule.")),
            Action::Add => self.add(caller, permit, args).await?,
            Action::Change => self.change(caller, permit, args).await?,
            Action::Done => self.done(caller, args).await?,
            Action::Cancel => self.cancel(caller, args).await?,
        };
        let receipt = self.store_changes(Author::of_call(caller, self.now()), &proposal.changes).await?;
        let output = receipt.map(|receipt| Output::changed(proposal.lines.join("\n"), receipt));
        Ok(output.map(|output| proposal.remarks.iter().fold(output, Output::with_remark)))
    }

    async fn list(&self, caller: &Caller, args: &Args) -> Result<String, ToolError> {
        if !args.ids()?.is_empty() {
            return self.histories(caller, args).await;
        }
        let (viewer, wanted) = (self.viewer(&caller.place), args.text.as_deref().unwrap_or_default());
        let (take, take_done) =
            if wanted.is_empty() { (MOST_LISTED, MOST_DONE_LISTED) } else { (usize::MAX, MOST_DONE_SEARCHED) };
        let (mut rows, total) = self.rows(viewer.clone(), take).await?;
        let not_taken = total - rows.len();
        rows.retain(|row| match row {
            Row::Open(job, _) | Row::Coming(job) => self.is_about(job, wanted),
            Row::Alert(alert) => contains(&alert.description, wanted),
        });
        let mut lines: Vec<_> = rows.iter().take(MOST_LISTED).map(|row| self.row_line(row)).collect();
        let more = rows.len() - lines.len() + not_taken;
        lines.extend((more > 0).then(|| format!("{more} more come later. Give `text` to search them.")));

        let done = self.store.done(viewer, self.now() - LISTED_FOR, take_done).await?;
        let done = done.iter().filter(|(job, _)| self.is_about(job, wanted)).take(MOST_DONE_LISTED);
        lines.extend(done.map(|(job, occurrence)| self.occurrence_line(job, occurrence)));
        Ok(match (lines.is_empty(), wanted) {
            (false, _) => lines.join("\n"),
            (true, "") => "Nothing is scheduled.".into(),
            (true, _) => "Nothing scheduled contains that `text`.".into(),
        })
    }

    /// Each job that `id` names, with its last occurrences.
    async fn histories(&self, caller: &Caller, args: &Args) -> Result<String, ToolError> {
        let mut lines = Vec::new();
        for job in self.named_jobs(caller, args).await? {
            lines.push(self.job_line(&job));
            let occurrences = self.store.occurrences(job.id, MOST_DONE_LISTED).await?;
            lines.extend(occurrences.iter().map(|occurrence| self.occurrence_line(&job, occurrence)));
        }
        Ok(lines.join("\n"))
    }

    /// All that `id` names, or an error, so that a call is never half done.
    async fn named_jobs(&self, caller: &Caller, args: &Args) -> Result<Vec<Job>, ToolError> {
        let mut jobs = Vec::new();
        for id in args.ids()? {
            let job = self.seen_job(id, &caller.place).await?;
            jobs.push(job.ok_or_else(|| ToolError(format!("There is no #{id} here. `list` shows the ids.")))?);
        }
        Ok(jobs)
    }

    fn is_about(&self, job: &Job, wanted: &str) -> bool {
        contains(&job.setup.text, wanted) || contains(&job.name(self.words), wanted)
    }
}

fn contains(text: &str, wanted: &str) -> bool {
    wanted.is_empty() || MatchKey::of(text).0.contains(&MatchKey::of(wanted).0)
}
