//! Some days of the calendar, worded for people.

use std::ops::Range;

use async_trait::async_trait;
use chrono::NaiveDate;

use super::days_text::{DaysText, remarks, subject, warning_line};
use super::{AgendaItem, Calendar, CalendarError, Details, EventOccurrence, View, When};
use crate::base::Visible;
use crate::base::text::{one_line, preview};
use crate::chat::Post;
use crate::words::Words;

const LONGEST_TITLE: usize = 200;
const LONGEST_NOTE: usize = 150;

/// Each string is plain text on one line, which strangers may have written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Agenda {
    /// Holidays and events in order. They name their day unless only one was asked for.
    pub lines: Vec<String>,
    /// Why `lines` may be incomplete. With any of these, never say that there are no events.
    pub warnings: Vec<String>,
}

#[async_trait]
pub trait Agendas: Send + Sync {
    /// What may be seen of those local days, with whole dates.
    async fn agenda(&self, visible: &Visible, days: Range<NaiveDate>) -> Agenda;

    /// Those days in a text of at most `width`: warnings, then holidays and events with their notes,
    /// under each day's name if there are several. The text is empty if there is nothing to say.
    async fn overview(&self, visible: &Visible, days: Range<NaiveDate>, width: usize) -> Post;
}

#[async_trait]
impl Agendas for Calendar {
    async fn agenda(&self, visible: &Visible, days: Range<NaiveDate>) -> Agenda {
        match self.view_for_people(visible, days.clone()).await {
            Ok(view) => view.agenda(self.words, &days),
            Err(failure) => Agenda { lines: Vec::new(), warnings: vec![failure] },
        }
    }

    async fn overview(&self, visible: &Visible, days: Range<NaiveDate>, width: usize) -> Post {
        match self.view_for_people(visible, days.clone()).await {
            Ok(view) => DaysText { view: &view, days, today: self.today(), words: self.words }.post(width),
            Err(failure) => Post::text(warning_line(&failure)),
        }
    }
}

impl Calendar {
    /// # Errors
    /// Why there is none, in the household's language.
    pub(super) async fn view_for_people(&self, visible: &Visible, days: Range<NaiveDate>) -> Result<View, String> {
        self.view(visible, days, self.settings.timeout()).await.map_err(|error| match error {
            CalendarError::TooMany => self.words.calendar_too_many(),
            error => self.words.calendar_failed(error),
        })
    }
}

impl View {
    pub fn agenda(&self, words: Words, days: &Range<NaiveDate>) -> Agenda {
        let only_day = (days.start.succ_opt() == Some(days.end)).then_some(days.start);
        let line = |item: &AgendaItem| match item {
            AgendaItem::Holiday(holiday) if only_day.is_some() => words.public_holiday(holiday.name(words)),
            AgendaItem::Holiday(holiday) => {
                format!("{} {}", words.date(holiday.day), words.public_holiday(holiday.name(words)))
            }
            AgendaItem::Event(entry) => {
                format!("{}{}", describe(words, &entry.occurrence, only_day), remarks(words, entry))
            }
        };
        Agenda {
            lines: self.items.iter().map(line).collect(),
            warnings: self.warnings.iter().map(|warning| warning.worded(words)).collect(),
        }
    }
}

/// When, what, where, who and the note, leaving out the day that is `understood`.
fn describe(words: Words, occurrence: &EventOccurrence, understood: Option<NaiveDate>) -> String {
    let (start, end, details) = (occurrence.when(), occurrence.until(), &occurrence.details);
    let said = |when: When, understood: Option<NaiveDate>| match when {
        When::Day(day) => words.date(day),
        When::Time(local) if understood == Some(local.date()) => words.time(local.time()),
        When::Time(local) => words.date_time(local),
    };
    let times = if start == end && start.is_day() && understood == Some(start.day()) {
        words.all_day()
    } else if start == end {
        said(start, understood)
    } else if start.day() == end.day() {
        format!("{} – {}", said(start, understood), said(end, Some(end.day())))
    } else {
        format!("{} – {}", said(start, understood), said(end, understood))
    };
    with_note(format!("{times} {}", subject(words, details, LONGEST_TITLE)), details)
}

/// For an alert. The subject comes first, since a phone's notification shows little more.
/// Days have their dates, because the message stays while "today" moves on.
pub(super) fn announcement(words: Words, occurrence: &EventOccurrence, today: NaiveDate) -> String {
    let times = spoken_times(words, occurrence, |day| words.brief_date(day, today));
    with_note(format!("{} · {times}", subject(words, &occurrence.details, LONGEST_TITLE)), &occurrence.details)
}

/// `3월 5일(금) 오후 3시–4시`
pub(super) fn spoken_times(
    words: Words,
    occurrence: &EventOccurrence,
    name_day: impl Fn(NaiveDate) -> String,
) -> String {
    let said = |when: When| match when {
        When::Day(day) => name_day(day),
        When::Time(local) => format!("{} {}", name_day(local.date()), words.spoken_time(local.time())),
    };
    match (occurrence.when(), occurrence.until()) {
        (start, end) if start == end => said(start),
        (When::Time(start), When::Time(end)) if start.date() == end.date() => {
            let range = words.time_range(&words.spoken_time(start.time()), &words.spoken_time(end.time()));
            format!("{} {range}", name_day(start.date()))
        }
        (start, end) => format!("{} – {}", said(start), said(end)),
    }
}

fn with_note(line: String, details: &Details) -> String {
    match details.note.as_str() {
        "" => line,
        note => format!("{line} · 📝 {}", preview(&one_line(note), LONGEST_NOTE)),
    }
}
