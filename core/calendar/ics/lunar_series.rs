//! A lunar series in its two forms.
//!
//! u1z keeps the solar days as a list (RDATE), which iPhones ignore and Outlook refuses. Servers and files get a yearly
//! rule instead, each of whose occurrences is moved to that year's day:
//!
//! | Kept | Sent |
//! |---|---|
//! | `DTSTART:20270207` | `DTSTART:20270207`, `RRULE:FREQ=YEARLY;COUNT=2` |
//! | `RDATE:20280127` | `RECURRENCE-ID:20280207`, `DTSTART:20280127` |

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, TimeDelta, Utc};
use chrono_tz::Tz;

use super::component::Component;
use super::draft::{Draft, REPEATS, dated, mark_lunar, occurrence_of, set_times};
use super::file::define_zones;
use super::properties::{LUNAR_DATE, LUNAR_SENT};
use super::rule::Rule;
use super::series::{EventOccurrence, Part, Series};
use crate::calendar::lunar::{LunarDate, YEARS};
use crate::calendar::when::When;

/// The solar days of the series, from its first. `None` unless the rule is a plain yearly one.
pub fn lunar_days(date: LunarDate, rule: &Rule, zone: Tz) -> Option<Vec<NaiveDate>> {
    let years = (date.year..=*YEARS.end()).step_by(rule.plain_years()?).take(rule.count());
    let mut days = years.filter_map(|year| date.anniversary(year));
    let allowed = |day: &NaiveDate| rule.last_start(zone, When::Day(*day)).is_none_or(|last| *day <= last.date());
    Some(days.next().into_iter().chain(days.take_while(allowed)).collect())
}

/// The form that phones read. `None` if `ics` is no lunar series.
pub fn lunar_to_send(ics: &str, zone: Tz, now: DateTime<Utc>) -> Option<String> {
    let series = Series::read(Some(ics).filter(|ics| ics.contains(LUNAR_DATE))?, zone).ok()?;
    let ((date, rule), first) = (series.lunar.as_ref()?, series.first()?);
    let years = years(*date, rule, zone)?;
    let listed: BTreeSet<_> = series.added.iter().map(|(start, _)| series.slot(start).day()).collect();
    // Someone has put in days of their own, which only the list can hold.
    if first.when().day() != years.first()?.lunar
        || !listed.iter().all(|day| years.iter().any(|year| year.lunar == *day))
    {
        return None;
    }
    let mut parts = Parts::of(ics, &series)?;
    let pattern = occurrence_of(&parts.master);
    parts.begin(&first, years[0].yearly);
    mark_lunar(&mut parts.master, *date, rule);
    parts.master.set(format!("RRULE:{}", yearly_rule(rule, years.len())?));
    for (index, Year { lunar, yearly }) in years.into_iter().enumerate() {
        let slot = first.when().on(yearly);
        if parts.skipped.contains(&lunar) || (index > 0 && !listed.contains(&lunar)) {
            parts.master.lines.push(dated("EXDATE", slot, zone));
        } else if let Some((changed, _)) = parts.changed.remove(&lunar) {
            parts.put(changed, slot);
        } else if lunar != yearly {
            let mut moved = pattern.clone();
            move_to(&mut moved, &first, lunar, zone);
            parts.put(moved, slot);
        }
    }
    Some(parts.finish(now))
}

/// The form that u1z keeps. `known` is its last copy, since a server may drop the lines that name the lunar date.
/// `None` if `ics` needs no change, or a phone has given it another first day or rule and so made it solar.
pub fn lunar_to_keep(ics: &str, known: Option<&str>, zone: Tz, now: DateTime<Utc>) -> Option<String> {
    let known = known.filter(|known| known.contains(LUNAR_DATE)).and_then(|known| Series::read(known, zone).ok());
    let series = Series::read(Some(ics).filter(|ics| known.is_some() || ics.contains(LUNAR_DATE))?, zone).ok()?;
    let (date, mut rule) = series.stated_lunar.clone().or_else(|| known.as_ref()?.lunar.clone())?;
    let (first, mut years) = (series.first()?, years(date, &rule, zone)?);
    let mut parts = Parts::of(ics, &series)?;
    let [sent_rule] = &series.rules[..] else {
        let lost_its_marks = series.rules.is_empty() && series.lunar.is_none() && !series.added.is_empty();
        let is_unmoved = first.when().day() == years.first()?.lunar;
        let mut draft = Draft::open(ics, zone).ok().filter(|_| lost_its_marks && is_unmoved)?;
        mark_lunar(draft.master()?, date, &rule);
        return Some(draft.calendar.to_string());
    };
    let (start, until) = (first.when().local(), sent_rule.last_start(zone, first.when()));
    let starts = sent_rule.starts(start, until, start..=NaiveDateTime::MAX, years.len()).ok()?;
    if starts.len() < 2 || starts.iter().zip(&years).any(|(start, year)| start.date() != year.yearly) {
        return None;
    } else if starts.len() < years.len() {
        // A phone has ended it sooner.
        years.truncate(starts.len());
        rule = yearly_rule(&rule, years.len())?;
    }

    parts.begin(&first, years[0].lunar);
    mark_lunar(&mut parts.master, date, &rule);
    let former = known.and_then(|known| known.first());
    let mut phones_are_right = true;
    for (index, Year { lunar, yearly }) in years.into_iter().enumerate() {
        let slot = first.when().on(lunar);
        parts.master.lines.extend((index > 0).then(|| dated("RDATE", slot, zone)));
        match parts.changed.remove(&yearly) {
            _ if parts.skipped.contains(&yearly) => parts.master.lines.push(dated("EXDATE", slot, zone)),
            Some((_, part)) if part.cancelled => parts.master.lines.push(dated("EXDATE", slot, zone)),
            Some((_, part)) if is_like(&series, part, &first, lunar) => {}
            // A phone has changed the series and left its moved occurrences as they were.
            Some((_, part)) if former.as_ref().is_some_and(|former| is_like(&series, part, former, lunar)) => {
                phones_are_right = false
            }
            Some((changed, _)) => parts.put(changed, slot),
            None => phones_are_right &= lunar == yearly,
        }
    }
    parts.master.lines.extend(phones_are_right.then(|| format!("{LUNAR_SENT}:TRUE")));
    Some(parts.finish(now))
}

/// One occurrence: its true day, and the day on which a yearly rule has it.
#[derive(Clone, Copy)]
struct Year {
    lunar: NaiveDate,
    yearly: NaiveDate,
}

fn years(date: LunarDate, rule: &Rule, zone: Tz) -> Option<Vec<Year>> {
    let days = lunar_days(date, rule, zone)?;
    let first = *days.first()?;
    // A yearly rule from 29 February would pass over three years in four.
    let anchor = if (first.month(), first.day()) == (2, 29) { first.pred_opt()? } else { first };
    let solar_years = (first.year()..).step_by(rule.plain_years()?);
    days.into_iter()
        .zip(solar_years)
        .map(|(lunar, year)| Some(Year { lunar, yearly: anchor.with_year(year)? }))
        .collect()
}

fn yearly_rule(like: &Rule, count: usize) -> Option<Rule> {
    let interval = like.plain_years().filter(|years| *years > 1).map(|years| format!(";INTERVAL={years}"));
    format!("FREQ=YEARLY{};COUNT={count}", interval.unwrap_or_default()).parse().ok()
}

/// Whether `part` is just `pattern` on `day`.
fn is_like(series: &Series, part: &Part, pattern: &EventOccurrence, day: NaiveDate) -> bool {
    let own = series.occurrence(part, &part.start, part.length, None);
    own.when() == pattern.when().on(day)
        && length(&own) == length(pattern)
        && own.details.texts() == pattern.details.texts()
}

fn length(occurrence: &EventOccurrence) -> TimeDelta {
    occurrence.until().local() - occurrence.when().local()
}

fn move_to(event: &mut Component, pattern: &EventOccurrence, day: NaiveDate, zone: Tz) {
    let start = pattern.when().on(day);
    set_times(event, Some(start), start + length(pattern), zone);
}

/// A series taken apart, with its exceptions by the day that they name.
struct Parts<'a> {
    /// Its time zones, and the occurrences that have been put back.
    draft: Draft,
    master: Component,
    changed: BTreeMap<NaiveDate, (Component, &'a Part)>,
    skipped: BTreeSet<NaiveDate>,
}

impl<'a> Parts<'a> {
    fn of(ics: &str, series: &'a Series) -> Option<Self> {
        let mut draft = Draft::open(ics, series.zone).ok()?;
        let overrides = draft.take_overrides().into_iter().zip(&series.overrides);
        let changed =
            overrides.filter_map(|(lines, part)| Some((series.slot(part.replaces.as_ref()?).day(), (lines, part))));
        let (changed, skipped) = (changed.collect(), series.skipped.iter().map(|at| series.slot(at).day()).collect());
        let master = draft.calendar.children.extract_if(.., |child| child.is_event()).last()?;
        Some(Self { draft, master, changed, skipped })
    }

    /// Makes the master a single event on `day`.
    fn begin(&mut self, pattern: &EventOccurrence, day: NaiveDate) {
        self.master.remove(&REPEATS);
        move_to(&mut self.master, pattern, day, self.draft.zone);
    }

    fn put(&mut self, mut occurrence: Component, slot: When) {
        occurrence.set(dated("RECURRENCE-ID", slot, self.draft.zone));
        self.draft.calendar.children.push(occurrence);
    }

    fn finish(mut self, now: DateTime<Utc>) -> String {
        let children = &mut self.draft.calendar.children;
        children.insert(children.iter().position(Component::is_event).unwrap_or(children.len()), self.master);
        define_zones(children, now);
        self.draft.calendar.to_string()
    }
}
