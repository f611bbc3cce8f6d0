//! The calendar as the model reads it.

use chrono::TimeDelta;

use super::alerts::written;
use super::args::Id;
use crate::base::text::{one_line, preview};
use crate::calendar::{AgendaItem, EventOwner, Occurrence, ShownEvent, Warning, When};
use crate::tool::Output;
use crate::words::Words;

const LONGEST_TEXT: usize = 200;

pub struct Report {
    /// How far into its first day the alerts of an all-day event count back from.
    all_day_anchor: TimeDelta,
    /// The language of the holidays' names.
    words: Words,
    lines: Vec<String>,
    outside: bool,
}

impl Report {
    pub fn new(all_day_anchor: TimeDelta, words: Words) -> Self {
        Self { all_day_anchor, words, lines: Vec::new(), outside: false }
    }

    pub fn say(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    pub fn warn(&mut self, warnings: &[Warning]) {
        for warning in warnings {
            let cause = warning.outage().map(|cause| format!(" ({cause})")).unwrap_or_default();
            self.say(format!("Tell the member: {}{cause}", warning.worded(Words::English)));
        }
    }

    pub fn item(&mut self, item: &AgendaItem) {
        match item {
            AgendaItem::Holiday(holiday) => {
                self.say(format!("- {} {} (public holiday)", dated(When::Day(holiday.day)), holiday.name(self.words)));
            }
            AgendaItem::Event(entry) => self.entry("-", entry),
        }
    }

    pub fn entry(&mut self, lead_in: &str, entry: &ShownEvent) {
        let ShownEvent { occurrence, about, clashes } = entry;
        let id = Id { event: about.id, slot: occurrence.slot };
        let mut facts = vec![match &about.owner {
            &EventOwner::HOUSEHOLD => format!("the family's; id {id}"),
            EventOwner::Audience(_) => format!("private; id {id}"),
            EventOwner::Subscription(name) => format!("subscription {name}, read-only"),
        }];
        facts.extend(about.lunar.map(|date| format!("lunar {date}")));
        facts.extend(about.rule.as_ref().map(|rule| format!("repeats {rule}")));
        let anchor = self.all_day_anchor * about.alerts_by_day.into();
        let alerts: Vec<_> = about.alerts.iter().map(|offset| written(anchor - *offset)).collect();
        facts.extend((!alerts.is_empty()).then(|| format!("alerts {}", alerts.join(", "))));
        facts.extend(clashes.then(|| "clashes".into()));
        for (name, text) in [("at", &occurrence.details.place), ("note:", &occurrence.details.note)] {
            facts.extend((!text.is_empty()).then(|| format!("{name} {}", preview(text, LONGEST_TEXT))));
        }
        let title = preview(&occurrence.details.title, LONGEST_TEXT);
        self.outside |= entry.is_outside();
        self.say(one_line(&format!("{lead_in} {} {title} ({})", times(occurrence), facts.join("; "))));
    }

    pub fn finish(self) -> Output {
        Output { outside: self.outside, ..self.lines.join("\n").into() }
    }
}

pub fn dated(when: When) -> String {
    when.local().format(if when.is_day() { "%a %Y-%m-%d" } else { "%a %Y-%m-%d %H:%M" }).to_string()
}

fn times(occurrence: &Occurrence) -> String {
    let (start, end) = (occurrence.when(), occurrence.until());
    let rest = match (occurrence.all_day, start.day() == end.day()) {
        (true, true) => " all day".into(),
        (true, false) => format!(" through {}", dated(end)),
        (false, true) if start == end => String::new(),
        (false, true) => end.local().format("-%H:%M").to_string(),
        (false, false) => format!(" to {}", dated(end)),
    };
    dated(start) + &rest
}
