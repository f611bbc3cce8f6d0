//! A month as something to draw.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use async_trait::async_trait;
use chrono::{Datelike, Days, Months, NaiveDate, NaiveTime, Weekday};

use super::store::EventOwner;
use super::view::{AgendaItem, ShownEvent, View};
use crate::base::text::one_line;
use crate::base::{Audience, Member};
use crate::members::Members;
use crate::secrets::Redactor;
use crate::words::Words;

#[async_trait]
pub trait MonthPainter: Send + Sync {
    /// A PNG.
    ///
    /// # Errors
    /// What the machine lacks, for the log.
    async fn paint(&self, month: &Month) -> Result<Vec<u8>, String>;
}

#[derive(Clone, Debug)]
pub struct Month {
    pub title: String,
    /// From Sunday.
    pub weekdays: Vec<String>,
    pub first: NaiveDate,
    /// Whole weeks, which reach into the months before and after.
    pub days: Range<NaiveDate>,
    pub today: NaiveDate,
    pub holidays: BTreeMap<NaiveDate, String>,
    /// By their start.
    pub events: Vec<MonthEvent>,
    /// What each colour in use means.
    pub legend: BTreeMap<Colour, String>,
    /// What a dashed outline means, if any event has one.
    pub restricted_label: Option<String>,
}

#[derive(Clone, Debug)]
pub struct MonthEvent {
    pub title: String,
    pub days: RangeInclusive<NaiveDate>,
    /// `None` for an all-day event.
    pub time: Option<NaiveTime>,
    /// At least one.
    pub colours: Vec<Colour>,
    /// Not everyone in the family sees it.
    pub restricted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Colour {
    /// By their place among the members, so it is the same in every month.
    Member(usize),
    Family,
    Subscription,
}

impl Month {
    /// The weeks, from Sunday, that hold the month which begins on `first`.
    pub(super) fn weeks_of(first: NaiveDate) -> Range<NaiveDate> {
        let last = first + Months::new(1) - Days::new(1);
        first.week(Weekday::Sun).first_day()..last.week(Weekday::Sun).last_day() + Days::new(1)
    }

    /// The outbox redacts only text, so secrets are taken out of the picture's words here.
    pub(super) fn new(
        first: NaiveDate,
        view: &View,
        today: NaiveDate,
        members: &Members,
        redactor: &Redactor,
        words: Words,
    ) -> Self {
        let (days, everyone) = (Self::weeks_of(first), members.all());
        let (mut holidays, mut events) = (BTreeMap::new(), Vec::new());
        for item in &view.items {
            match item {
                AgendaItem::Holiday(holiday) => drop(holidays.insert(holiday.day, one_line(holiday.name(words)))),
                AgendaItem::Event(event) => {
                    let occurrence = &event.occurrence;
                    let title = one_line(&redactor.redact(&occurrence.details.title));
                    events.push(MonthEvent {
                        title: if title.is_empty() { words.untitled_event() } else { title },
                        days: occurrence.days(),
                        time: (!occurrence.all_day).then(|| occurrence.start.time()),
                        colours: colours(event, members, &everyone),
                        restricted: event.about.owner.audience() != Audience::Household,
                    });
                }
            }
        }
        let meaning = |colour: &Colour| match *colour {
            Colour::Member(index) => (*colour, one_line(&everyone[index].name)),
            Colour::Family => (*colour, words.legend_family()),
            Colour::Subscription => (*colour, words.legend_subscription()),
        };
        Self {
            title: words.month_name(first),
            weekdays: days.start.iter_days().take(7).map(|day| words.weekday_letters(day.weekday())).collect(),
            legend: events.iter().flat_map(|event| &event.colours).map(meaning).collect(),
            restricted_label: events.iter().any(|event| event.restricted).then(|| words.legend_restricted()),
            first,
            days,
            today,
            holidays,
            events,
        }
    }
}

/// Those of the members who go. A private event that names nobody is its owner's.
fn colours(event: &ShownEvent, members: &Members, everyone: &[Member]) -> Vec<Colour> {
    let mut going = event.occurrence.details.members(members);
    match event.about.owner {
        EventOwner::Subscription(_) => return vec![Colour::Subscription],
        EventOwner::Audience(Audience::Member(owner)) if going.is_empty() => going.push(owner),
        EventOwner::Audience(_) => {}
    }
    let places = everyone.iter().enumerate().filter(|(_, member)| going.contains(&member.id));
    let colours: Vec<_> = places.map(|(index, _)| Colour::Member(index)).collect();
    if colours.is_empty() { vec![Colour::Family] } else { colours }
}
