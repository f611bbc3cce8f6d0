//! What an event says, apart from how a server has written it.

use calcard::icalendar::ICalendarRecurrenceRule;
use chrono_tz::Tz;

use super::component::{is_named, value};
use super::file::events;
use super::series::Series;
use super::zone::Zone;

/// What people add on a phone, and u1z doesn't read.
const EXTRAS: [&str; 4] = ["ATTENDEE", "ATTACH", "URL", "COLOR"];

/// Equal for two texts whose times, repeats, exceptions and words are.
pub fn content(ics: &str, zone: Tz, with_alarms: bool) -> String {
    let Ok(series) = Series::read(ics, zone) else { return ics.into() };
    let mut facts = Vec::new();
    for part in series.parts() {
        facts.push(match part.replaces.as_ref().map(|original| series.slot(original)) {
            Some(slot) if part.cancelled => format!("not {slot}"),
            slot => format!(
                "{slot:?} {} {} {} {:?}",
                part.start.instant(),
                part.length,
                part.cancelled,
                part.details.texts()
            ),
        });
    }
    facts.extend(series.skipped.iter().map(|moment| format!("not {}", series.slot(moment))));
    facts.extend(series.added.iter().map(|(start, _)| format!("also {}", series.slot(start))));
    for rule in &series.rules {
        let interval = rule.parts().interval.filter(|interval| *interval > 1);
        let plain = ICalendarRecurrenceRule { interval, wkst: None, until: None, ..rule.parts().clone() };
        facts.push(format!("{plain} until {:?}", Zone::Named(zone).last_start(rule, series.is_all_day())));
    }
    facts.extend(series.alarms.iter().filter(|_| with_alarms).map(|offset| format!("alarm {offset}")));
    let lines = events(ics).into_iter().flat_map(|event| event.lines);
    facts.extend(
        lines.filter(|line| EXTRAS.iter().any(|name| is_named(line, name))).map(|line| value(&line).to_lowercase()),
    );
    facts.sort();
    facts.dedup();
    facts.join("\n")
}

/// With each line whole.
pub fn unfolded(ics: &str) -> String {
    ics.replace("\r\n", "\n").replace("\n ", "").replace("\n\t", "")
}
