//! The `schedule` tool.

use async_trait::async_trait;
use chrono::{DateTime, TimeDelta, Timelike, Utc};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::{CronRule, Job, Notice, Schedule, Task};
use crate::base::text::{clean, one_line, preview};
use crate::base::{Address, Caller};
use crate::calendar::parse_time;
use crate::lists::MatchKey;
use crate::tool::{Effect, Instructions, Permit, Plan, ProposedAction, Tool, ToolError, ToolResult};

pub(super) const TASK_GAP: TimeDelta = TimeDelta::minutes(15);
/// Leaves room in one message for the pings and the notes below it.
const LONGEST_TEXT: usize = 1500;
const LONGEST_RULE: usize = 100;
const MOST_LISTED: usize = 50;
const LISTED_WIDTH: usize = 200;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    action: Action,
    #[serde(default)]
    text: String,
    /// Local, as 2027-03-05T07:30
    #[serde(default)]
    at: String,
    /// 5 fields, to repeat
    #[serde(default)]
    cron: String,
    /// text is a task for you to do then
    #[serde(default)]
    run: bool,
    /// Member names or "family". Default: here
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    to: Value,
    #[serde(default)]
    #[schemars(with = "i64")]
    id: Value,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Add,
    List,
    Cancel,
}

type Said = Result<String, ToolError>;

#[async_trait]
impl Tool for Schedule {
    const NAME: &'static str = "schedule";
    const DESCRIPTION: &'static str = "Reminders: text is posted as written, once (at) or by cron.";
    type Args = Args;

    fn plan(&self, caller: &Caller, args: &Args) -> Plan {
        match args.action {
            Action::List => Plan::read(),
            Action::Add if args.run && !caller.place.is_job() => {
                let action = format!("{}{}: {}", args.at, args.cron, args.text);
                Plan::of(ProposedAction::new([Effect::Write, Effect::WriteInstructions(Instructions::Task)], action))
            }
            Action::Add | Action::Cancel => Plan::write(),
        }
    }

    async fn call(&self, caller: &Caller, _permit: &dyn Permit, args: Args) -> ToolResult {
        let said = match args.action {
            Action::List => self.list(caller, &args.text).await?,
            _ if caller.place.is_job() => return Err(ToolError::new("A scheduled task cannot change the schedule.")),
            Action::Add => self.add(caller, &args).await?,
            Action::Cancel => self.cancel(caller, &args.id).await?,
        };
        Ok(said.into())
    }
}

impl Schedule {
    async fn add(&self, caller: &Caller, args: &Args) -> Said {
        let text = clean(args.text.trim());
        if text.is_empty() || text.encode_utf16().count() > LONGEST_TEXT {
            return Err(ToolError(format!("Give a `text` of 1 to {LONGEST_TEXT} characters.")));
        }
        let now = self.clock.now();
        let (due, repeat) = self.timing(args, now).map_err(ToolError)?;
        let recipients = self.recipients(caller, &strings(&args.to))?;
        if args.run && !matches!(recipients[..], [only] if only.stays_with(caller)) {
            return Err(ToolError::new(
                "A task answers where it is set, because it sees what is private to that place. \
                 Leave out `to`, or ask for it where the answer should go.",
            ));
        }
        let (creator, audience) = (caller.member.id, caller.place.scope.member());
        let task = args.run.then_some(Task { scope: caller.place.scope, parent: caller.place.parent });
        let jobs = recipients.iter().map(|to| {
            let notice = Notice { text: text.clone(), creator, person: to.person, address: to.address, audience };
            Job { id: 0, notice, task, repeat: repeat.clone(), due, last: now, runs: 0, paused: false }
        });
        let jobs: Vec<_> = jobs.collect();
        let (most, kind) = match args.run {
            true => (self.settings.tasks_per_member, "tasks"),
            false => (self.settings.reminders_per_member, "reminders"),
        };
        let ids = self.store.add_jobs(jobs.clone(), most).await?;
        let ids = ids.ok_or_else(|| ToolError(format!("A member can have {most} {kind}. Cancel one first.")))?;
        self.wakeup.wake();

        let stored = jobs.into_iter().zip(ids).map(|(job, id)| self.describe(&Job { id, ..job }, LONGEST_TEXT));
        let mut said = format!("Set {}", stored.collect::<Vec<_>>().join("\nSet "));
        if let Some(repeat) = repeat {
            let later: Vec<_> = repeat.after(due, self.zone).take(2).map(|time| self.stamp(time)).collect();
            said += &format!("\nThen {}, and so on.", later.join(", "));
        }
        Ok(said)
    }

    /// When it first fires, and how it repeats.
    fn timing(&self, args: &Args, now: DateTime<Utc>) -> Result<(DateTime<Utc>, Option<CronRule>), String> {
        match (args.at.trim(), args.cron.trim()) {
            (at, "") if !at.is_empty() => match parse_time(at, self.zone) {
                Some(due) if due > now => Ok((due, None)),
                Some(due) => Err(format!("{} is in the past. It is now {}.", self.stamp(due), self.stamp(now))),
                None => Err("`at` must be a date that exists and a local time, as in 2027-03-05T07:30.".into()),
            },
            (_, rule) if rule.len() > LONGEST_RULE => Err(format!("`cron` has at most {LONGEST_RULE} characters.")),
            ("", rule) if !rule.is_empty() => {
                let repeat = CronRule::new(rule)?;
                let due = repeat.after(now, self.zone).next().ok_or("That `cron` never comes: no date fits it.")?;
                if args.run && repeat.comes_within(TASK_GAP, now) {
                    return Err(format!("A task can run at most every {} minutes.", TASK_GAP.num_minutes()));
                }
                Ok((due, Some(repeat)))
            }
            _ => Err("Give either `at` or `cron`.".into()),
        }
    }

    async fn list(&self, caller: &Caller, containing: &str) -> Said {
        let mut jobs = self.store.coming(caller.place.scope.member(), None, 0, usize::MAX).await?.jobs;
        let wanted = MatchKey::of(containing).0;
        if !wanted.is_empty() {
            jobs.retain(|job| MatchKey::of(&job.notice.text).0.contains(&wanted));
        }
        let mut lines: Vec<_> = jobs.iter().take(MOST_LISTED).map(|job| self.describe(job, LISTED_WIDTH)).collect();
        match jobs.len() {
            0 if wanted.is_empty() => lines.push("Nothing is scheduled.".into()),
            0 => lines.push("Nothing scheduled contains that `text`.".into()),
            1..=MOST_LISTED => {}
            all => lines.push(format!("{} more come later. Give `text` to search them.", all - MOST_LISTED)),
        }
        Ok(lines.join("\n"))
    }

    async fn cancel(&self, caller: &Caller, id: &Value) -> Said {
        let id = match &strings(id)[..] {
            [id] => id.trim_start_matches('#').parse().ok(),
            _ => None,
        };
        let id = id.ok_or_else(|| ToolError::new("Give one `id`, as `list` shows it."))?;
        let job = self.seen_job(id, caller.place.scope).await?;
        let job = job.ok_or_else(|| ToolError(format!("There is no #{id} here. `list` shows the ids.")))?;
        self.store.cancel_job(id).await?;
        Ok(format!("Cancelled {}", self.describe(&job, LISTED_WIDTH)))
    }

    fn describe(&self, job: &Job, width: usize) -> String {
        let notice = &job.notice;
        let kind = if job.task.is_some() { "task" } else { "reminder" };
        let rule = job.repeat.as_ref().map(|repeat| format!("cron {}, ", repeat.0)).unwrap_or_default();
        let when = if job.paused { "paused (resume it in /reminders)".into() } else { self.stamp(job.due) };
        let person = notice.person.map_or_else(|| "everyone".into(), |id| self.members.named(id).name);
        let place = match notice.address {
            Address::Channel(channel) if notice.audience.and(notice.person).is_none() => format!("in <#{channel}>"),
            _ => "by DM".into(),
        };
        let whose = match notice.audience {
            None => "the family's",
            Some(_) if notice.audience == notice.audience_once_posted() => "private",
            Some(_) => "private until it is posted",
        };
        let text = one_line(&preview(&notice.text, width));
        format!("{kind} #{} ({whose}): {rule}{when}, for {person} {place}: {text}", job.id)
    }

    fn stamp(&self, time: DateTime<Utc>) -> String {
        let form = if time.second() == 0 { "%A %Y-%m-%d %H:%M" } else { "%A %Y-%m-%d %H:%M:%S" };
        self.local(time).format(form).to_string()
    }
}

/// Models give one value for a list, and a number for a string or the other way round.
fn strings(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(values) => values.iter().flat_map(strings).collect(),
        Value::String(text) => vec![text.clone()],
        other => vec![other.to_string()],
    }
}
