//! A day or a time on the household's wall clock.

use std::fmt;
use std::ops::{Add, Range};
use std::str::FromStr;

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, TimeDelta, Timelike, Utc};
use chrono_tz::Tz;

use crate::base::instant;

/// A stretch of time, without its end.
pub type TimeRange = Range<DateTime<Utc>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum When {
    Day(NaiveDate),
    Time(NaiveDateTime),
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a real day like 2027-03-05 or a local time like 2027-03-05T07:30")]
pub struct BadWhen(pub String);

impl When {
    pub fn new(local: NaiveDateTime, all_day: bool) -> Self {
        if all_day { Self::Day(local.date()) } else { Self::Time(local) }
    }

    /// Also a time with an offset, as it is in `zone`.
    pub fn read(text: &str, zone: Tz) -> Result<Self, BadWhen> {
        let local = parse_time(text, zone).map(|time| Self::Time(time.with_timezone(&zone).naive_local()));
        text.parse().or_else(|bad| local.and_then(Self::writable).ok_or(bad))
    }

    /// iCalendar has years of four digits, and no fractions of a second.
    fn writable(self) -> Option<Self> {
        let local = self.local().with_nanosecond(0)?;
        (1000..=9999).contains(&local.year()).then(|| Self::new(local, self.is_day()))
    }

    pub fn local(self) -> NaiveDateTime {
        match self {
            Self::Day(day) => day.into(),
            Self::Time(local) => local,
        }
    }

    pub fn day(self) -> NaiveDate {
        self.local().date()
    }

    pub fn is_day(self) -> bool {
        matches!(self, Self::Day(_))
    }

    /// The same time of day on another day.
    pub fn on(self, day: NaiveDate) -> Self {
        Self::new(day.and_time(self.local().time()), self.is_day())
    }
}

impl Add<TimeDelta> for When {
    type Output = Self;

    fn add(self, delta: TimeDelta) -> Self {
        Self::new(self.local() + delta, self.is_day())
    }
}

impl FromStr for When {
    type Err = BadWhen;

    fn from_str(text: &str) -> Result<Self, BadWhen> {
        let parsed = match text.trim().split_once(['T', ' ']) {
            None => text.trim().parse().ok().map(Self::Day),
            Some((day, time)) => {
                day.parse().ok().zip(time.parse().ok()).map(|(day, time)| Self::Time(NaiveDateTime::new(day, time)))
            }
        };
        parsed.and_then(Self::writable).ok_or_else(|| BadWhen(text.into()))
    }
}

impl fmt::Display for When {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Day(day) => day.fmt(f),
            Self::Time(local) if local.second() == 0 => local.format("%Y-%m-%dT%H:%M").fmt(f),
            Self::Time(local) => local.format("%Y-%m-%dT%H:%M:%S").fmt(f),
        }
    }
}

/// Reads `2027-03-05T07:30`, with seconds or an offset if it has them.
pub fn parse_time(text: &str, zone: Tz) -> Option<DateTime<Utc>> {
    let text = text.trim().replacen(' ', "T", 1);
    ["%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S%.f"].into_iter().filter(|_| !text.starts_with(['+', '-'])).find_map(|form| {
        let local = NaiveDateTime::parse_from_str(&text, form).map(|local| instant(zone, local));
        local.or_else(|_| DateTime::parse_from_str(&text, &format!("{form}%#z")).map(|time| time.to_utc())).ok()
    })
}

pub fn span_of(zone: Tz, days: &Range<NaiveDate>) -> TimeRange {
    instant(zone, days.start.into())..instant(zone, days.end.into())
}

/// Every time that iCalendar can write.
pub fn all_time() -> TimeRange {
    DateTime::UNIX_EPOCH - TimeDelta::days(719_162)..DateTime::UNIX_EPOCH + TimeDelta::days(2_932_896)
}
