//! What someone may see of some days.

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;
use std::time::Duration;

use chrono::{NaiveDate, TimeDelta};

use super::holidays::{Holiday, Holidays};
use super::ics::{EventOccurrence, Rule, Series};
use super::lunar::LunarDate;
use super::when::{When, span_of};
use super::{Calendar, CalendarError, EventOwner, MOST_OCCURRENCES, Record, Subscription};
use crate::base::Visible;
use crate::words::Words;

/// So many events at one time are compared with the next, which keeps a crowded import from taking quadratic time.
const MOST_AT_ONCE: usize = 50;

pub struct View {
    /// By their start; on each day, holidays and all-day events first.
    pub items: Vec<AgendaItem>,
    pub warnings: Vec<Warning>,
}

pub enum AgendaItem {
    Holiday(Holiday),
    Event(ShownEvent),
}

pub struct ShownEvent {
    pub occurrence: EventOccurrence,
    pub about: Arc<EventFacts>,
    /// Another of this view is at the same time, and may be for the same person.
    pub clashes: bool,
}

/// What the occurrences of an event have in common.
pub struct EventFacts {
    pub id: i64,
    pub owner: EventOwner,
    pub rule: Option<Rule>,
    pub lunar: Option<LunarDate>,
    /// A day is enough to name one of its occurrences.
    pub named_by_day: bool,
    /// The alarms that u1z tells of.
    pub alerts: Vec<TimeDelta>,
    /// Whether those count back from a time of day.
    pub alerts_by_day: bool,
}

/// Why a view may lack something.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Warning {
    ServerDown(String),
    SubscriptionDown { name: String, cause: String },
    Unreadable(usize),
    HolidaysCover(RangeInclusive<i32>),
    HolidayLine(usize),
    HolidayFile(String),
}

impl Calendar {
    /// What may be seen of those days. The server and the subscriptions get `timeout` to bring their copies up to date.
    pub async fn view(
        &self,
        visible: &Visible,
        days: Range<NaiveDate>,
        timeout: Duration,
    ) -> Result<View, CalendarError> {
        let outages = self.refresh(timeout).await;
        let mut view = self.stored_view(visible, days).await?;
        view.warnings.splice(..0, outages);
        Ok(view)
    }

    /// The public holidays among those days, with the household's amendments.
    pub fn holiday_dates(&self, days: Range<NaiveDate>) -> BTreeSet<NaiveDate> {
        self.holidays(days, &mut Vec::new()).into_iter().map(|holiday| holiday.day).collect()
    }

    /// From the copies as they are.
    pub(super) async fn stored_view(&self, visible: &Visible, days: Range<NaiveDate>) -> Result<View, CalendarError> {
        let mut warnings = Vec::new();
        let span = span_of(self.zone, &days);
        let subscribed = self.sources.subscriptions.iter().map(Subscription::owner);
        let owners = subscribed.chain(visible.iter().map(EventOwner::Audience)).collect();
        let (mut entries, mut unreadable) = (Vec::new(), 0);
        let records = self.store.during(owners, span.clone()).await?;
        for record in self.without_unshared(records).await? {
            let Ok(series) = Series::read(&record.event.ics, self.zone) else {
                unreadable += 1;
                continue;
            };
            let found =
                series.occurrences(&span, MOST_OCCURRENCES - entries.len()).map_err(|_| CalendarError::TooMany)?;
            let about = Arc::new(EventFacts::new(&record, &series));
            entries.extend(found.into_iter().map(|occurrence| ShownEvent {
                occurrence,
                about: about.clone(),
                clashes: false,
            }));
        }
        warnings.extend((unreadable > 0).then_some(Warning::Unreadable(unreadable)));
        entries.sort_by_key(|entry| (entry.occurrence.start, !entry.occurrence.all_day, entry.about.id));
        mark_clashes(&mut entries);
        let holidays = self.holidays(days, &mut warnings).into_iter().map(AgendaItem::Holiday);
        let mut items: Vec<_> = holidays.chain(entries.into_iter().map(AgendaItem::Event)).collect();
        items.sort_by_key(|item| item.when().day());
        Ok(View { items, warnings })
    }

    fn holidays(&self, days: Range<NaiveDate>, warnings: &mut Vec<Warning>) -> Vec<Holiday> {
        let mut holidays = Holidays::none(days);
        if self.settings.korean_holidays {
            warnings.extend(holidays.add_korean().map(Warning::HolidaysCover));
        }
        match (self.sources.holiday_file)() {
            Ok(text) => warnings.extend(holidays.amend(&text.unwrap_or_default()).map(Warning::HolidayLine)),
            Err(error) => warnings.push(Warning::HolidayFile(error.0)),
        }
        holidays.into_vec()
    }
}

/// `entries` are in order of their start.
fn mark_clashes(entries: &mut [ShownEvent]) {
    let mut running: Vec<&mut ShownEvent> = Vec::new();
    for entry in entries.iter_mut().filter(|entry| !entry.occurrence.all_day) {
        running.retain(|earlier| earlier.occurrence.end > entry.occurrence.start);
        for earlier in running.iter_mut().filter(|earlier| earlier.occurrence.competes_with(&entry.occurrence)) {
            (earlier.clashes, entry.clashes) = (true, true);
        }
        if running.len() < MOST_AT_ONCE {
            running.push(entry);
        }
    }
}

impl AgendaItem {
    pub fn when(&self) -> When {
        match self {
            Self::Holiday(holiday) => When::Day(holiday.day),
            Self::Event(entry) => entry.occurrence.when(),
        }
    }
}

impl View {
    pub(super) fn events(&self) -> impl Iterator<Item = &ShownEvent> {
        self.items.iter().filter_map(|item| match item {
            AgendaItem::Event(event) => Some(event),
            AgendaItem::Holiday(_) => None,
        })
    }

    pub(super) fn holiday_on(&self, day: NaiveDate) -> Option<&Holiday> {
        self.items.iter().find_map(|item| match item {
            AgendaItem::Holiday(holiday) if holiday.day == day => Some(holiday),
            _ => None,
        })
    }
}

impl ShownEvent {
    /// Strangers may have written it.
    pub fn is_outside(&self) -> bool {
        matches!(self.about.owner, EventOwner::Subscription(_)) || self.occurrence.details.invitation
    }
}

impl EventFacts {
    pub(super) fn new(Record { id, event }: &Record, series: &Series) -> Self {
        Self {
            id: *id,
            owner: event.owner.clone(),
            rule: series.rule().cloned(),
            lunar: series.lunar.as_ref().map(|(date, _)| *date),
            named_by_day: series.is_named_by_day(),
            alerts_by_day: event.alerting.is_some() && series.is_all_day(),
            alerts: event.alerting.map(|_| series.alarms.clone()).unwrap_or_default(),
        }
    }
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
