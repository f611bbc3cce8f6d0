//! The coming week, for the model, before it has asked.

use chrono::Days;

use super::args::Id;
use crate::base::text::preview;
use crate::base::{Audience, StoreError, StoreResult, Visible};
use crate::calendar::{AgendaItem, Calendar, EventOccurrence, EventOwner, ShownEvent, When};
use crate::glance::{MOST_LINES, Section};

const TEXT_WIDTH: usize = 30;

pub async fn coming_week(calendar: &Calendar, visible: &Visible) -> StoreResult<Section> {
    let today = calendar.today();
    let view = calendar.stored_view(visible, today..today + Days::new(7)).await;
    let view = view.map_err(|error| StoreError(error.to_string()))?;
    let lines = view.items.iter().take(MOST_LINES).map(|item| match item {
        AgendaItem::Holiday(holiday) => format!("{} holiday: {}", brief(item.when()), holiday.name(calendar.words)),
        AgendaItem::Event(event) => line(event),
    });
    let caveat = if calendar.copies_are_fresh() { "" } else { " (may be out of date: calendar show checks)" };
    Ok(Section {
        heading: format!("Events, 7 days{caveat}"),
        lines: lines.collect(),
        more: view.items.len().saturating_sub(MOST_LINES),
        see_all: "calendar show",
    })
}

/// `id 12 Fri 03-05 15:00-16:00 치과; at 망원역; who 아빠`. The id comes first, since a long line is cut.
fn line(ShownEvent { occurrence, about, .. }: &ShownEvent) -> String {
    let (details, times) = (&occurrence.details, times(occurrence));
    let slot = occurrence.slot.map(|slot| if about.named_by_day { When::Day(slot.day()) } else { slot });
    let id = Id { event: about.id, slot };
    let whose = match &about.owner {
        EventOwner::Subscription(name) => return format!("{times} from subscription {name} (show to read)"),
        EventOwner::Audience(_) if details.invitation => {
            return format!("id {id} {times} an invitation (show to read)");
        }
        EventOwner::Audience(Audience::Household) => "",
        EventOwner::Audience(Audience::Member(_)) => "; private",
        EventOwner::Audience(Audience::Channel(_)) => "; closed channel's",
    };
    let mut line = format!("id {id} {times} {}{whose}", preview(&details.title, TEXT_WIDTH));
    for (name, text) in [("at", &details.place), ("who", &details.names()), ("note", &details.note)] {
        if !text.is_empty() {
            line += &format!("; {name} {}", preview(text, TEXT_WIDTH));
        }
    }
    line
}

fn times(occurrence: &EventOccurrence) -> String {
    match (occurrence.when(), occurrence.until()) {
        (start, end) if start == end => brief(start),
        (start, end) if start.day() == end.day() => format!("{}-{}", brief(start), end.local().format("%H:%M")),
        (start, end) => format!("{} to {}", brief(start), brief(end)),
    }
}

fn brief(when: When) -> String {
    when.local().format(if when.is_day() { "%a %m-%d" } else { "%a %m-%d %H:%M" }).to_string()
}
