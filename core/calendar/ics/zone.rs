//! Time zones as iCalendar names or defines them.

use std::sync::Arc;

use calcard::common::PartialDateTime;
use calcard::common::timezone::Tz as Guess;
use calcard::icalendar::{ICalendar, ICalendarComponent, ICalendarProperty as Property, ICalendarValue as Value};
use chrono::{DateTime, NaiveDate, NaiveDateTime, TimeDelta, Timelike, Utc};
use chrono_tz::{Tz, UTC};

use super::properties::{text, value, values};
use super::rule::Rule;
use crate::base::instant;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Zone {
    Named(Tz),
    /// By a VTIMEZONE, as Outlook's "대한민국 표준시" and "Customized Time Zone" are. Never empty.
    Defined(Arc<[Observance]>),
}

/// Standard or daylight time, and when it begins.
#[derive(Debug, PartialEq, Eq)]
pub struct Observance {
    onsets: Vec<NaiveDateTime>,
    rule: Option<Rule>,
    before: TimeDelta,
    offset: TimeDelta,
}

impl Zone {
    /// An IANA name first, then the file's own definition, then what calcard knows of Windows names.
    pub fn find(id: &str, calendar: &ICalendar) -> Option<Self> {
        let defined = || {
            let zone = calendar.timezones().find(|zone| text(zone, &Property::Tzid) == Some(id))?;
            let parts = zone.component_ids.iter().filter_map(|id| calendar.component_by_id(*id));
            let observances: Arc<[_]> = parts.map(Observance::read).collect::<Option<_>>()?;
            (!observances.is_empty()).then_some(Self::Defined(observances))
        };
        // Thunderbird and Evolution put a path before the name.
        let in_path = || id.match_indices('/').find_map(|(at, _)| id[at + 1..].parse().ok()).map(Self::Named);
        id.parse().ok().map(Self::Named).or_else(defined).or_else(in_path).or_else(|| match id.parse() {
            Ok(Guess::Tz(zone)) => Some(Self::Named(zone)),
            _ => None,
        })
    }

    pub fn instant(&self, local: NaiveDateTime) -> DateTime<Utc> {
        match self {
            Self::Named(zone) => instant(*zone, local),
            Self::Defined(observances) => (local - offset_at(observances, local)).and_utc(),
        }
    }

    /// The last start that the rule's UNTIL allows, on this zone's clock.
    pub fn last_start(&self, rule: &Rule, all_day: bool) -> Option<NaiveDateTime> {
        let until = Moment::new(rule.parts().until.as_ref()?, self.clone())?;
        if all_day || until.date_only { until.day().and_hms_opt(23, 59, 59) } else { Some(self.local(until.instant())) }
    }

    pub fn local(&self, time: DateTime<Utc>) -> NaiveDateTime {
        let utc = time.naive_utc();
        match self {
            Self::Named(zone) => time.with_timezone(zone).naive_local(),
            Self::Defined(observances) => utc + offset_at(observances, utc + offset_at(observances, utc)),
        }
    }
}

fn offset_at(observances: &[Observance], local: NaiveDateTime) -> TimeDelta {
    let begun = observances.iter().filter_map(|observance| Some((observance.last_onset(local)?, observance.offset)));
    let before_all = || observances.iter().min_by_key(|observance| observance.onsets[0]).map(|first| first.before);
    begun.max().map(|(_, offset)| offset).or_else(before_all).unwrap_or_default()
}

impl Observance {
    fn read(component: &ICalendarComponent) -> Option<Self> {
        let offset = |name| {
            let offset = value(component, name)?.as_partial_date_time()?;
            let minutes = i64::from(offset.tz_hour?) * 60 + i64::from(offset.tz_minute.unwrap_or(0));
            Some(TimeDelta::minutes(if offset.tz_minus { -minutes } else { minutes }))
        };
        let local = |value: &Value| Some(value.as_partial_date_time()?.to_date_time()?.date_time);
        let mut onsets = vec![local(value(component, &Property::Dtstart)?)?];
        onsets.extend(values(component, &Property::Rdate).filter_map(|(_, value)| local(value)));
        let rule = value(component, &Property::Rrule).map(|rule| Rule::new(Some(rule))).transpose().ok()?;
        if rule.as_ref().is_some_and(Rule::is_frequent) {
            return None;
        }
        Some(Self { onsets, rule, before: offset(&Property::Tzoffsetfrom)?, offset: offset(&Property::Tzoffsetto)? })
    }

    fn last_onset(&self, local: NaiveDateTime) -> Option<NaiveDateTime> {
        // A time that the change skips keeps the earlier offset.
        let latest = local - (self.offset - self.before).max(TimeDelta::zero());
        let yearly = self.rule.iter().flat_map(|rule| {
            let until = Zone::Named(UTC).last_start(rule, false).map(|until| until + self.before);
            let last = until.map_or(latest, |until| until.min(latest));
            rule.starts(self.onsets[0], None, last - TimeDelta::days(380)..=last, 2).unwrap_or_default()
        });
        self.onsets.iter().copied().chain(yearly).filter(|onset| *onset <= latest).max()
    }
}

/// A date or a time as a file states it.
#[derive(Clone, Debug)]
pub struct Moment {
    pub local: NaiveDateTime,
    pub zone: Zone,
    pub date_only: bool,
}

impl Moment {
    /// In `zone`, unless it states an offset.
    pub fn new(stated: &PartialDateTime, zone: Zone) -> Option<Self> {
        let (time, date_only) = (stated.to_date_time()?, !stated.has_time());
        Some(match time.offset {
            Some(offset) if !date_only => Self { local: time.date_time - offset, zone: Zone::Named(UTC), date_only },
            _ => Self { local: time.date_time, zone, date_only },
        })
    }

    pub fn at(&self, local: NaiveDateTime) -> Self {
        Self { local, ..self.clone() }
    }

    pub fn instant(&self) -> DateTime<Utc> {
        self.zone.instant(self.local)
    }

    /// The day that it means in an all-day event. Outlook writes a day as its midnight in UTC: 15:00 the day before.
    pub fn day(&self) -> NaiveDate {
        let is_midnight_east =
            self.zone == Zone::Named(UTC) && self.local.hour() > 12 && self.local.minute().is_multiple_of(15);
        self.local.date() + TimeDelta::days(is_midnight_east.into())
    }
}
