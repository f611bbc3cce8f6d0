//! Showing some days, or what matches a text.

use chrono::{NaiveTime, TimeDelta};

use super::call::CalendarCall;
use super::report::{Report, dated};
use crate::base::MatchKey;
use crate::calendar::{AgendaItem, When};
use crate::tool::{ToolError, ToolResult};
use crate::words::Words;

const MOST_SHOWN: usize = 150;
/// A lunar year can be this long.
const SEARCHED_DAYS: i64 = 385;

/// A week unless `to` is given; with words to look for, a year of what matches them.
pub async fn show(call: &CalendarCall<'_>) -> ToolResult {
    let CalendarCall { calendar, args, .. } = call;
    let wanted = args.searched_words();
    let given = |text: Option<&String>| text.map(|text| args.when(text, calendar.zone)).transpose();
    let from = given(args.from.as_ref().or(args.start.as_ref()))?.map_or_else(|| calendar.today(), When::day);
    let last = match given(args.to.as_ref().or(args.end.as_ref()))? {
        Some(When::Time(to)) if to.time() == NaiveTime::MIN && to.date() > from => to.date() - TimeDelta::days(1),
        Some(to) => to.day(),
        None => from + TimeDelta::days(if wanted.is_empty() { 6 } else { SEARCHED_DAYS }),
    };
    if last < from {
        return Err(ToolError(format!("`to` ({last}) is before `from` ({from}).")));
    }
    let mut view = calendar.view(&call.visible, from..last + TimeDelta::days(1), calendar.settings.timeout()).await?;
    let mut heading = format!("{} through {}", dated(When::Day(from)), dated(When::Day(last)));
    if !wanted.is_empty() {
        let terms: Vec<_> = wanted.iter().copied().map(MatchKey::of).collect();
        view.items.retain(|item| {
            let text = searched_text(item, calendar.words);
            terms.iter().all(|term| text.0.contains(&term.0))
        });
        heading += &format!(", matching \"{}\"", wanted.join(" "));
    }
    let mut report = Report::new(calendar);
    report.warn(&view.warnings);
    report.say(match (view.items.is_empty(), view.warnings.iter().any(|warning| warning.outage().is_some())) {
        (false, _) => format!("{heading}:"),
        (true, false) => format!("{heading}: no events."),
        (true, true) => format!("{heading}: unknown."),
    });
    view.items.iter().take(MOST_SHOWN).for_each(|item| report.item(item));
    if view.events().any(|event| event.occurrence.slot.is_some()) {
        report.say("An id with @ is one occurrence; its number alone is the whole series.");
    }
    if let Some(next) = view.items.get(MOST_SHOWN) {
        report.say(format!("{} more; show again from {}.", view.items.len() - MOST_SHOWN, next.when().day()));
    }
    Ok(report.finish())
}

fn searched_text(item: &AgendaItem, words: Words) -> MatchKey {
    match item {
        AgendaItem::Holiday(holiday) => MatchKey::of(holiday.name(words)),
        AgendaItem::Event(event) => {
            let details = &event.occurrence.details;
            MatchKey::of(&[&*details.title, &details.place, &details.names(), &details.note].join("|"))
        }
    }
}
