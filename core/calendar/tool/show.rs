//! Showing some days, and an event that was just stored.

use std::sync::Arc;

use chrono::{NaiveTime, TimeDelta};

use super::CalendarTool;
use super::args::Args;
use super::changes::Saved;
use super::report::{Report, dated};
use crate::base::MatchKey;
use crate::base::{Address, Audience, Caller, Visible};
use crate::calendar::view::EventFacts;
use crate::calendar::when::all_time;
use crate::calendar::{AgendaItem, MOST_OCCURRENCES, Occurrence, ShownEvent, When};
use crate::tool::ToolError;
use crate::words::Words;

const MOST_SHOWN: usize = 150;
const MOST_NOTED: usize = 5;
/// How far past its next occurrence a repeating event is checked for clashes.
const CLASH_HORIZON: TimeDelta = TimeDelta::days(60);

impl CalendarTool {
    /// A week unless `to` is given; with `title`, a year of what matches it.
    pub(super) async fn show(&self, caller: &Caller, args: &Args, report: &mut Report) -> Result<(), ToolError> {
        let calendar = &self.calendar;
        let given = |text: Option<&String>| text.map(|text| args.when(text, calendar.zone)).transpose();
        let from = given(args.from.as_ref().or(args.start.as_ref()))?.map_or_else(|| calendar.today(), When::day);
        let last = match given(args.to.as_ref().or(args.end.as_ref()))? {
            Some(When::Time(to)) if to.time() == NaiveTime::MIN && to.date() > from => to.date() - TimeDelta::days(1),
            Some(to) => to.day(),
            None => from + TimeDelta::days(if args.title.is_some() { 385 } else { 6 }),
        };
        if last < from {
            return Err(ToolError(format!("`to` ({last}) is before `from` ({from}).")));
        }
        let days = from..last + TimeDelta::days(1);
        let mut view = calendar.view(&visible(caller), days, calendar.settings.timeout()).await?;
        let mut heading = format!("{} through {}", dated(When::Day(from)), dated(When::Day(last)));
        if let Some(wanted) = &args.title {
            view.items.retain(|item| MatchKey::of(title(item, calendar.words)).0.contains(&MatchKey::of(wanted).0));
            heading += &format!(", titles with \"{wanted}\"");
        }
        report.warn(&view.warnings);
        report.say(match (view.items.is_empty(), view.warnings.iter().any(|warning| warning.outage().is_some())) {
            (false, _) => format!("{heading}:"),
            (true, false) => format!("{heading}: no events."),
            (true, true) => format!("{heading}: unknown."),
        });
        view.items.iter().take(MOST_SHOWN).for_each(|item| report.item(item));
        if view.items.iter().any(|item| matches!(item, AgendaItem::Event(entry) if entry.occurrence.slot.is_some())) {
            report.say("An id with @ is one occurrence; its number alone is the whole series.");
        }
        if let Some(next) = view.items.get(MOST_SHOWN) {
            report.say(format!("{} more; show again from {}.", view.items.len() - MOST_SHOWN, next.when().day()));
        }
        Ok(())
    }

    /// Says what was stored, so that a slip shows at once.
    pub(super) async fn confirm(&self, caller: &Caller, args: &Args, saved: Saved, report: &mut Report) {
        let Saved { verb, record, series, shown, dropped } = saved;
        let now = self.calendar.clock.now();
        let about = Arc::new(EventFacts::new(&record, &series));
        let has_alerts = !about.alerts.is_empty();
        report.entry(verb, &ShownEvent { occurrence: shown.clone(), about, clashes: false });
        let mut coming = vec![shown.clone()];
        if shown.slot.is_none() && series.repeats() {
            let from = now.max(shown.start.to_utc());
            let within = |days| series.occurrences(&(from..from + TimeDelta::days(days)), MOST_OCCURRENCES).ok();
            let enough = |found: &Vec<Occurrence>| found.len() >= 3;
            coming = within(70).filter(enough).or_else(|| within(1150)).unwrap_or_default();
            let next: Vec<_> = coming.iter().take(3).map(|occurrence| dated(occurrence.when())).collect();
            report.say(format!(
                "Next: {}.",
                if next.is_empty() { "none in three years".into() } else { next.join(", ") }
            ));
        } else if !shown.overlaps(&(now..all_time().end)) {
            report.say("That is in the past.");
        }
        if let Some((date, day)) = args.sooner_lunar().filter(|(_, day)| *day >= self.calendar.today()) {
            let day = dated(When::Day(day));
            report.say(format!("Lunar {date} comes sooner, on {day}. If that is meant too, change `start` to it."));
        }
        if let Some(alerting) = record.event.alerting.filter(|_| has_alerts) {
            let place = match alerting.to {
                to if to == caller.place.address => "come here",
                Address::Member(member) if member == caller.member.id => "go to the member's DM",
                _ => "go where they were set",
            };
            let time = self.calendar.settings.all_day_alert_time.format(", counting back from %H:%M");
            report.say(format!("Alerts {place}{}.", if shown.all_day { time.to_string() } else { String::new() }));
            let next = coming.first().filter(|next| next.start > now && args.alerts.is_some());
            if next.is_some_and(|next| series.alarms.iter().any(|offset| next.start + *offset <= now)) {
                report.say("The time of an alert for the next occurrence has passed, so that one will not come.");
            }
        }
        if dropped > 0 {
            report.say(format!("Separately changed occurrences that no longer fit, and were removed: {dropped}."));
        }
        self.note_server_users(caller, record.id, coming, report).await;
    }

    /// Only what the caller's scope may see.
    async fn note_server_users(&self, caller: &Caller, id: i64, mut own: Vec<Occurrence>, report: &mut Report) {
        let Some(first) = own.first().map(|first| first.when().day()) else { return };
        own.retain(|occurrence| occurrence.when().day() <= first + CLASH_HORIZON);
        let last = own.iter().map(|occurrence| occurrence.until().day()).max().unwrap_or(first);
        let (viewer, timeout) = (&visible(caller), self.calendar.settings.timeout());
        let view = match self.calendar.view(viewer, first..last + TimeDelta::days(1), timeout).await {
            Ok(view) => view,
            Err(error) => return report.say(format!("Clashes were not checked: {error}.")),
        };
        let (mut clashes, mut others) = (Vec::new(), Vec::new());
        for item in &view.items {
            match item {
                AgendaItem::Holiday(holiday) => {
                    let then = |own: &Occurrence| (own.when().day()..=own.until().day()).contains(&holiday.day);
                    others.extend(own.iter().any(then).then_some(item));
                }
                AgendaItem::Event(ShownEvent { occurrence: other, about, .. }) if about.id != id => {
                    match own.iter().find(|own| own.overlaps(&other.span()) || other.overlaps(&own.span())) {
                        Some(own) if own.all_day || other.all_day => others.push(item),
                        Some(_) => clashes.push(item),
                        None => {}
                    }
                }
                AgendaItem::Event(_) => {}
            }
        }
        for (heading, items) in [("It clashes with:", clashes), ("Also then:", others)] {
            if !items.is_empty() {
                report.say(heading);
                items.iter().take(MOST_NOTED).for_each(|item| report.item(item));
            }
            if items.len() > MOST_NOTED {
                report.say(format!("- and {} more", items.len() - MOST_NOTED));
            }
        }
        report.warn(&view.warnings.into_iter().filter(|warning| warning.outage().is_some()).collect::<Vec<_>>());
    }
}

fn visible(caller: &Caller) -> Visible {
    Visible::household_and(caller.place.scope.member().map(Audience::Member))
}

fn title(item: &AgendaItem, words: Words) -> &str {
    match item {
        AgendaItem::Holiday(holiday) => holiday.name(words),
        AgendaItem::Event(entry) => &entry.occurrence.details.title,
    }
}
