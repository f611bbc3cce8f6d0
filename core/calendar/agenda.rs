//! Some days of the calendar, worded for people.

use std::ops::Range;

use async_trait::async_trait;
use chrono::NaiveDate;

use super::{AgendaItem, Calendar, CalendarError, EventOwner, Occurrence, ShownEvent, View, Warning, When};
use crate::base::UserId;
use crate::base::text::{one_line, preview};
use crate::words::Words;

const LONGEST_TITLE: usize = 200;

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
    /// The household's events on those local days, and the private ones of `viewer`.
    async fn agenda(&self, viewer: Option<UserId>, days: Range<NaiveDate>) -> Agenda;
}

#[async_trait]
impl Agendas for Calendar {
    async fn agenda(&self, viewer: Option<UserId>, days: Range<NaiveDate>) -> Agenda {
        let failure = match self.view(viewer, days.clone(), self.settings.timeout()).await {
            Ok(view) => return view.agenda(self.words, &days),
            Err(CalendarError::TooMany) => self.words.calendar_too_many(),
            Err(error) => self.words.calendar_failed(error),
        };
        Agenda { lines: Vec::new(), warnings: vec![failure] }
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

/// When, what and where, leaving out the day that is `understood`.
pub(super) fn describe(words: Words, occurrence: &Occurrence, understood: Option<NaiveDate>) -> String {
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
    let title =
        if details.title.is_empty() { words.untitled_event().into() } else { preview(&details.title, LONGEST_TITLE) };
    one_line(&match details.location.as_str() {
        "" => format!("{times} {title}"),
        location => format!("{times} {title} · {}", preview(location, LONGEST_TITLE)),
    })
}

fn remarks(words: Words, entry: &ShownEvent) -> String {
    let whose = match &entry.about.owner {
        EventOwner::Household => None,
        EventOwner::Private(_) => Some(words.private_event()),
        EventOwner::Subscription(name) => Some(name.clone()),
    };
    let remarks: Vec<_> = whose.into_iter().chain(entry.clashes.then(|| words.event_clashes())).collect();
    if remarks.is_empty() { String::new() } else { format!(" ({})", remarks.join(", ")) }
}

impl Warning {
    pub fn worded(&self, words: Words) -> String {
        match self {
            Self::ServerDown(_) => words.calendar_server_down(),
            Self::SubscriptionDown { name, .. } => words.subscription_down(name),
            Self::Unreadable(count) => words.events_unreadable(count),
            Self::HolidaysCover(years) => words.holidays_cover(years.start(), years.end()),
            Self::HolidayLine(line) => words.holiday_line_unreadable(line),
            Self::HolidayFile(cause) => words.holiday_file_unreadable(cause),
        }
    }

    /// Why a whole calendar is missing or out of date, in English, for the model and whoever runs u1z.
    pub fn outage(&self) -> Option<String> {
        match self {
            Self::ServerDown(cause) => Some(format!("the calendar server: {cause}")),
            Self::SubscriptionDown { name, cause } => Some(format!("the subscription {name}: {cause}")),
            _ => None,
        }
    }
}
