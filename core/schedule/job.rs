//! Something that comes due, and when it does whatever the clock does.

use std::collections::BTreeSet;

use chrono::{DateTime, TimeDelta, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::local_time::LocalTime;
use super::recipients::Recipient;
use super::repeat::Repeat;
use crate::base::{Audience, ChannelId, Scope, UserId};

/// A clock that goes back further than this was wrong, and did not merely drift. Vixie cron draws the same line.
const CORRECTION: TimeDelta = TimeDelta::hours(3);
/// The least time between two runs of a task.
pub(super) const TASK_GAP: TimeDelta = TimeDelta::minutes(15);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Job {
    pub id: i64,
    pub setup: Setup,
    pub audience: Audience,
    /// Members outside `audience` who have been sent it, and so can see it. Until then it may be a surprise.
    pub reached: BTreeSet<UserId>,
    pub status: Status,
    /// When it next comes. For one that is over, when it ended.
    pub due: DateTime<Utc>,
    /// The last occurrence that fired, or when it was set.
    pub last: DateTime<Utc>,
    /// How often it has come, which tells whose turn it is.
    pub runs: u32,
    /// A task's failures in a row.
    pub failures: u32,
}

/// What members decide about a job. Firing leaves it alone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    pub kind: JobKind,
    pub creator: UserId,
    /// What is posted, or a task's instructions.
    pub text: String,
    /// What lists show in place of `text`.
    pub title: Option<String>,
    pub repeat: Option<Repeat>,
    /// Never empty.
    pub recipients: Vec<Recipient>,
    /// Each occurrence goes to the next of the recipients, and not to all.
    pub rotate: bool,
    /// An open occurrence is posted again at this interval.
    pub nag_minutes: Option<u32>,
    /// Its text is a child's, an invitation's, or was written after outside content.
    pub outside: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JobKind {
    Reminder,
    /// One alert of an event. It becomes a job when it goes off; until then the calendar keeps it.
    Alert,
    /// Work for the model, in conversations that see what the one that set it saw.
    Task {
        scope: Scope,
        parent: Option<ChannelId>,
    },
    Briefing(BriefingPeriod),
}

/// The days that a briefing covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BriefingPeriod {
    Today,
    Tomorrow,
    Week,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Active,
    /// It keeps failing, or has nobody left to serve.
    Paused,
    /// It has come for the last time. Its occurrences may still be open.
    Finished,
    Cancelled,
}

impl JobKind {
    pub fn is_task(self) -> bool {
        matches!(self, Self::Task { .. })
    }

    /// Whether someone has to mark each occurrence as done.
    pub(super) fn is_answered(self) -> bool {
        matches!(self, Self::Reminder | Self::Alert)
    }
}

impl Setup {
    pub(super) fn nag(&self) -> Option<TimeDelta> {
        self.nag_minutes.map(|minutes| TimeDelta::minutes(minutes.into()))
    }
}

impl Job {
    pub(super) fn new(id: i64, setup: Setup, audience: Audience, due: DateTime<Utc>, now: DateTime<Utc>) -> Self {
        let (reached, status) = (BTreeSet::new(), Status::Active);
        Self { id, setup, audience, reached, status, due, last: now, runs: 0, failures: 0 }
    }

    /// The one occurrence that stands for all that have come by `now`, unless it has fired already.
    pub(super) fn occurrence(&self, now: DateTime<Utc>, time: &LocalTime) -> Option<DateTime<Utc>> {
        let Some(repeat) = &self.setup.repeat else { return Some(self.due) };
        let latest = match repeat.latest(self.due, now, time) {
            Some(latest) => latest,
            None if repeat.gives_way_to_holiday(self.due, time) => return None,
            None => self.due,
        };
        // A Pi that boots in the past plans from there, and then leaps over occurrences that have fired.
        (!(latest..=now).contains(&self.last)).then_some(latest)
    }

    /// When a repeating job is next due, even if the clock has gone back since it fired.
    pub(super) fn next(&self, now: DateTime<Utc>, time: &LocalTime) -> Option<DateTime<Utc>> {
        let repeat = self.setup.repeat.as_ref()?;
        let from = if self.last - now <= CORRECTION { now.max(self.last) } else { now };
        repeat.after(from, time).find(|next| *next != self.last)
    }

    /// Waiting for its next occurrence after `now`, or finished if there is none.
    pub(super) fn planned(self, now: DateTime<Utc>, time: &LocalTime) -> Self {
        match self.next(now, time) {
            Some(due) => Self { due, ..self },
            None => Self { status: Status::Finished, ..self },
        }
    }

    /// Whether no member has changed it since it was `earlier`.
    pub(super) fn is_set_like(&self, earlier: &Self) -> bool {
        let is_cancelled = |job: &Self| job.status == Status::Cancelled;
        let same_time = self.setup.repeat.is_some() || self.due == earlier.due;
        self.setup == earlier.setup && is_cancelled(self) == is_cancelled(earlier) && same_time
    }

    /// Everyone who sees it.
    pub(super) fn audiences(&self) -> impl Iterator<Item = Audience> {
        [self.audience].into_iter().chain(self.reached.iter().copied().map(Audience::Member))
    }
}
