//! Changing an event's object, line by line, so that all else stays as its author wrote it.

use calcard::icalendar::ICalendarDuration;
use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
use chrono_tz::Tz;

use super::component::{Component, calendar_of, escaped, value};
use super::details::DetailsEdit;
use super::file::{Object, define_zones, events};
use super::properties::{LUNAR_DATE, LUNAR_RULE, LUNAR_SENT};
use super::read::UnreadableEvent;
use super::rule::Rule;
use super::series::{EventOccurrence, Series};
use crate::base::instant;
use crate::calendar::lunar::LunarDate;
use crate::calendar::when::When;

pub(super) const REPEATS: [&str; 6] = ["RRULE", "RDATE", "EXDATE", LUNAR_DATE, LUNAR_RULE, LUNAR_SENT];
const DAY: &str = "%Y%m%d";
const TIME: &str = "%Y%m%dT%H%M%S";

pub enum Recurrence {
    Never,
    By(Rule),
    /// With the solar days after the first.
    Lunar(LunarDate, Rule, Vec<NaiveDate>),
}

pub struct Draft {
    pub(super) calendar: Component,
    pub(super) zone: Tz,
}

impl Draft {
    pub fn blank(uid: &str, zone: Tz) -> Self {
        Self { calendar: calendar_of([Component::new("VEVENT", [format!("UID:{uid}")])]), zone }
    }

    pub fn open(ics: &str, zone: Tz) -> Result<Self, UnreadableEvent> {
        let calendar = Component::parse(ics.as_bytes()).ok().and_then(|mut calendars| calendars.pop());
        Ok(Self { calendar: calendar.ok_or(UnreadableEvent::Date)?, zone })
    }

    pub fn series(&self) -> Result<Series, UnreadableEvent> {
        Series::read(&self.calendar.to_string(), self.zone)
    }

    /// Changes the series, but for what an occurrence has of its own.
    pub fn set_details(&mut self, edit: &DetailsEdit) {
        let master = self.master().cloned();
        for event in self.events() {
            edit.apply(event, master.as_ref());
        }
    }

    /// Without `start`, that line stays in its own zone.
    pub fn set_times(&mut self, start: Option<When>, end: When) {
        let zone = self.zone;
        if let Some(master) = self.master() {
            set_times(master, start, end, zone);
        }
    }

    /// Skipped and changed occurrences of `before` stay if their day still has one. Returns how many didn't.
    pub fn set_repeat(
        &mut self,
        start: When,
        repeat: Recurrence,
        before: Option<&Series>,
    ) -> Result<usize, UnreadableEvent> {
        let zone = self.zone;
        let overrides = self.take_overrides();
        let master = self.master().ok_or(UnreadableEvent::Date)?;
        master.remove(&REPEATS);
        match repeat {
            Recurrence::Never => {}
            Recurrence::By(rule) => master.set(format!("RRULE:{}", rule.fitted(start, zone))),
            Recurrence::Lunar(date, rule, days) => {
                mark_lunar(master, date, &rule);
                master.lines.extend(days.into_iter().map(|day| dated("RDATE", start.on(day), zone)));
            }
        }
        let Some(before) = before else { return Ok(0) };
        let after = self.series()?;
        let kept = |moment| {
            let slot = before.slot(moment);
            after.find(slot).or_else(|| after.find(When::Day(slot.day())))?.slot
        };
        let mut dropped = 0;
        for slot in before.skipped.iter().filter_map(kept) {
            self.exclude(&after, slot);
        }
        for (mut component, part) in overrides.into_iter().zip(&before.overrides) {
            match part.replaces.as_ref().and_then(kept) {
                Some(slot) => {
                    component.set(self.slot_line("RECURRENCE-ID", &after, slot));
                    self.calendar.children.push(component);
                }
                None => dropped += 1,
            }
        }
        Ok(dropped)
    }

    pub fn set_alarms(&mut self, offsets: &[TimeDelta]) {
        for event in self.events() {
            event.children.retain(|child| child.name != "VALARM");
            add_alarms(event, offsets);
        }
    }

    /// Adds to its alarms, and changes nothing else: the text is a copy of the server's.
    pub fn with_more_alarms(mut self, offsets: &[TimeDelta]) -> String {
        self.events().for_each(|event| add_alarms(event, offsets));
        self.calendar.to_string()
    }

    /// Changes one occurrence of `series`.
    pub fn change(&mut self, series: &Series, occurrence: &EventOccurrence, edit: &DetailsEdit, times: (When, When)) {
        let part = self.events().nth(occurrence.part).map(|event| occurrence_of(event));
        let (Some(slot), Some(mut part)) = (occurrence.slot, part) else { return };
        if series.master.is_some() {
            part.set(self.slot_line("RECURRENCE-ID", series, slot));
        }
        edit.apply(&mut part, None);
        set_times(&mut part, Some(times.0), times.1, self.zone);
        self.drop_override(series, slot);
        self.calendar.children.push(part);
    }

    /// Removes one occurrence of `series`.
    pub fn skip(&mut self, series: &Series, slot: When) {
        self.drop_override(series, slot);
        self.exclude(series, slot);
    }

    /// Makes it a later version than `other`, and than the one that a server may count its deletion as.
    pub fn supersede(&mut self, other: &str) {
        let sequence = events(other).iter().map(Component::sequence).max().unwrap_or(0).saturating_add(1);
        self.events().for_each(|event| event.set(format!("SEQUENCE:{sequence}")));
    }

    /// `None` if no event is left in it.
    pub fn finish(mut self, now: DateTime<Utc>) -> Option<Object> {
        let sequence = self.events().filter_map(|event| event.line("SEQUENCE").map(|_| event.sequence())).max();
        for event in self.events() {
            event.set(format!("SEQUENCE:{}", sequence.map_or(0, |sequence| sequence.saturating_add(1))));
            event.set(format!("DTSTAMP:{}Z", now.format(TIME)));
            event.set(format!("LAST-MODIFIED:{}Z", now.format(TIME)));
        }
        self.events().next()?;
        define_zones(&mut self.calendar.children, now);
        Some(Object::whole(self.calendar.to_string()))
    }

    pub(super) fn take_overrides(&mut self) -> Vec<Component> {
        let is_override = |part: &mut Component| part.is_event() && part.line("RECURRENCE-ID").is_some();
        self.calendar.children.extract_if(.., is_override).collect()
    }

    fn exclude(&mut self, series: &Series, slot: When) {
        let line = self.slot_line("EXDATE", series, slot);
        self.master().into_iter().for_each(|master| master.lines.push(line.clone()));
    }

    fn drop_override(&mut self, series: &Series, slot: When) {
        let replacing =
            series.overrides.iter().filter(|part| part.replaces.as_ref().is_some_and(|at| series.slot(at) == slot));
        let indexes: Vec<_> = replacing.map(|part| part.index).collect();
        let mut numbers = 0..;
        self.calendar
            .children
            .retain(|child| !child.is_event() || !numbers.next().is_some_and(|at| indexes.contains(&at)));
    }

    /// Names an occurrence in the very form of DTSTART, as some phones need.
    fn slot_line(&mut self, name: &str, series: &Series, slot: When) -> String {
        let zone = self.zone;
        let stated = self.master().and_then(|master| master.line("DTSTART"));
        let (Some(stated), Some(master), When::Time(local)) = (stated, &series.master, slot) else {
            return dated(name, slot, zone);
        };
        let parameters = &stated["DTSTART".len()..stated.len() - value(stated).len()];
        let utc = if stated.trim_end().ends_with('Z') { "Z" } else { "" };
        format!("{name}{parameters}{}{utc}", master.start.zone.local(instant(zone, local)).format(TIME))
    }

    fn events(&mut self) -> impl Iterator<Item = &mut Component> {
        self.calendar.children.iter_mut().filter(|child| child.is_event())
    }

    pub(super) fn master(&mut self) -> Option<&mut Component> {
        self.events().find(|event| event.line("RECURRENCE-ID").is_none())
    }
}

fn add_alarms(event: &mut Component, offsets: &[TimeDelta]) {
    let description = format!("DESCRIPTION:{}", event.value("SUMMARY").unwrap_or("u1z"));
    event.children.extend(offsets.iter().map(|offset| {
        let trigger = format!("TRIGGER:{}", duration(*offset));
        Component::new("VALARM", ["ACTION:DISPLAY", &description, &trigger])
    }));
}

/// A copy of `event` that can stand for one occurrence.
pub(super) fn occurrence_of(event: &Component) -> Component {
    let mut part = event.clone();
    part.remove(&REPEATS);
    // An alarm's UID must stay its own.
    part.children.iter_mut().for_each(|alarm| alarm.remove(&["UID", "X-WR-ALARMUID"]));
    part
}

pub(super) fn mark_lunar(master: &mut Component, date: LunarDate, rule: &Rule) {
    master.set(format!("{LUNAR_DATE}:{date}"));
    master.set(format!("{LUNAR_RULE}:{}", escaped(&rule.to_string())));
}

/// `end` is the last day of an all-day event, whose DTEND is the day after.
pub(super) fn set_times(event: &mut Component, start: Option<When>, end: When, zone: Tz) {
    event.remove(&["DURATION"]);
    if let Some(start) = start {
        event.set(dated("DTSTART", start, zone));
    }
    event.set(dated("DTEND", end + TimeDelta::days(end.is_day().into()), zone));
}

pub(super) fn dated(name: &str, when: When, zone: Tz) -> String {
    match when {
        When::Day(day) => format!("{name};VALUE=DATE:{}", day.format(DAY)),
        When::Time(local) => format!("{name};TZID={}:{}", zone.name(), local.format(TIME)),
    }
}

/// Without weeks, which RFC 5545 doesn't allow beside other units.
fn duration(offset: TimeDelta) -> String {
    let duration = ICalendarDuration::from_seconds(offset.num_seconds());
    ICalendarDuration { weeks: 0, days: duration.weeks * 7 + duration.days, ..duration }.to_string()
}
