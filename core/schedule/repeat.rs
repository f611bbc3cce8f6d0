//! When a job repeats. The calendar's rules pick the days; times of day, an end and holidays are laid over them.

use std::collections::BTreeSet;
use std::iter::successors;
use std::ops::RangeInclusive;

use calcard::icalendar::ICalendarFrequency as Frequency;
use chrono::{DateTime, Datelike, Days, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc, Weekday};
use serde::{Deserialize, Serialize};

use super::as_text;
use super::local_time::LocalTime;
use crate::base::CLOCK_CHANGE;
use crate::calendar::Rule;

/// Ever longer stretches to search, in days, so that a frequent rule is never expanded far.
/// The last reaches the rarest day there is: 29 February on a given weekday.
const SEARCHES: [i64; 4] = [2, 40, 800, 11_000];
/// In one search. A rule with more has long been found by a shorter one.
const MOST_STARTS: usize = 100_000;
/// Longer than any run of days off, and so than any move to a working day.
const FARTHEST_MOVE: TimeDelta = TimeDelta::days(21);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Repeat {
    /// A day counts if any of them gives it. None has COUNT or UNTIL.
    pub(super) rules: Vec<StoredRule>,
    /// In order. Unlike BYHOUR and BYMINUTE they can say 8:30 and 19:00.
    /// Empty where the rules give the times too, as "every 8 hours" does.
    pub(super) times: Vec<NaiveTime>,
    /// Nothing comes before it, and INTERVAL counts from it.
    pub(super) start: NaiveDateTime,
    pub(super) until: Option<NaiveDateTime>,
    pub(super) holidays: Option<OnHolidays>,
    /// Single occurrences that are left out.
    pub(super) except: BTreeSet<NaiveDateTime>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct StoredRule(#[serde(with = "as_text")] pub Rule);

/// What becomes of an occurrence on a public holiday.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum OnHolidays {
    Skip,
    /// It moves to the working day before.
    Before,
    After,
}

impl Repeat {
    pub(super) fn new(rules: Vec<Rule>, times: Vec<NaiveTime>, start: NaiveDateTime) -> Self {
        let rules = rules.into_iter().map(StoredRule).collect();
        Self { rules, times, start, until: None, holidays: None, except: BTreeSet::new() }
    }

    /// The occurrences after `from`, in order, for some thirty years.
    pub(super) fn after(&self, from: DateTime<Utc>, time: &LocalTime) -> impl Iterator<Item = DateTime<Utc>> {
        let lead = if self.moves() { FARTHEST_MOVE } else { CLOCK_CHANGE };
        let mut searched_to = from.max(time.instant(self.start) - lead);
        SEARCHES.into_iter().flat_map(move |days| {
            let after = searched_to;
            searched_to += TimeDelta::days(days);
            self.between(after, searched_to, time)
        })
    }

    /// The last occurrence from `since` up to and including `now`.
    pub(super) fn latest(&self, since: DateTime<Utc>, now: DateTime<Utc>, time: &LocalTime) -> Option<DateTime<Utc>> {
        let before_since = since - TimeDelta::nanoseconds(1);
        let last_possible = self.until.map(|until| time.instant(until) + FARTHEST_MOVE);
        let mut searched_to = last_possible.map_or(now, |last| last.min(now));
        SEARCHES.into_iter().find_map(|days| {
            let until = searched_to;
            searched_to = before_since.max(until - TimeDelta::days(days));
            self.between(searched_to, until, time).pop()
        })
    }

    /// The occurrences after `after`, up to and including `until`, in order.
    pub(super) fn between(&self, after: DateTime<Utc>, until: DateTime<Utc>, time: &LocalTime) -> Vec<DateTime<Utc>> {
        if after >= until {
            return Vec::new();
        }
        let wanted = time.local(after) - CLOCK_CHANGE..=time.local(until) + CLOCK_CHANGE;
        let locals = self.locals(wanted, time).into_iter().filter(|local| !self.except.contains(local));
        let found: BTreeSet<_> = locals.map(|local| time.instant(local)).collect();
        found.into_iter().filter(|at| after < *at && *at <= until).collect()
    }

    /// Whether `due` must not come after all, its day having been made a holiday since it was planned.
    /// It is too late to move it to the day before, so then it comes as planned.
    pub(super) fn gives_way_to_holiday(&self, due: DateTime<Utc>, time: &LocalTime) -> bool {
        let day = time.local(due).date();
        matches!(self.holidays, Some(OnHolidays::Skip | OnHolidays::After))
            && (time.holidays)(day..day + Days::new(1)).contains(&day)
    }

    pub(super) fn leave_out(&mut self, occurrence: NaiveDateTime, today: NaiveDate) {
        self.except.retain(|earlier| earlier.date() >= today);
        self.except.insert(occurrence);
    }

    /// With the holidays applied. Some may lie outside `wanted`.
    fn locals(&self, wanted: RangeInclusive<NaiveDateTime>, time: &LocalTime) -> Vec<NaiveDateTime> {
        let Some(on_holidays) = self.holidays else { return self.by_the_rules(wanted) };
        let reach = if self.moves() { FARTHEST_MOVE } else { TimeDelta::zero() };
        let (from, to) = (*wanted.start() - reach, *wanted.end() + reach);
        let holidays = (time.holidays)((from - FARTHEST_MOVE).date()..(to + FARTHEST_MOVE).date());
        let is_working_day = |day: &NaiveDate| !is_weekend(*day) && !holidays.contains(day);
        let leaves_weekends = self.moves() && self.goes_by_date();
        let place = |local: NaiveDateTime| {
            let day = local.date();
            let is_day_off = holidays.contains(&day) || (leaves_weekends && is_weekend(day));
            let day = match on_holidays {
                _ if !is_day_off => Some(day),
                OnHolidays::Skip => None,
                OnHolidays::Before => successors(Some(day), NaiveDate::pred_opt).find(is_working_day),
                OnHolidays::After => day.iter_days().find(is_working_day),
            };
            day.map(|day| day.and_time(local.time()))
        };
        self.by_the_rules(from..=to).into_iter().filter_map(place).collect()
    }

    fn by_the_rules(&self, wanted: RangeInclusive<NaiveDateTime>) -> Vec<NaiveDateTime> {
        let from = self.start.max(*wanted.start());
        let to = self.until.map_or(*wanted.end(), |until| until.min(*wanted.end()));
        let mut locals = Vec::new();
        for StoredRule(rule) in self.rules.iter().filter(|_| from <= to) {
            if self.times.is_empty() {
                locals.extend(rule.starts(self.start, None, from..=to, MOST_STARTS).unwrap_or_default());
                continue;
            }
            let midnights = rule.starts(self.start.date().into(), None, from.date().into()..=to, MOST_STARTS);
            for midnight in midnights.unwrap_or_default() {
                locals.extend(self.times.iter().map(|time| midnight.date().and_time(*time)));
            }
        }
        locals.retain(|local| (from..=to).contains(local));
        locals
    }

    pub(super) fn moves(&self) -> bool {
        matches!(self.holidays, Some(OnHolidays::Before | OnHolidays::After))
    }

    /// "The 25th" falls on a weekend by chance, and so leaves it like a holiday. "Every Saturday" means it.
    fn goes_by_date(&self) -> bool {
        self.rules
            .iter()
            .map(|StoredRule(rule)| rule.parts())
            .all(|parts| matches!(parts.freq, Frequency::Monthly | Frequency::Yearly) && parts.byday.is_empty())
    }
}

fn is_weekend(day: NaiveDate) -> bool {
    matches!(day.weekday(), Weekday::Sat | Weekday::Sun)
}
