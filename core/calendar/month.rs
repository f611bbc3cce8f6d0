//! A month as something to draw.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};

use async_trait::async_trait;
use chrono::{Datelike, Days, Months, NaiveDate, NaiveTime, TimeDelta, Weekday};

use super::ics::EventOccurrence;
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
    /// A member's is their place among the members, so it is the same in every month.
    Person(usize),
    Family,
    Subscription,
}

impl Colour {
    /// How many people can be told apart.
    pub const PEOPLE: usize = 8;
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
        let (days, people) = (Self::weeks_of(first), People::of(view, members));
        let (mut holidays, mut events) = (BTreeMap::new(), Vec::new());
        for item in &view.items {
            match item {
                AgendaItem::Holiday(holiday) => drop(holidays.insert(holiday.day, one_line(holiday.name(words)))),
                AgendaItem::Event(event) => {
                    let occurrence = &event.occurrence;
                    let title = one_line(&redactor.redact(&occurrence.details.title));
                    events.push(MonthEvent {
                        title: if title.is_empty() { words.untitled_event() } else { title },
                        days: drawn_days(occurrence),
                        time: (!occurrence.all_day).then(|| occurrence.start.time()),
                        colours: people.colours(event),
                        restricted: event.about.owner.audience() != Audience::Household,
                    });
                }
            }
        }
        let meaning = |colour: &Colour| match *colour {
            Colour::Person(index) => (*colour, one_line(&redactor.redact(people.name(index)))),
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

/// An evening that runs past midnight is on its first day only, or it would look like two days away.
fn drawn_days(occurrence: &EventOccurrence) -> RangeInclusive<NaiveDate> {
    let (first, last) = occurrence.days().into_inner();
    let is_short = !occurrence.all_day && occurrence.end - occurrence.start < TimeDelta::days(1);
    first..=if is_short { first } else { last }
}

/// Who has which colour.
struct People<'a> {
    members: &'a Members,
    everyone: Vec<Member>,
    /// Those who go and are no members, by the colours that the members leave free.
    others: BTreeMap<usize, String>,
}

impl<'a> People<'a> {
    fn of(view: &View, members: &'a Members) -> Self {
        let everyone = members.all();
        let going = view.events().flat_map(|event| &event.occurrence.details.who);
        let names: BTreeSet<_> = going.filter(|it| it.member(members).is_none()).map(|it| &it.name).collect();
        let (free, mut others) = (everyone.len()..Colour::PEOPLE, BTreeMap::new());
        for name in names {
            // The name picks where the search begins, so that a child keeps their colour from month to month.
            let start = name.bytes().map(usize::from).sum::<usize>() % free.len().max(1);
            let colour = free.clone().cycle().skip(start).take(free.len()).find(|it| !others.contains_key(it));
            others.extend(colour.map(|colour| (colour, name.clone())));
        }
        Self { members, everyone, others }
    }

    fn name(&self, colour: usize) -> &str {
        self.others.get(&colour).unwrap_or_else(|| &self.everyone[colour].name)
    }

    /// Of those who go. A private event that names nobody is its owner's.
    fn colours(&self, event: &ShownEvent) -> Vec<Colour> {
        let details = &event.occurrence.details;
        let mut going = details.members(self.members);
        match event.about.owner {
            EventOwner::Subscription(_) => return vec![Colour::Subscription],
            EventOwner::Audience(Audience::Member(owner)) if details.who.is_empty() => going.push(owner),
            EventOwner::Audience(_) => {}
        }
        let members = (0..self.everyone.len()).filter(|place| going.contains(&self.everyone[*place].id));
        let others = self.others.iter().filter(|(_, name)| details.who.iter().any(|it| it.name == **name));
        let colours: Vec<_> = members.chain(others.map(|(colour, _)| *colour)).map(Colour::Person).collect();
        if colours.is_empty() { vec![Colour::Family] } else { colours }
    }
}
