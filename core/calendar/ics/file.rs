//! Between a file of many events and an object for each.

use std::collections::{BTreeMap, BTreeSet};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use calcard::icalendar::{ICalendar, ICalendarEntry};
use chrono::{DateTime, NaiveDateTime, TimeDelta, Utc};

use super::component::{BadFile, Component, calendar_of, is_named, name};
use crate::base::text::clean;

pub const LARGEST_FILE: usize = 32 << 20;

/// An event with its changed occurrences and time zones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Object {
    pub uid: String,
    pub ics: String,
}

impl Object {
    /// What a server holds under one name.
    pub fn whole(ics: String) -> Self {
        Self { uid: events(&ics).iter().find_map(|event| event.value("UID")).unwrap_or_default().into(), ics }
    }

    /// Google stamps every event with the time of the download, which would make each look changed.
    pub fn unstamped(self) -> Self {
        let lines = self.ics.split_inclusive('\n').filter(|line| !is_named(line, "DTSTAMP"));
        Self { ics: lines.collect(), uid: self.uid }
    }

    /// Its title as written, for an event that can't be read otherwise.
    pub fn label(&self) -> String {
        events(&self.ics).iter().find_map(|event| event.value("SUMMARY")).unwrap_or(&self.uid).into()
    }
}

/// Tasks and notes are left out.
pub fn split(file: &[u8]) -> Result<impl Iterator<Item = Object> + use<>, BadFile> {
    let calendars = Component::parse(file)?;
    if calendars.iter().any(|calendar| calendar.name != "VCALENDAR") {
        return Err(BadFile::NotCalendar);
    }
    let mut zones = BTreeMap::new();
    let mut by_uid = BTreeMap::<String, Vec<Component>>::new();
    for mut component in calendars.into_iter().flat_map(|calendar| calendar.children) {
        if let Some(id) = zone_id(&component) {
            zones.insert(id, component);
        } else if component.is_event() {
            let stated = component.value("UID").map(str::to_owned);
            let uid = stated.filter(|uid| by_uid.get(uid).is_none_or(|parts| !is_stranger(&component, parts)));
            let uid = uid.unwrap_or_else(|| made_up_uid(&component));
            component.set(format!("UID:{uid}"));
            by_uid.entry(uid).or_default().push(component);
        }
    }
    Ok(by_uid.into_iter().map(move |(uid, parts)| {
        let parts = newest(parts);
        let lines = || parts.iter().flat_map(|part| &part.lines).filter(|line| !is_named(line, "DESCRIPTION"));
        let used: Vec<_> = zones.iter().filter(|(id, _)| lines().any(|line| line.contains(*id))).collect();
        let zones = used.into_iter().map(|(_, zone)| zone.clone());
        Object { uid, ics: calendar_of(zones.chain(parts)).to_string() }
    }))
}

/// Simple exporters give one UID to several events. A later version of one event has a higher SEQUENCE.
fn is_stranger(event: &Component, parts: &[Component]) -> bool {
    let is_master = |part: &Component| part.line("RECURRENCE-ID").is_none();
    is_master(event)
        && parts
            .iter()
            .find(|part| is_master(part))
            .is_some_and(|master| master.sequence() == event.sequence() && made_up_uid(master) != made_up_uid(event))
}

/// The same at every import.
fn made_up_uid(event: &Component) -> String {
    let identity = ["DTSTART", "DTEND", "SUMMARY", "LOCATION"].map(|name| event.value(name).unwrap_or_default());
    BASE64_URL_SAFE_NO_PAD.encode(clean(&identity.join("/")))
}

/// The last version of each part, the master first.
fn newest(mut parts: Vec<Component>) -> Vec<Component> {
    parts.sort_by_key(Component::sequence);
    let by_slot: BTreeMap<_, _> =
        parts.into_iter().map(|part| (part.value("RECURRENCE-ID").map(str::to_owned), part)).collect();
    by_slot.into_values().collect()
}

fn zone_id(component: &Component) -> Option<String> {
    component.value("TZID").filter(|_| component.name == "VTIMEZONE").map(|id| id.replace('\\', ""))
}

fn contents(ics: &str) -> Vec<Component> {
    Component::parse(ics.as_bytes()).into_iter().flatten().flat_map(|calendar| calendar.children).collect()
}

pub(super) fn events(ics: &str) -> Vec<Component> {
    contents(ics).into_iter().filter(Component::is_event).collect()
}

/// Greater for a later version of one event.
pub fn revision(ics: &str) -> impl Ord + Send + use<> {
    let events = events(ics);
    let modified = events.iter().filter_map(|event| event.value("LAST-MODIFIED")).max().map(str::to_owned);
    (modified, events.iter().map(Component::sequence).max(), events.len())
}

/// When it was last edited, if it says.
pub fn edited_at(ics: &str) -> Option<DateTime<Utc>> {
    let stamp = |event: &Component| {
        let text = event.value("LAST-MODIFIED").or_else(|| event.value("DTSTAMP"))?;
        Some(NaiveDateTime::parse_from_str(text, "%Y%m%dT%H%M%SZ").ok()?.and_utc())
    };
    events(ics).iter().filter_map(stamp).max()
}

/// The object as a server should first get it: with its zones, the end that iCloud insists on, and inviting nobody afresh.
pub fn for_upload(ics: &str, now: DateTime<Utc>) -> String {
    let mut contents = contents(ics);
    define_zones(&mut contents, now);
    for event in contents.iter_mut().filter(|component| component.is_event()) {
        if event.line("DTEND").or(event.line("DURATION")).is_none() {
            let timed = event.value("DTSTART").is_some_and(|start| start.contains('T'));
            event.set(if timed { "DURATION:PT0S" } else { "DURATION:P1D" }.into());
        }
        for line in &mut event.lines {
            if (is_named(line, "ORGANIZER") || is_named(line, "ATTENDEE")) && !line.contains("SCHEDULE-AGENT") {
                line.insert_str(name(line).len(), ";SCHEDULE-AGENT=CLIENT");
            }
        }
    }
    calendar_of(contents).to_string()
}

/// CalDAV wants a VTIMEZONE for every TZID, and Radicale refuses an event without.
pub(super) fn define_zones(contents: &mut Vec<Component>, now: DateTime<Utc>) {
    let parsed = ICalendar::parse(calendar_of(contents.clone()).to_string()).unwrap_or_default();
    let zoned =
        parsed.components.iter().flat_map(|component| &component.entries).filter(|entry| entry.tz_id().is_some());
    let mut missing: BTreeSet<_> = zoned.clone().filter_map(ICalendarEntry::tz_id).collect();
    for defined in contents.iter().filter_map(zone_id) {
        missing.remove(defined.as_str());
    }
    let first = zoned.filter_map(|entry| entry.values.first()?.as_partial_date_time()?.to_timestamp()).min();
    // Two years are enough for calcard to see a yearly rule, which it then writes without an end.
    let (now, years) = (now.timestamp(), TimeDelta::days(800).num_seconds());
    let mut zones = ICalendar::parse(calendar_of([]).to_string()).unwrap_or_default();
    for id in missing {
        zones.add_timezone(id, first.unwrap_or(now).min(now) - years, now + years);
    }
    contents.splice(..0, self::contents(&zones.to_string()));
}

/// Objects joined into one file.
#[derive(Default)]
pub struct Export {
    zones: BTreeMap<String, Component>,
    events: Vec<Component>,
}

impl Export {
    pub fn add(&mut self, ics: &str) {
        for component in contents(ics) {
            if let Some(id) = zone_id(&component) {
                // Each event's definition may begin in its own year, so the earliest serves them all.
                let begins = |zone: &Component| {
                    zone.children.iter().filter_map(|observance| observance.value("DTSTART")).min().map(str::to_owned)
                };
                if self.zones.get(&id).is_none_or(|kept| begins(&component) < begins(kept)) {
                    self.zones.insert(id, component);
                }
            } else if component.is_event() {
                self.events.push(component);
            }
        }
    }

    pub fn finish(self) -> String {
        calendar_of(self.zones.into_values().chain(self.events)).to_string()
    }
}
