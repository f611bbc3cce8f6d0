//! Some days of the calendar as text that fits into a message.

use std::ops::Range;

use chrono::NaiveDate;

use super::ics::{Details, EventOccurrence};
use super::store::EventOwner;
use super::view::{ShownEvent, View};
use crate::base::Audience;
use crate::base::text::{self, join_present, one_line, preview};
use crate::chat::{Post, literal};
use crate::words::Words;

const WARNING_WIDTH: usize = 200;

/// How much is said of each day.
#[derive(Clone, Copy)]
struct Brevity {
    most_events: usize,
    /// Of each title, place and list of names.
    text_width: usize,
    /// 0 leaves notes out.
    note_width: usize,
}

/// Tried in this order, so that a busy Monday cannot push Friday out of the message.
const BREVITIES: [Brevity; 8] = [
    Brevity { most_events: 40, text_width: 100, note_width: 200 },
    Brevity { most_events: 40, text_width: 40, note_width: 50 },
    Brevity { most_events: 40, text_width: 30, note_width: 0 },
    Brevity { most_events: 12, text_width: 20, note_width: 0 },
    Brevity { most_events: 7, text_width: 20, note_width: 0 },
    Brevity { most_events: 4, text_width: 20, note_width: 0 },
    Brevity { most_events: 2, text_width: 15, note_width: 0 },
    Brevity { most_events: 1, text_width: 10, note_width: 0 },
];

pub(super) struct DaysText<'a> {
    pub view: &'a View,
    pub days: Range<NaiveDate>,
    pub today: NaiveDate,
    pub words: Words,
}

impl DaysText<'_> {
    pub fn post(&self, width: usize) -> Post {
        Post { outside: self.view.events().any(ShownEvent::is_outside), ..Post::text(self.text(width)) }
    }

    /// Markdown of at most `width`.
    fn text(&self, width: usize) -> String {
        let mut text = String::new();
        for brevity in BREVITIES {
            let mut lines = warning_lines(self.view, self.words);
            for day in self.days.start.iter_days().take_while(|day| *day < self.days.end) {
                lines.extend(self.day(day, brevity));
            }
            text = lines.join("\n");
            if text::width(&text) <= width {
                break;
            }
        }
        preview(&text, width).into_owned()
    }

    fn day(&self, day: NaiveDate, brevity: Brevity) -> Vec<String> {
        let words = self.words;
        let holiday = self.view.holiday_on(day).map(|holiday| words.public_holiday(literal(holiday.name(words), 40)));
        let events: Vec<_> = self.view.events().filter(|event| event.occurrence.days().contains(&day)).collect();
        let mut lines = Vec::new();
        if self.days.start.succ_opt() == Some(self.days.end) {
            lines.extend(holiday.map(|holiday| format!("- {holiday}")));
        } else if holiday.is_some() || !events.is_empty() {
            let name = format!("**{}**", words.brief_date(day, self.today));
            let today = (day == self.today).then(|| words.spoken_day(day, self.today));
            lines.push(join_present([Some(name), today, holiday], " "));
        }
        for event in events.iter().take(brevity.most_events) {
            let ShownEvent { occurrence, .. } = event;
            let subject = subject(words, &occurrence.details, brevity.text_width);
            let line = format!("{} {subject}{}", times_on(day, occurrence, words), remarks(words, event));
            lines.push(format!("- {}", literal(&line, usize::MAX)));
            let is_first_shown = day == self.days.start || day == *occurrence.days().start();
            if is_first_shown && brevity.note_width > 0 && !occurrence.details.note.is_empty() {
                lines.push(format!("  📝 {}", literal(&occurrence.details.note, brevity.note_width)));
            }
        }
        if events.len() > brevity.most_events {
            lines.push(format!("- {}", words.and_so_many_more(events.len() - brevity.most_events)));
        }
        lines
    }
}

/// The part of `day` that the occurrence takes: `오후 3시–4시`, `종일`, or which of its days this is.
fn times_on(day: NaiveDate, occurrence: &EventOccurrence, words: Words) -> String {
    let (first, last) = occurrence.days().into_inner();
    let [start, end] = [occurrence.start, occurrence.end].map(|time| words.spoken_time(time.time()));
    let which_day = || words.day_of_days((day - first).num_days() + 1, (last - first).num_days() + 1);
    match (occurrence.all_day, day == first, day == last) {
        (true, true, true) => words.all_day(),
        (false, true, true) if occurrence.start == occurrence.end => start,
        (false, true, true) => words.time_range(&start, &end),
        (false, true, false) => words.from_time(start),
        (false, false, true) => words.until_time(end),
        _ => which_day(),
    }
}

/// What, where and who, on one line: `치과 · 망원역 2번 출구 · 아빠`
pub(super) fn subject(words: Words, details: &Details, width: usize) -> String {
    let title = if details.title.is_empty() { words.untitled_event() } else { details.title.clone() };
    let parts = [title, details.place.clone(), details.names()].into_iter().filter(|part| !part.is_empty());
    parts.map(|part| preview(&one_line(&part), width).into_owned()).collect::<Vec<_>>().join(" · ")
}

/// Whose it is unless the family's, and whether it clashes: ` (나만 보기, 시간 겹침)`
pub(super) fn remarks(words: Words, event: &ShownEvent) -> String {
    let whose = match &event.about.owner {
        EventOwner::Audience(audience) => whose(words, *audience),
        EventOwner::Subscription(name) => Some(name.clone()),
    };
    let remarks: Vec<_> = whose.into_iter().chain(event.clashes.then(|| words.event_clashes())).collect();
    if remarks.is_empty() { String::new() } else { format!(" ({})", remarks.join(", ")) }
}

/// `None` for the family's.
pub(super) fn whose(words: Words, audience: Audience) -> Option<String> {
    match audience {
        Audience::Household => None,
        Audience::Member(_) => Some(words.private_event()),
        Audience::Channel(_) => Some(words.closed_channel_event()),
    }
}

pub(super) fn warning_lines(view: &View, words: Words) -> Vec<String> {
    view.warnings.iter().map(|warning| warning_line(&warning.worded(words))).collect()
}

pub(super) fn warning_line(warning: &str) -> String {
    format!("⚠️ {}", literal(warning, WARNING_WIDTH))
}
