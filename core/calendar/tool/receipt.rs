//! A change to an event in the member's words.

use chrono::{NaiveDate, TimeDelta};

use super::call::CalendarCall;
use super::edit::{EditExtent, EditKind, EventEdit};
use super::report::next_occurrences;
use crate::base::text::join_present;
use crate::calendar::agenda::spoken_times;
use crate::calendar::days_text::{subject, whose};
use crate::calendar::ics::Series;
use crate::calendar::{EventOccurrence, When};
use crate::chat::literal;
use crate::words::Words;

const TEXT_WIDTH: usize = 80;

/// `📅 일정 추가: 치과 · 망원역 2번 출구 · 아빠 · 3월 5일(금) 오후 3시–4시 · 알림 1일 전`
pub fn summary(call: &CalendarCall<'_>, edit: &EventEdit) -> String {
    let words = call.calendar.words;
    if !call.visible.includes(edit.event().owner.audience()) {
        return words.event_kept_privately();
    }
    let (line, details) = (literal(&description(call, edit), usize::MAX), &edit.shown.details);
    let shows_note = call.args.note.is_some() && !details.note.is_empty() && !details.invitation;
    let note = if shows_note { format!("\n📝 {}", literal(&details.note, TEXT_WIDTH)) } else { String::new() };
    format!("{}: {line}{note}", heading(edit.kind, words))
}

/// What an adult is asked to approve.
pub fn exact_action(call: &CalendarCall<'_>, edit: &EventEdit) -> String {
    format!("{}: {}", heading(edit.kind, call.calendar.words), description(call, edit))
}

fn heading(kind: EditKind, words: Words) -> String {
    match kind {
        EditKind::Add => words.event_added(),
        EditKind::Change(EditExtent::Single) => words.event_changed(),
        EditKind::Change(EditExtent::Occurrence) => words.occurrence_changed(),
        EditKind::Change(EditExtent::Series) => words.series_changed(),
        EditKind::Remove(EditExtent::Single) => words.event_removed(),
        EditKind::Remove(EditExtent::Occurrence) => words.occurrence_removed(),
        EditKind::Remove(EditExtent::Series) => words.series_removed(),
    }
}

fn description(call: &CalendarCall<'_>, edit: &EventEdit) -> String {
    let (calendar, EventEdit { series, shown, .. }) = (call.calendar, edit);
    let (words, today) = (calendar.words, calendar.today());
    // Other conversations are told of a receipt as u1z's own words, so it quotes no stranger.
    let what =
        if shown.details.invitation { words.invitation_event() } else { subject(words, &shown.details, TEXT_WIDTH) };
    let mut parts = vec![what];
    if shown.slot.is_none() && series.repeats() {
        let next = next_occurrences(series, calendar.clock.now());
        parts.extend(repetition(series, shown.when(), today, calendar.zone, words));
        parts.push(words.next_occurrence(times(next.first().unwrap_or(shown), today, words)));
    } else {
        parts.push(times(shown, today, words));
    }
    let had_alerts = edit.before.as_ref().is_some_and(|old| old.event.alerting.is_some());
    if edit.event().alerting.is_some() && !matches!(edit.kind, EditKind::Remove(_)) {
        let anchor = calendar.settings.alert_anchor(series.is_all_day());
        let leads: Vec<_> = series.alarms.iter().map(|offset| lead(anchor - *offset, shown.all_day, words)).collect();
        parts.push(words.event_alerts(leads.join(", ")));
    } else if had_alerts && matches!(edit.kind, EditKind::Change(_)) {
        parts.push(words.event_has_no_alerts());
    }
    let audience = edit.event().owner.audience();
    let is_unusual = audience != call.members.audience_of(call.caller.place.scope);
    parts.extend(whose(words, audience).or_else(|| is_unusual.then(|| words.the_familys())));
    parts.join(" · ")
}

/// `매주 화요일, 6월 30일(수)까지`
fn repetition(series: &Series, first: When, today: NaiveDate, zone: chrono_tz::Tz, words: Words) -> Option<String> {
    let rule = series.rule()?;
    let days = match &series.lunar {
        Some((date, _)) => date.in_words(rule.plain_years().unwrap_or(1), words),
        None => words.rule(rule.parts(), first.day()),
    };
    let until = rule.last_start(zone, first).map(|last| words.until_day(words.brief_date(last.date(), today)));
    let end = until.or_else(|| rule.is_counted().then(|| words.so_many_occurrences(rule.count())));
    Some(join_present([Some(days), end], ", "))
}

/// `내일 오후 3시–4시`
fn times(occurrence: &EventOccurrence, today: NaiveDate, words: Words) -> String {
    spoken_times(words, occurrence, |day| words.spoken_day(day, today))
}

/// `1일 전`
fn lead(lead: TimeDelta, all_day: bool, words: Words) -> String {
    let (days, hours, minutes) = (lead.num_days(), lead.num_hours(), lead.num_minutes());
    match minutes {
        ..=0 if all_day => words.alert_on_the_day(),
        ..=0 => words.alert_at_start(),
        _ if minutes == days * 24 * 60 => words.days_before_event(days),
        _ if minutes == hours * 60 => words.hours_before_event(hours),
        _ => words.minutes_before_event(minutes),
    }
}
