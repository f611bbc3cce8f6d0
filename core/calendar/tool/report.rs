//! The calendar as the model reads it.

use chrono::{DateTime, TimeDelta, Utc};

use super::alerts::written;
use super::args::Id;
use crate::base::Audience;
use crate::base::text::{one_line, preview};
use crate::calendar::ics::Series;
use crate::calendar::{AgendaItem, Calendar, EventOccurrence, EventOwner, MOST_OCCURRENCES, ShownEvent, Warning, When};
use crate::tool::{Next, Output, Receipt};
use crate::words::Words;

const LONGEST_TEXT: usize = 200;
/// Of the few events that are shown with a whole note.
const LONGEST_NOTE: usize = 1000;
const FEW_LINES: usize = 10;

pub struct Report {
    /// How far into its first day the alerts of an all-day event count back from.
    all_day_anchor: TimeDelta,
    /// The language of the holidays' names.
    words: Words,
    lines: Vec<String>,
    outside: bool,
    /// What follows if it ends with a receipt.
    next: Next,
}

impl Report {
    pub fn new(calendar: &Calendar) -> Self {
        let all_day_anchor = calendar.settings.alert_anchor(true);
        Self { all_day_anchor, words: calendar.words, lines: Vec::new(), outside: false, next: Next::AskUnlessLast }
    }

    pub fn say(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    /// Says what the model must read even if it has said that this call is its last.
    pub fn remark(&mut self, line: impl Into<String>) {
        self.say(line);
        self.next = Next::AskModel;
    }

    pub fn warn<'a>(&mut self, warnings: impl IntoIterator<Item = &'a Warning>) {
        for warning in warnings {
            let cause = warning.outage().map(|cause| format!(" ({cause})")).unwrap_or_default();
            self.remark(format!("Tell the member: {}{cause}", warning.worded(Words::English)));
        }
    }

    pub fn items(&mut self, items: &[&AgendaItem], most: usize) {
        items.iter().take(most).for_each(|item| self.item(item));
        if items.len() > most {
            self.say(format!("- and {} more", items.len() - most));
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
            EventOwner::Audience(Audience::Household) => format!("the family's; id {id}"),
            EventOwner::Audience(Audience::Member(_)) => format!("private; id {id}"),
            EventOwner::Audience(Audience::Channel(_)) => format!("a closed channel's; id {id}"),
            EventOwner::Subscription(name) => format!("subscription {name}, read-only"),
        }];
        facts.extend(about.lunar.map(|date| format!("lunar {date}")));
        facts.extend(about.rule.as_ref().map(|rule| format!("repeats {rule}")));
        let anchor = self.all_day_anchor * about.alerts_by_day.into();
        let alerts: Vec<_> = about.alerts.iter().map(|offset| written(anchor - *offset)).collect();
        facts.extend((!alerts.is_empty()).then(|| format!("alerts {}", alerts.join(", "))));
        facts.extend(clashes.then(|| "clashes".into()));
        let details = &occurrence.details;
        let note_width = if self.lines.len() < FEW_LINES { LONGEST_NOTE } else { LONGEST_TEXT };
        let texts = [
            ("at", &details.place, LONGEST_TEXT),
            ("who:", &details.names(), LONGEST_TEXT),
            ("note:", &details.note, note_width),
        ];
        for (name, text, width) in texts {
            facts.extend((!text.is_empty()).then(|| format!("{name} {}", preview(text, width))));
        }
        let title = preview(&occurrence.details.title, LONGEST_TEXT);
        self.outside |= entry.is_outside();
        self.say(one_line(&format!("{lead_in} {} {title} ({})", times(occurrence), facts.join("; "))));
    }

    pub fn finish(self) -> Output {
        Output { outside: self.outside, ..self.lines.join("\n").into() }
    }

    pub fn with_receipt(self, receipt: Receipt) -> Output {
        Output { receipt: Some(receipt), next: self.next, ..self.finish() }
    }
}

/// At least three, if three years hold so many.
pub fn next_occurrences(series: &Series, now: DateTime<Utc>) -> Vec<EventOccurrence> {
    let from = series.first().map_or(now, |first| now.max(first.start.to_utc()));
    let within = |days| series.occurrences(&(from..from + TimeDelta::days(days)), MOST_OCCURRENCES).ok();
    within(70).filter(|found| found.len() >= 3).or_else(|| within(1150)).unwrap_or_default()
}

pub fn dated(when: When) -> String {
    when.local().format(if when.is_day() { "%a %Y-%m-%d" } else { "%a %Y-%m-%d %H:%M" }).to_string()
}

fn times(occurrence: &EventOccurrence) -> String {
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
