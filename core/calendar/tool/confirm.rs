//! Telling the model what was stored, so that a slip shows at once.

use std::sync::Arc;

use chrono::TimeDelta;

use super::call::CalendarCall;
use super::edit::{EditExtent, EditKind, EventEdit};
use super::report::{Report, dated, next_occurrences};
use crate::calendar::view::EventFacts;
use crate::calendar::when::all_time;
use crate::calendar::{AgendaItem, EventOccurrence, Record, ShownEvent, When};
use crate::tool::{Output, Receipt};

const MOST_NOTED: usize = 5;
/// How far past its next occurrence a repeating event is checked for clashes.
const CLASH_LOOKAHEAD: TimeDelta = TimeDelta::days(60);

pub async fn confirm(call: &CalendarCall<'_>, edit: &EventEdit, id: i64, receipt: Receipt) -> Output {
    let (CalendarCall { calendar, args, .. }, EventEdit { series, shown, .. }) = (call, edit);
    let (mut report, now) = (Report::new(calendar), calendar.clock.now());
    let about = Arc::new(EventFacts::new(&Record { id, event: edit.event().clone() }, series));
    let has_alerts = !about.alerts.is_empty();
    report.entry(verb(edit.kind), &ShownEvent { occurrence: shown.clone(), about, clashes: false });
    edit.remarks.iter().for_each(|remark| report.remark(remark));
    if matches!(edit.kind, EditKind::Remove(_)) {
        return report.with_receipt(receipt);
    }

    let mut coming = vec![shown.clone()];
    if shown.slot.is_none() && series.repeats() {
        coming = next_occurrences(series, now);
        let next: Vec<_> = coming.iter().take(3).map(|occurrence| dated(occurrence.when())).collect();
        match next.is_empty() {
            true => report.remark("Next: none in three years."),
            false => report.say(format!("Next: {}.", next.join(", "))),
        }
    } else if args.moves() && !shown.overlaps(&(now..all_time().end)) {
        report.remark("That is in the past.");
    }
    if let Some((date, day)) = args.sooner_lunar().filter(|(_, day)| *day >= calendar.today()) {
        let day = dated(When::Day(day));
        report.remark(format!("Lunar {date} comes sooner, on {day}. If that is meant too, change `start` to it."));
    }
    if has_alerts && args.alerts.as_ref().is_some_and(|alerts| !alerts.is_empty()) {
        if shown.all_day {
            report.say(calendar.settings.all_day_alert_time.format("Alerts count back from %H:%M.").to_string());
        }
        let next = coming.first().filter(|next| next.start > now);
        if next.is_some_and(|next| series.alarms.iter().any(|offset| next.start + *offset <= now)) {
            report.remark("The time of an alert for the next occurrence has passed, so that one will not come.");
        }
    }
    // A member under a nickname would miss the alerts that the others get.
    let pinged = shown.details.members(call.members).len();
    if has_alerts && (args.who.is_some() || args.alerts.is_some()) && (1..shown.details.who.len()).contains(&pinged) {
        report.remark("Alerts ping only the members in `who`. If another name there means a member, give their id.");
    }
    if args.moves() || args.end.is_some() || args.who.as_ref().is_some_and(|who| !who.is_empty()) {
        note_overlaps(call, id, coming, &mut report).await;
    }
    report.with_receipt(receipt)
}

fn verb(kind: EditKind) -> &'static str {
    match kind {
        EditKind::Add => "Added:",
        EditKind::Change(EditExtent::Single) => "Changed:",
        EditKind::Change(EditExtent::Occurrence) => "Changed this occurrence only:",
        EditKind::Change(EditExtent::Series) => "Changed the whole series:",
        EditKind::Remove(EditExtent::Single) => "Removed:",
        EditKind::Remove(EditExtent::Occurrence) => "Removed this occurrence only:",
        EditKind::Remove(EditExtent::Series) => "Removed the whole series:",
    }
}

/// What clashes with `own`, and what else happens then, of what the caller's place may see.
async fn note_overlaps(call: &CalendarCall<'_>, id: i64, mut own: Vec<EventOccurrence>, report: &mut Report) {
    let Some(first) = own.first().map(|first| first.when().day()) else { return };
    own.retain(|occurrence| occurrence.when().day() <= first + CLASH_LOOKAHEAD);
    let last = own.iter().map(|occurrence| occurrence.until().day()).max().unwrap_or(first);
    let timeout = call.calendar.settings.timeout();
    let view = match call.calendar.view(&call.visible, first..last + TimeDelta::days(1), timeout).await {
        Ok(view) => view,
        Err(error) => return report.remark(format!("Clashes were not checked: {error}.")),
    };
    let (mut clashes, mut others) = (Vec::new(), Vec::new());
    for item in &view.items {
        match item {
            AgendaItem::Holiday(holiday) => {
                others.extend(own.iter().any(|own| own.days().contains(&holiday.day)).then_some(item));
            }
            AgendaItem::Event(event @ ShownEvent { occurrence: other, about, .. }) if about.id != id => {
                match own.iter().find(|own| own.overlaps(&other.span()) || other.overlaps(&own.span())) {
                    Some(own) if own.competes_with(other) => clashes.push(item),
                    // A stranger's words would make the rest of the conversation untrusted, for no gain.
                    Some(_) if !event.is_outside() => others.push(item),
                    _ => {}
                }
            }
            AgendaItem::Event(_) => {}
        }
    }
    if !clashes.is_empty() {
        report.remark("It clashes with:");
        report.items(&clashes, MOST_NOTED);
    }
    if !others.is_empty() {
        report.say("Also then:");
        report.items(&others, MOST_NOTED);
    }
    report.warn(view.warnings.iter().filter(|warning| warning.outage().is_some()));
}
