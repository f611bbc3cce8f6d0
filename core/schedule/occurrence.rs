//! One time that a reminder or alert came, and what has become of it.

use chrono::{DateTime, Days, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

use super::local_time::LocalTime;
use super::recipients::Recipient;
use crate::base::UserId;

pub(super) const NAGS_FOR: TimeDelta = TimeDelta::days(3);
/// An occurrence that nobody answers drops out of the lists after this long. Its buttons go on working.
pub(super) const LISTED_FOR: TimeDelta = TimeDelta::days(7);
const NIGHT_BEGINS: NaiveTime = NaiveTime::from_hms_opt(22, 0, 0).unwrap();
const NIGHT_ENDS: NaiveTime = NaiveTime::from_hms_opt(7, 0, 0).unwrap();

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Occurrence {
    pub job: i64,
    /// When it was due. With `job`, this names it in buttons.
    pub at: DateTime<Utc>,
    /// As it was posted, since the job may change.
    pub text: String,
    /// Who has a copy. Empty if it was done ahead of its time, and so never posted.
    pub recipients: Vec<Recipient>,
    pub progress: OccurrenceState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OccurrenceState {
    Open,
    /// It has been posted again and again `since` then, and will be at `next`.
    Nagging {
        since: DateTime<Utc>,
        next: DateTime<Utc>,
    },
    /// Still open, but the nagging has stopped.
    Unanswered,
    Snoozed {
        until: DateTime<Utc>,
    },
    Done {
        by: UserId,
        at: DateTime<Utc>,
    },
}

impl OccurrenceState {
    /// For an occurrence that is posted at `now`, and is to be nagged about every `gap` if there is one.
    pub(super) fn posted(gap: Option<TimeDelta>, since: DateTime<Utc>, now: DateTime<Utc>, time: &LocalTime) -> Self {
        let Some(gap) = gap.filter(|_| now < since + NAGS_FOR) else { return Self::Open };
        Self::Nagging { since, next: out_of_the_night((now + gap).min(since + NAGS_FOR), since, time) }
    }

    /// When it is to be posted again.
    pub fn again(self) -> Option<DateTime<Utc>> {
        match self {
            Self::Nagging { next: again, .. } | Self::Snoozed { until: again } => Some(again),
            Self::Open | Self::Unanswered | Self::Done { .. } => None,
        }
    }

    pub fn is_done(self) -> bool {
        matches!(self, Self::Done { .. })
    }
}

impl Occurrence {
    pub(super) fn with(&self, progress: OccurrenceState) -> Self {
        Self { progress, ..self.clone() }
    }
}

/// `nag`, or 07:00 if it falls in a night other than the one in which the occurrence came due.
pub(super) fn out_of_the_night(nag: DateTime<Utc>, came_due: DateTime<Utc>, time: &LocalTime) -> DateTime<Utc> {
    match morning_after(time.local(nag)) {
        Some(morning) if Some(morning) != morning_after(time.local(came_due)) => {
            time.instant(morning.and_time(NIGHT_ENDS))
        }
        _ => nag,
    }
}

/// The day on which the night around `local` ends. `None` in the daytime.
fn morning_after(local: NaiveDateTime) -> Option<NaiveDate> {
    match local.time() {
        time if time < NIGHT_ENDS => Some(local.date()),
        time if time >= NIGHT_BEGINS => Some(local.date() + Days::new(1)),
        _ => None,
    }
}
