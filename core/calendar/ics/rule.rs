//! A repeat rule (RRULE), on a wall clock. calcard does the counting.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use calcard::common::timezone::Tz;
use calcard::common::{CalendarScale, PartialDateTime};
use calcard::datecalc::rrule::RRule;
use calcard::icalendar::{
    ICalendar, ICalendarComponent, ICalendarComponentType, ICalendarFrequency as Frequency,
    ICalendarProperty as Property, ICalendarRecurrenceRule, ICalendarValue as Value,
};
use chrono::{DateTime, Datelike, NaiveDateTime, TimeDelta, Timelike};

use crate::calendar::when::all_time;

/// How many occurrences before the days asked for are counted through, where they can't be skipped.
const LEAD_IN: usize = 100_000;
/// calcard holds a whole year of a yearly rule in memory.
const MOST_TIMES_A_DAY: usize = 1440;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule(ICalendarRecurrenceRule);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooMany;

impl Rule {
    /// # Errors
    /// What is wrong with it.
    pub fn new(value: Option<&Value>) -> Result<Self, String> {
        let Some(Value::RecurrenceRule(rule)) = value else {
            return Err("it is not an RRULE like FREQ=WEEKLY;BYDAY=TU,TH;UNTIL=20271231".into());
        };
        let times = [&rule.byhour, &rule.byminute, &rule.bysecond].map(|list| list.len().max(1));
        if rule.rscale.as_ref().is_some_and(|scale| *scale != CalendarScale::Gregorian) {
            return Err("RSCALE is not supported".into());
        } else if rule.interval == Some(0) {
            return Err("INTERVAL must be at least 1".into());
        } else if rule.freq == Frequency::Secondly && !Self((**rule).clone()).is_plain() {
            return Err("a rule of seconds can have no BY part".into());
        } else if times.into_iter().fold(1, usize::saturating_mul) > MOST_TIMES_A_DAY {
            return Err("it names too many times a day".into());
        } else if rule.until.as_ref().is_some_and(|until| until.to_date_time().is_none()) {
            return Err("UNTIL is not a real day".into());
        }
        let endless = RRule::from_floating_ical(&ICalendarRecurrenceRule { until: None, ..(**rule).clone() });
        let checked = endless.map(|endless| endless.validate(DateTime::UNIX_EPOCH.with_timezone(&Tz::Floating)));
        checked.transpose().map_err(|error| error.to_string())?;
        Ok(Self((**rule).clone()))
    }

    pub fn is_counted(&self) -> bool {
        self.0.count.is_some()
    }

    /// Weekly or more often.
    pub fn is_frequent(&self) -> bool {
        self.period().is_some()
    }

    /// The years between occurrences, if it says nothing else about when they fall.
    pub fn plain_years(&self) -> Option<usize> {
        (self.0.freq == Frequency::Yearly && self.is_plain()).then(|| self.interval().into())
    }

    pub fn count(&self) -> usize {
        self.0.count.map_or(usize::MAX, |count| count as usize)
    }

    pub fn parts(&self) -> &ICalendarRecurrenceRule {
        &self.0
    }

    pub(super) fn with_until(&self, until: Option<PartialDateTime>) -> Self {
        Self(ICalendarRecurrenceRule { until, ..self.0.clone() })
    }

    /// At most `most` of the starts within `wanted`, of a series that begins at `first`.
    ///
    /// # Errors
    /// Too many come before `wanted` to count through.
    pub fn starts(
        &self,
        first: NaiveDateTime,
        until: Option<NaiveDateTime>,
        wanted: RangeInclusive<NaiveDateTime>,
        most: usize,
    ) -> Result<Vec<NaiveDateTime>, TooMany> {
        if self.0.freq == Frequency::Minutely && !self.is_plain() {
            return self.starts_by_the_hour(first, until, wanted, most);
        }
        let last = until.unwrap_or(NaiveDateTime::MAX).min(*wanted.end()).min(all_time().end.naive_utc());
        let (from, count) = self.skip_ahead(first, *wanted.start());
        if from > last || count == Some(0) {
            return Ok(Vec::new());
        }
        // In floating time, since calcard's own handling of zones and exceptions differs from what phones do.
        let mut event = ICalendarComponent::new(ICalendarComponentType::VEvent);
        event.add_property(Property::Dtstart, stamp(from));
        event.add_property(
            Property::Rrule,
            ICalendarRecurrenceRule { until: Some(stamp(last)), count, ..self.0.clone() },
        );
        let budget = if from < *wanted.start() { most + LEAD_IN } else { most };
        let counted = ICalendar { components: vec![event] }.expand_dates(Tz::Floating, budget).events;
        let starts = counted.iter().map(|event| event.start.naive_local());
        let starts: Vec<_> = starts.filter(|start| wanted.contains(start)).take(most).collect();
        if counted.len() == budget && starts.len() < most { Err(TooMany) } else { Ok(starts) }
    }

    /// calcard loses count in the hours and days that a rule of minutes passes over. It counts a rule of hours right,
    /// so each minute of the hour gets one: "every 90 minutes" is "every 3 hours" from 9:00 and from 10:30.
    fn starts_by_the_hour(
        &self,
        first: NaiveDateTime,
        until: Option<NaiveDateTime>,
        wanted: RangeInclusive<NaiveDateTime>,
        most: usize,
    ) -> Result<Vec<NaiveDateTime>, TooMany> {
        let interval = i64::from(self.interval());
        let steps_to_same_minute = (1..60).find(|steps| steps * interval % 60 == 0).unwrap_or(60);
        let hourly = Self(ICalendarRecurrenceRule {
            freq: Frequency::Hourly,
            interval: (steps_to_same_minute * interval / 60).try_into().ok(),
            count: None,
            byminute: Vec::new(),
            ..self.0.clone()
        });
        let mut firsts: Vec<_> =
            (0..steps_to_same_minute).map(|steps| first + TimeDelta::minutes(steps * interval)).collect();
        firsts.retain(|first| self.0.byminute.is_empty() || self.0.byminute.contains(&(first.minute() as u8)));

        let (from, most_of_each) = if self.is_counted() { (first, self.count()) } else { (*wanted.start(), most) };
        if self.is_counted() && self.count().saturating_mul(firsts.len()) > LEAD_IN {
            return Err(TooMany);
        }
        let mut starts = Vec::new();
        for first in firsts {
            starts.extend(hourly.starts(first, until, from..=*wanted.end(), most_of_each)?);
        }
        starts.sort();
        starts.truncate(self.count());
        Ok(starts.into_iter().filter(|start| wanted.contains(start)).take(most).collect())
    }

    /// A start and COUNT that give the same occurrences from `to` on, so that an old series costs no more than a new one.
    fn skip_ahead(&self, first: NaiveDateTime, to: NaiveDateTime) -> (NaiveDateTime, Option<u32>) {
        let interval = i32::from(self.interval());
        match (self.period(), self.0.count) {
            (Some(period), count) if count.is_none() || self.is_plain() => {
                let step = period.num_seconds() * i64::from(interval);
                let steps = ((to - first).num_seconds() / step - 1).max(0);
                let left = count.map(|count| count.saturating_sub(steps.try_into().unwrap_or(u32::MAX)));
                (first + TimeDelta::seconds(steps * step), left)
            }
            (None, None) => {
                let years = (to.year() - first.year() - 1).max(0) / interval * interval;
                (first.with_year(first.year() + years).unwrap_or(first), None)
            }
            (_, count) => (first, count),
        }
    }

    fn interval(&self) -> u16 {
        self.0.interval.unwrap_or(1)
    }

    fn period(&self) -> Option<TimeDelta> {
        match self.0.freq {
            Frequency::Yearly | Frequency::Monthly => None,
            Frequency::Weekly => Some(TimeDelta::weeks(1)),
            Frequency::Daily => Some(TimeDelta::days(1)),
            Frequency::Hourly => Some(TimeDelta::hours(1)),
            Frequency::Minutely => Some(TimeDelta::minutes(1)),
            Frequency::Secondly => Some(TimeDelta::seconds(1)),
        }
    }

    /// It has no BY part.
    fn is_plain(&self) -> bool {
        let ICalendarRecurrenceRule { freq, count, interval, wkst, .. } = self.0;
        let until = self.0.until.clone();
        self.0 == ICalendarRecurrenceRule { freq, until, count, interval, wkst, ..Default::default() }
    }
}

impl FromStr for Rule {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text: String = text.to_uppercase().split_whitespace().collect();
        let text = text.trim_start_matches("RRULE:");
        // Models write WEEKLY alone, and UNTIL in the form of `start`.
        let compact = |part: &str| if part.starts_with("UNTIL=") { part.replace(['-', ':'], "") } else { part.into() };
        let parts: Vec<String> = text.split(';').map(compact).collect();
        let text = format!("{}{}", if text.contains("FREQ=") { "" } else { "FREQ=" }, parts.join(";"));
        let calendar = ICalendar::parse(format!("BEGIN:VEVENT\nRRULE:{text}\nEND:VEVENT\n")).unwrap_or_default();
        let entry = calendar.components.first().and_then(|event| event.entries.first());
        let rule = Self::new(entry.and_then(|entry| entry.values.first()))?;
        // calcard passes over what it doesn't know, such as COUNT=0, which would leave a rule without its end.
        let written = rule.to_string();
        match text.split(';').find(|part| !written.contains(part.split_inclusive('=').next().unwrap_or_default())) {
            Some(part) => Err(format!("`{part}` can't be part of an RRULE")),
            None if rule.is_counted() && rule.0.until.is_some() => Err("it can have COUNT or UNTIL, not both".into()),
            None => Ok(rule),
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

pub(super) fn stamp(local: NaiveDateTime) -> PartialDateTime {
    PartialDateTime {
        year: local.year().try_into().ok(),
        month: local.month().try_into().ok(),
        day: local.day().try_into().ok(),
        hour: local.hour().try_into().ok(),
        minute: local.minute().try_into().ok(),
        second: local.second().try_into().ok(),
        ..PartialDateTime::default()
    }
}
