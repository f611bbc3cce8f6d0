//! A reminder or task, and when it is due whatever the clock does.

use chrono::{DateTime, TimeDelta, Utc};
use chrono_tz::Tz;

use super::CronRule;
use crate::base::{Address, ChannelId, Scope, UserId};

/// A clock that goes back further than this was wrong, and did not merely drift. Vixie cron draws the same line.
const CORRECTION: TimeDelta = TimeDelta::hours(3);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Job {
    /// Given by the store.
    pub id: i64,
    pub notice: Notice,
    /// `None` for a reminder.
    pub task: Option<Task>,
    pub repeat: Option<CronRule>,
    pub due: DateTime<Utc>,
    /// The last occurrence that fired, or when it was set.
    pub last: DateTime<Utc>,
    pub runs: u32,
    pub paused: bool,
}

/// What is said, by whom and to whom.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub text: String,
    pub creator: UserId,
    /// Who is pinged. `None` is everyone.
    pub person: Option<UserId>,
    pub address: Address,
    /// Who sees it beside its creator. `None` is the household.
    pub audience: Option<UserId>,
}

/// What a task's conversations see: the same as the one that set it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Task {
    pub scope: Scope,
    pub parent: Option<ChannelId>,
}

impl Notice {
    pub fn is_seen_by(&self, member: Option<UserId>) -> bool {
        self.audience.is_none() || self.audience == member || Some(self.creator) == member
    }

    /// Until it arrives it may be a surprise. Afterwards those who get it can see it, and so stop it.
    pub(super) fn audience_once_posted(&self) -> Option<UserId> {
        self.audience.and(self.person)
    }
}

impl Job {
    /// The one occurrence that stands for all that have come by `now`, unless it has fired already.
    pub(super) fn occurrence(&self, now: DateTime<Utc>, zone: Tz) -> Option<DateTime<Utc>> {
        let Some(repeat) = &self.repeat else { return Some(self.due) };
        let latest = repeat.latest(now, zone).map_or(self.due, |latest| latest.max(self.due));
        // A Pi that boots in the past plans from there, and then leaps over occurrences that have fired.
        (!(latest..=now).contains(&self.last)).then_some(latest)
    }

    /// When a repeating job is next due, even if the clock has gone back since it fired.
    pub(super) fn next(&self, now: DateTime<Utc>, zone: Tz) -> Option<DateTime<Utc>> {
        let repeat = self.repeat.as_ref()?;
        let from = if self.last - now <= CORRECTION { now.max(self.last) } else { now };
        repeat.after(from, zone).find(|time| *time != self.last)
    }
}
