//! One line of a list.

use std::fmt;
use std::str::FromStr;

use chrono::{DateTime, Datelike, NaiveDate, NaiveTime, Utc};
use serde::{Deserialize, Serialize};

use crate::base::UserId;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    pub id: i64,
    pub text: String,
    pub added_by: UserId,
    /// Who is to do it.
    pub who: Option<UserId>,
    pub due: Option<Deadline>,
    pub done_at: Option<DateTime<Utc>>,
    pub done_by: Option<UserId>,
}

impl Item {
    pub fn is_open(&self) -> bool {
        self.done_at.is_none()
    }

    pub(super) fn ticked(&self, by: UserId, at: DateTime<Utc>) -> Self {
        Self { done_at: Some(at), done_by: Some(by), ..self.clone() }
    }
}

/// Written `2027-03-05` or `2027-03-05T18:00`, which sorts as it should.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deadline {
    pub day: NaiveDate,
    pub time: Option<NaiveTime>,
}

#[derive(Debug, thiserror::Error)]
#[error("`due` must be a day that exists, as in 2027-03-05, or `none`.")]
pub struct BadDeadline;

impl fmt::Display for Deadline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.day.fmt(f)?;
        self.time.map_or(Ok(()), |time| time.format("T%H:%M").fmt(f))
    }
}

impl FromStr for Deadline {
    type Err = BadDeadline;

    fn from_str(text: &str) -> Result<Self, BadDeadline> {
        let (day, time) =
            text.trim().split_once(['T', ' ']).map_or((text.trim(), None), |(day, time)| (day, Some(time)));
        let day = day.parse().ok().filter(|day: &NaiveDate| (1000..=9999).contains(&day.year())).ok_or(BadDeadline)?;
        let to_the_minute = |time| NaiveTime::parse_and_remainder(time, "%H:%M").map(|(time, _)| time);
        Ok(Self { day, time: time.map(to_the_minute).transpose().map_err(|_| BadDeadline)? })
    }
}
