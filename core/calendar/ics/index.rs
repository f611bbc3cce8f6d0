//! The stretches of time under which a series is indexed, so that a view reads only what is near it.

use chrono::{DateTime, NaiveDateTime, TimeDelta, Utc};

use super::rule::Rule;
use super::series::{EventOccurrence, Series};
use super::zone::{Moment, Zone};
use crate::calendar::when::{TimeRange, all_time};

/// Dates and floating times follow the household's zone, which may be set to another later.
const ZONE_MARGIN: TimeDelta = TimeDelta::hours(14);
/// An event with more occurrences than this is indexed as one long span.
const MOST_INDEXED: usize = 400;

impl Series {
    /// Spans that cover every occurrence, and little else in the years around `now`.
    pub fn index(&self, now: DateTime<Utc>) -> Vec<TimeRange> {
        let endless = self.rules.iter().any(|rule| !rule.is_counted() && self.until(rule).is_none());
        let near = if endless { now - TimeDelta::days(400)..now + TimeDelta::days(3660) } else { all_time() };
        let dense = self.rules.iter().any(|rule| rule.is_frequent() && !rule.is_counted());
        let listed = if dense { None } else { self.occurrences(&near, MOST_INDEXED).ok() };
        let whole = self.extent();
        let spans = match listed {
            None => vec![whole],
            Some(listed) => {
                let beyond = [whole.start..near.start, near.end..whole.end];
                let beyond = beyond.into_iter().filter(|span| endless && !span.is_empty());
                listed.iter().map(EventOccurrence::span).chain(beyond).collect()
            }
        };
        spans.into_iter().map(|span| span.start - ZONE_MARGIN..span.end + ZONE_MARGIN).collect()
    }

    /// From the first occurrence to the last, or more.
    fn extent(&self) -> TimeRange {
        let stated = self.parts().map(|part| &part.start).chain(self.added.iter().map(|(start, _)| start));
        let ends = self
            .rules
            .iter()
            .map(|rule| self.until(rule).map_or(all_time().end, |until| until.and_utc() + TimeDelta::days(2)));
        let times: Vec<_> = stated.map(Moment::instant).chain(ends).collect();
        let (first, last) = times.iter().min().zip(times.iter().max()).map_or_else(Default::default, |(a, b)| (*a, *b));
        first - self.farthest_shift()..last + self.longest() + self.farthest_shift()
    }

    fn until(&self, rule: &Rule) -> Option<NaiveDateTime> {
        Zone::Named(self.zone).last_start(rule, false)
    }
}
