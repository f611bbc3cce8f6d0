//! When an event happens: its repeats, less what is skipped, with what is moved.

use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use calcard::icalendar::ICalendarFrequency as Frequency;
use chrono::{DateTime, NaiveDate, NaiveDateTime, TimeDelta, Utc};
use chrono_tz::Tz;

use super::details::Details;
use super::rule::{Rule, TooMany};
use super::zone::Moment;
use crate::base::{CLOCK_CHANGE, instant};
use crate::calendar::lunar::LunarDate;
use crate::calendar::when::{TimeRange, When};

pub struct Series {
    pub(super) zone: Tz,
    /// Missing where someone was invited to single occurrences only.
    pub(super) master: Option<Part>,
    pub(super) overrides: Vec<Part>,
    pub(super) added: Vec<(Moment, Option<TimeDelta>)>,
    pub(super) skipped: Vec<Moment>,
    pub(super) rules: Vec<Rule>,
    /// What the added dates were computed from.
    pub lunar: Option<(LunarDate, Rule)>,
    /// What its lines say of that, whether or not it still holds.
    pub(super) stated_lunar: Option<(LunarDate, Rule)>,
    /// From the start of each occurrence, and so mostly negative.
    pub alarms: Vec<TimeDelta>,
}

/// One VEVENT.
pub(super) struct Part {
    pub index: usize,
    pub start: Moment,
    pub length: TimeDelta,
    pub details: Arc<Details>,
    pub cancelled: bool,
    pub replaces: Option<Moment>,
    /// It changes every later occurrence too.
    pub onward: bool,
    pub inconsistency: Option<Inconsistency>,
}

/// How an event contradicts itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Inconsistency {
    #[error("it ends before it starts, so only its start was used")]
    Backwards,
    #[error("one of its start and end is a day and the other a time, so the start decided which it is")]
    Mixed,
    #[error("it changes an occurrence that its repeat doesn't have, which shows as an extra one")]
    Stray,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EventOccurrence {
    pub start: DateTime<Tz>,
    pub end: DateTime<Tz>,
    pub all_day: bool,
    pub details: Arc<Details>,
    /// In a repeating event, where it was before any move.
    pub slot: Option<When>,
    pub(super) part: usize,
}

impl EventOccurrence {
    pub fn when(&self) -> When {
        When::new(self.start.naive_local(), self.all_day)
    }

    /// Its end, or the last day of an all-day event.
    pub fn until(&self) -> When {
        When::new(self.end.naive_local(), self.all_day) + TimeDelta::days(-i64::from(self.all_day))
    }

    /// The days that it touches. One that ends at midnight doesn't touch the day that begins then.
    pub fn days(&self) -> RangeInclusive<NaiveDate> {
        let first = self.start.date_naive();
        first..=(self.end - TimeDelta::seconds(1)).date_naive().max(first)
    }

    pub fn span(&self) -> TimeRange {
        self.start.to_utc()..self.end.to_utc()
    }

    /// Whether nobody could be at both, were they at the same time: both have times, and may be for one person.
    pub fn competes_with(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.details.who, &other.details.who);
        let share_someone = || ours.iter().any(|person| theirs.iter().any(|other| other.name == person.name));
        !self.all_day && !other.all_day && (ours.is_empty() || theirs.is_empty() || share_someone())
    }

    /// One of no length counts at its start.
    pub fn overlaps(&self, span: &TimeRange) -> bool {
        self.start < span.end && (self.end > span.start || self.start >= span.start)
    }
}

impl Series {
    /// Its first occurrence decides.
    pub fn is_all_day(&self) -> bool {
        self.first().is_some_and(|first| first.all_day)
    }

    pub const FARTHEST_ALARM: TimeDelta = TimeDelta::days(366);

    pub(super) fn empty(zone: Tz) -> Self {
        let (overrides, added, skipped, rules, alarms) = Default::default();
        Self { zone, master: None, overrides, added, skipped, rules, lunar: None, stated_lunar: None, alarms }
    }

    pub fn repeats(&self) -> bool {
        !(self.rules.is_empty() && self.added.is_empty() && self.overrides.is_empty())
    }

    /// The rule that a member gave it, lunar or not.
    pub fn rule(&self) -> Option<&Rule> {
        self.lunar.as_ref().map(|(_, rule)| rule).or(self.rules.first())
    }

    /// The event as its master states it, before any exception.
    pub fn first(&self) -> Option<EventOccurrence> {
        let part = self.master.as_ref().or(self.overrides.first())?;
        Some(self.occurrence(part, &part.start, part.length, None))
    }

    /// Its occurrences are listed one by one, with no rule behind them.
    pub fn is_listed(&self) -> bool {
        self.master.is_none() || (self.lunar.is_none() && !self.added.is_empty())
    }

    /// Whether a day is enough to name an occurrence.
    pub fn is_named_by_day(&self) -> bool {
        self.overrides.is_empty()
            && self.rule().is_some_and(|rule| {
                let parts = rule.parts();
                let is_sub_daily = matches!(parts.freq, Frequency::Hourly | Frequency::Minutely | Frequency::Secondly);
                !is_sub_daily && [&parts.byhour, &parts.byminute, &parts.bysecond].iter().all(|times| times.len() <= 1)
            })
    }

    /// It repeats by the clock of another zone.
    pub fn is_foreign(&self) -> bool {
        let differs = |master: &Part| self.when(&master.start).local() != master.start.local;
        !self.rules.is_empty() && self.master.as_ref().is_some_and(differs)
    }

    /// Those that overlap `span`, in order.
    ///
    /// # Errors
    /// There are more than `most`.
    pub fn occurrences(&self, span: &TimeRange, most: usize) -> Result<Vec<EventOccurrence>, TooMany> {
        let skipped: HashSet<_> = self.skipped.iter().map(|moment| self.slot(moment)).collect();
        let moved: Vec<_> = self.overrides.iter().filter_map(|part| Some((part, part.replaces.as_ref()?))).collect();
        let taken: HashSet<_> = moved.iter().map(|(_, original)| self.slot(original)).chain(skipped.clone()).collect();
        let mut found = Vec::new();
        for (part, original) in moved.iter().filter(|(part, _)| !part.cancelled) {
            let slot = self.slot(original);
            if !skipped.contains(&slot) {
                found.push(self.occurrence(part, &part.start, part.length, Some(slot)));
            }
        }
        if let Some(master) = &self.master {
            let onward: Vec<_> = moved.iter().filter(|(part, _)| part.onward).collect();
            for (local, length) in self.starts(master, span, most + taken.len())? {
                let start = master.start.at(local);
                let slot = self.slot(&start);
                let earlier = onward.iter().filter(|(_, from)| from.instant() < start.instant());
                let (part, start) = match earlier.max_by_key(|(_, from)| from.instant()) {
                    Some((part, _)) => (*part, start.at(local + part.shift())),
                    None => (master, start),
                };
                if !(part.cancelled || taken.contains(&slot) || taken.contains(&When::Day(local.date()))) {
                    let slot = self.repeats().then_some(slot);
                    found.push(self.occurrence(part, &start, length.unwrap_or(part.length), slot));
                }
            }
        }
        found.retain(|occurrence| occurrence.overlaps(span));
        found.sort_by_key(|occurrence| occurrence.start);
        if found.len() > most { Err(TooMany) } else { Ok(found) }
    }

    /// The occurrence that was at `slot` before any move. A day alone finds the only one of that day.
    pub fn find(&self, slot: When) -> Option<EventOccurrence> {
        let around = |start: DateTime<Utc>| start - TimeDelta::days(1)..start + TimeDelta::days(2);
        let moved = self
            .overrides
            .iter()
            .filter(|part| part.replaces.as_ref().is_some_and(|original| self.slot(original).day() == slot.day()));
        let places = moved.map(|part| part.start.instant()).chain([instant(self.zone, slot.local())]);
        let near: Vec<_> = places.flat_map(|at| self.occurrences(&around(at), 5000).unwrap_or_default()).collect();
        if let Some(exact) = near.iter().find(|occurrence| occurrence.slot == Some(slot)) {
            return Some(exact.clone());
        }
        let mut that_day = near.into_iter().filter(|occurrence| slot == When::Day(occurrence.when().day()));
        that_day.next().filter(|first| that_day.all(|other| other == *first))
    }

    /// The master's starts that may touch `span`, on its own clock, each with any length of its own.
    pub(super) fn starts(&self, master: &Part, span: &TimeRange, most: usize) -> Result<Starts, TooMany> {
        let Moment { local: first, zone, date_only } = &master.start;
        let margin = self.farthest_shift() + CLOCK_CHANGE;
        let wanted = zone.local(span.start) - self.longest() - margin..=zone.local(span.end) + margin;
        // Some that are found in the margins will be dropped.
        let most = most + 500;
        let mut starts = Starts::new();
        for rule in &self.rules {
            let until = zone.last_start(rule, *date_only);
            let found = rule.starts(*first, until, wanted.clone(), most)?;
            if found.len() == most {
                return Err(TooMany);
            }
            // DTSTART counts even if the rule passes over it, unless the series ends before it.
            let first = until.is_none_or(|until| until >= *first).then_some(*first);
            starts.extend(found.into_iter().chain(first).map(|start| (start, None)));
        }
        if self.rules.is_empty() {
            starts.insert(*first, None);
        }
        for (added, length) in &self.added {
            let by_day = *date_only || added.date_only;
            let local = if by_day { added.day().and_time(first.time()) } else { zone.local(added.instant()) };
            if length.is_some() || wanted.contains(&local) {
                starts.insert(local, *length);
            }
        }
        Ok(starts)
    }

    pub(super) fn occurrence(
        &self,
        part: &Part,
        start: &Moment,
        length: TimeDelta,
        slot: Option<When>,
    ) -> EventOccurrence {
        let all_day = start.date_only;
        let end = if all_day { instant(self.zone, start.local + length) } else { start.instant() + length };
        let (start, end) = (start.instant().with_timezone(&self.zone), end.with_timezone(&self.zone));
        EventOccurrence { start, end, all_day, details: part.details.clone(), slot, part: part.index }
    }

    /// What names an occurrence, whichever way a file writes its time.
    pub(super) fn slot(&self, moment: &Moment) -> When {
        let all_day = self.master.as_ref().is_some_and(|master| master.start.date_only);
        if all_day { When::Day(moment.day()) } else { self.when(moment) }
    }

    fn when(&self, moment: &Moment) -> When {
        When::new(moment.instant().with_timezone(&self.zone).naive_local(), moment.date_only)
    }

    pub(super) fn parts(&self) -> impl Iterator<Item = &Part> {
        self.master.iter().chain(&self.overrides)
    }

    pub(super) fn longest(&self) -> TimeDelta {
        let own = self.added.iter().filter_map(|(_, length)| *length);
        self.parts().map(|part| part.length).chain(own).max().unwrap_or_default()
    }

    pub(super) fn farthest_shift(&self) -> TimeDelta {
        self.overrides.iter().filter(|part| part.onward).map(|part| part.shift().abs()).max().unwrap_or_default()
    }
}

type Starts = BTreeMap<NaiveDateTime, Option<TimeDelta>>;

impl Part {
    fn shift(&self) -> TimeDelta {
        self.replaces
            .as_ref()
            .map_or_else(TimeDelta::zero, |original| self.start.local - self.start.zone.local(original.instant()))
    }
}
