//! Adding, changing and removing an event, for whoever may see it.

use std::sync::Arc;

use super::CalendarTool;
use super::args::{Args, Id};
use super::edit::EventEdit;
use super::report::Report;
use crate::base::{Address, Audience, Caller};
use crate::calendar::ics::{DetailsEdit, Draft, Series, UnreadableEvent};
use crate::calendar::view::EventFacts;
use crate::calendar::{Alerting, Event, EventOwner, Occurrence, Record, ShownEvent, When};
use crate::tool::ToolError;

const LONGEST_TITLE: usize = 500;

pub struct Saved {
    pub verb: &'static str,
    pub record: Record,
    pub series: Series,
    /// The occurrence that was changed, or else the first.
    pub shown: Occurrence,
    /// Changed occurrences that no longer fit.
    pub dropped: usize,
}

/// What an `id` names.
struct Target {
    record: Record,
    series: Series,
    occurrence: Option<Occurrence>,
}

impl CalendarTool {
    pub(super) async fn add(&self, caller: &Caller, args: &Args) -> Result<Saved, ToolError> {
        let zone = self.calendar.zone;
        let mut draft = Draft::blank(&(self.new_uid)(), zone);
        title(args)?.ok_or_else(|| ToolError::new("Give a `title`."))?;
        draft.set_details(&details(args)?);
        EventEdit { args, zone }.reschedule(&mut draft, None)?;
        if owner(caller, args, None) == EventOwner::HOUSEHOLD {
            self.calendar.catch_up().await?;
        }
        self.save(caller, args, draft, None).await
    }

    pub(super) async fn change(&self, caller: &Caller, args: &Args) -> Result<Saved, ToolError> {
        let texts = [&args.title, &args.start, &args.end, &args.repeat];
        if texts.iter().all(|text| text.is_none()) && args.alerts.is_none() && args.shared.is_none() {
            return Err(ToolError::new("Give what to change: title, start, end, repeat, alerts or shared."));
        }
        let _write_lock = self.calendar.write_lock.lock().await;
        let target = self.target(caller, args, args.from.as_deref()).await?;
        let edit = EventEdit { args, zone: self.calendar.zone };
        let mut draft = Draft::open(&target.record.event.ics, edit.zone)?;
        let mut dropped = 0;
        if let Some(occurrence) = &target.occurrence {
            let old = &target.record.event.owner;
            if args.repeat.is_some() || args.alerts.is_some() || owner(caller, args, Some(old)) != *old {
                let id = target.record.id;
                return Err(ToolError(format!("repeat, alerts and shared belong to the whole series: use id {id}.")));
            }
            let start = args.start.as_ref().map(|start| args.when(start, edit.zone)).transpose()?;
            draft.change(&target.series, occurrence, &details(args)?, edit.times(start, Some(occurrence))?);
        } else {
            draft.set_details(&details(args)?);
            dropped = edit.reschedule(&mut draft, Some(&target.series))?;
        }
        Ok(Saved { dropped, ..self.save(caller, args, draft, Some(target)).await? })
    }

    pub(super) async fn remove(&self, caller: &Caller, args: &Args, report: &mut Report) -> Result<(), ToolError> {
        let calendar = &self.calendar;
        let _write_lock = calendar.write_lock.lock().await;
        let day = args.from.as_deref().or(args.start.as_deref());
        let Target { record, series, occurrence } = self.target(caller, args, day).await?;
        let mut rest = None;
        if let Some(slot) = occurrence.as_ref().and_then(|occurrence| occurrence.slot) {
            let mut draft = Draft::open(&record.event.ics, calendar.zone)?;
            draft.skip(&series, slot);
            rest = draft.finish(calendar.clock.now());
        }
        let verb = match rest {
            Some(object) => {
                calendar.write(Some(&record), Event { ics: object.ics, ..record.event.clone() }).await?;
                "Removed this occurrence only:"
            }
            None => {
                calendar.erase(&record).await?;
                if series.repeats() { "Removed the whole series:" } else { "Removed:" }
            }
        };
        let occurrence = occurrence.or_else(|| series.first()).ok_or(UnreadableEvent::Date)?;
        report.entry(
            verb,
            &ShownEvent { occurrence, about: Arc::new(EventFacts::new(&record, &series)), clashes: false },
        );
        Ok(())
    }

    /// As the server has it now. A `day` beside the id of a series means that day's occurrence.
    async fn target(&self, caller: &Caller, args: &Args, day: Option<&str>) -> Result<Target, ToolError> {
        let calendar = &self.calendar;
        let id = Id::parse(args.id.as_deref())?;
        let mut record = self.visible(caller, id).await?;
        if record.event.owner == EventOwner::HOUSEHOLD || args.shared == Some(true) {
            calendar.catch_up().await?;
            record = self.visible(caller, id).await?;
        }
        let series = Series::read(&record.event.ics, calendar.zone)?;
        let slot = match id.slot {
            None => day.map(|day| args.when(day, calendar.zone)).transpose()?,
            slot => slot,
        };
        let occurrence = slot.filter(|_| series.repeats()).map(|slot: When| {
            series
                .find(slot)
                .ok_or_else(|| ToolError(format!("Event {} has no occurrence at {slot}. Show it again.", id.event)))
        });
        Ok(Target { occurrence: occurrence.transpose()?, record, series })
    }

    /// An event that the scope may not see is answered like one that doesn't exist.
    async fn visible(&self, caller: &Caller, id: Id) -> Result<Record, ToolError> {
        let own = caller.place.scope.member().map(Audience::Member).map(EventOwner::Audience);
        let record = self.calendar.store.record(id.event).await?;
        record
            .filter(|record| record.event.owner == EventOwner::HOUSEHOLD || Some(&record.event.owner) == own.as_ref())
            .ok_or_else(|| {
                ToolError(format!("There is no event {} that can be changed from here. Show the day again.", id.event))
            })
    }

    async fn save(
        &self,
        caller: &Caller,
        args: &Args,
        mut draft: Draft,
        old: Option<Target>,
    ) -> Result<Saved, ToolError> {
        let calendar = &self.calendar;
        let owner = owner(caller, args, old.as_ref().map(|old| &old.record.event.owner));
        let alerting = self.set_alerts(caller, args, &mut draft, &owner, old.as_ref())?;
        let object = draft.finish(calendar.clock.now()).ok_or(UnreadableEvent::Date)?;
        let series = Series::read(&object.ics, calendar.zone)?;
        let shown = match old.as_ref().and_then(|old| old.occurrence.as_ref()?.slot) {
            Some(slot) => series.find(slot),
            None => series.first(),
        };
        let verb = match &old {
            None => "Added:",
            Some(Target { occurrence: Some(_), .. }) => "Changed this occurrence only:",
            Some(_) if series.repeats() => "Changed the whole series:",
            Some(_) => "Changed:",
        };
        let (shown, event) =
            (shown.ok_or(UnreadableEvent::Date)?, Event { alerting, ..Event::new(owner, object, None) });
        let id = calendar.write(old.as_ref().map(|old| &old.record), event.clone()).await?;
        Ok(Saved { verb, record: Record { id, event }, series, shown, dropped: 0 })
    }

    /// Writes the alarms, and returns where their alerts go.
    fn set_alerts(
        &self,
        caller: &Caller,
        args: &Args,
        draft: &mut Draft,
        owner: &EventOwner,
        old: Option<&Target>,
    ) -> Result<Option<Alerting>, ToolError> {
        let anchor = |series: &Series| self.calendar.settings.alert_anchor(series.is_all_day());
        let (new_anchor, now, member) = (anchor(&draft.series()?), self.calendar.clock.now(), caller.member.id);
        let in_dm = Alerting { to: Address::Member(member), member, done_until: now };
        let is_private = *owner != EventOwner::HOUSEHOLD;
        if let Some(leads) = args.leads()? {
            draft.set_alarms(&leads.iter().map(|lead| new_anchor - *lead).collect::<Vec<_>>());
            let to = if is_private || caller.place.scope.member().is_some() { in_dm.to } else { caller.place.address };
            return Ok((!leads.is_empty()).then_some(Alerting { to, ..in_dm }));
        }
        let Some((old, alerting)) = old.and_then(|old| Some((old, old.record.event.alerting?))) else {
            return Ok(None);
        };
        let shift = new_anchor - anchor(&old.series);
        if !shift.is_zero() {
            draft.set_alarms(&old.series.alarms.iter().map(|offset| *offset + shift).collect::<Vec<_>>());
        }
        // The member who moves an event needs no late alert for its new time.
        let moved = args.start.is_some() || args.repeat.is_some();
        let done_until = if moved { now } else { alerting.done_until };
        Ok(Some(Alerting { done_until, ..if is_private { in_dm } else { alerting } }))
    }
}

/// New events are private in a DM and the household's in a channel, unless `shared` says otherwise.
fn owner(caller: &Caller, args: &Args, old: Option<&EventOwner>) -> EventOwner {
    match (args.shared, old) {
        (None, Some(old)) => old.clone(),
        (shared, _) if shared.unwrap_or(caller.place.scope.member().is_none()) => EventOwner::HOUSEHOLD,
        _ => EventOwner::Audience(Audience::Member(caller.member.id)),
    }
}

fn details(args: &Args) -> Result<DetailsEdit, ToolError> {
    Ok(DetailsEdit { title: title(args)?.map(str::to_owned), ..DetailsEdit::default() })
}

fn title(args: &Args) -> Result<Option<&str>, ToolError> {
    match args.title.as_deref() {
        Some(title) if title.chars().count() > LONGEST_TITLE => {
            Err(ToolError(format!("A title can have at most {LONGEST_TITLE} characters.")))
        }
        title => Ok(title),
    }
}
