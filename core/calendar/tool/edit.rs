//! Working out what `add`, `change` and `remove` would do. Nothing is stored here.

use chrono::TimeDelta;

use super::call::{CalendarCall, Target};
use super::details::details;
use super::schedule::Scheduling;
use crate::base::{Address, Audience};
use crate::calendar::ics::{Draft, Series, UnreadableEvent};
use crate::calendar::{Alerting, Event, EventOccurrence, EventOwner, Record};
use crate::tool::ToolError;

pub struct EventEdit {
    pub kind: EditKind,
    pub before: Option<Record>,
    /// `None` if nothing is left of it.
    pub after: Option<Event>,
    /// Those who saw it may lose it, or some of its occurrences.
    pub deletes: bool,
    /// As it will be, or as it was if it is removed.
    pub series: Series,
    /// The occurrence that is changed, or else the first.
    pub shown: EventOccurrence,
    /// What the model must be told.
    pub remarks: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EditKind {
    Add,
    Change(EditExtent),
    Remove(EditExtent),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EditExtent {
    /// An event that doesn't repeat.
    Single,
    Occurrence,
    Series,
}

impl EventEdit {
    /// The event as it will be, or as it was if it is removed.
    pub fn event(&self) -> &Event {
        self.after.as_ref().or(self.before.as_ref().map(|old| &old.event)).expect("an edit has a before or an after")
    }

    /// Of before and after.
    pub fn narrowest_audience(&self) -> Audience {
        match (self.event().owner.audience(), &self.before) {
            (Audience::Household, Some(old)) => old.event.owner.audience(),
            (audience, _) => audience,
        }
    }
}

impl EditExtent {
    fn of(target: &Target) -> Self {
        match &target.occurrence {
            Some(_) => Self::Occurrence,
            None if target.series.repeats() => Self::Series,
            None => Self::Single,
        }
    }
}

pub async fn add(call: &CalendarCall<'_>, uid: &str) -> Result<EventEdit, ToolError> {
    let CalendarCall { calendar, members, caller, args, .. } = call;
    let details = details(call)?;
    if details.title.is_none() {
        return Err(ToolError::new("Give a `title`."));
    }
    let mut draft = Draft::blank(uid, calendar.zone);
    draft.set_details(&details);
    Scheduling { args, zone: calendar.zone }.reschedule(&mut draft, None)?;
    let audience = members.audience_of_new(&caller.place, caller.member.id, args.shared);
    let mut edit = finish(call, draft, audience, args.leads()?, None)?;
    if audience != members.audience_of(caller.place.scope) {
        edit.remarks.push(who_sees(audience).into());
    }
    if audience == Audience::Household {
        calendar.catch_up().await?;
    }
    Ok(edit)
}

pub async fn change(call: &CalendarCall<'_>) -> Result<EventEdit, ToolError> {
    let CalendarCall { calendar, members, caller, args, .. } = call;
    if !args.changes_something() && args.alerts.is_none() && args.who.is_none() && args.shared.is_none() {
        return Err(ToolError::new(
            "Give what to change: title, start, end, place, note, who, repeat, alerts or shared.",
        ));
    }
    let target = call.target(args.from.as_deref()).await?;
    let (id, was) = (target.record.id, target.record.event.owner.audience());
    let (mut details, mut leads, mut remarks) = (details(call)?, args.leads()?, Vec::new());

    // Some models fill in every argument. Beside a real change, `false` and `[]` must take nothing away.
    let says_private = args.shared == Some(false);
    let says_no_alerts = args.alerts.as_ref().is_some_and(Vec::is_empty);
    let says_nobody = args.who.as_ref().is_some_and(Vec::is_empty);
    let blanks = [says_private, says_no_alerts, says_nobody].into_iter().filter(|said| *said).count();
    let ignores_blanks = args.changes_something() || blanks > 1;
    if says_no_alerts && ignores_blanks {
        leads = None;
        let kept = "Its alerts were kept. To remove them, give alerts: [\"none\"].";
        remarks.extend(target.record.event.alerting.map(|_| kept.into()));
    }
    if says_nobody && ignores_blanks {
        details.who = None;
    }
    let audience = match args.shared {
        Some(true) => Audience::Household,
        Some(false) if was == Audience::Household && ignores_blanks => {
            remarks
                .push("It is still the family's. To take it from them, call change with only `shared`: false.".into());
            was
        }
        Some(false) if was == Audience::Household => {
            members.audience_of_new(&caller.place, caller.member.id, Some(false))
        }
        _ => was,
    };
    remarks.extend((audience != was).then(|| who_sees(audience).into()));

    let scheduling = Scheduling { args, zone: calendar.zone };
    let mut draft = Draft::open(&target.record.event.ics, calendar.zone)?;
    if let Some(occurrence) = &target.occurrence {
        if args.repeat.is_some() || leads.is_some() || audience != was {
            return Err(ToolError(format!("repeat, alerts and shared belong to the whole series: use id {id}.")));
        }
        let start = args.start.as_ref().map(|start| args.when(start, calendar.zone)).transpose()?;
        draft.change(&target.series, occurrence, &details, scheduling.times(start, Some(occurrence))?);
    } else {
        draft.set_details(&details);
        let dropped = scheduling.reschedule(&mut draft, Some(&target.series))?;
        let said = format!("Separately changed occurrences that no longer fit, and were removed: {dropped}.");
        remarks.extend((dropped > 0).then_some(said));
    }
    let deletes =
        (audience != was && audience != Audience::Household) || (args.repeat.is_some() && target.series.repeats());
    Ok(EventEdit { deletes, remarks, ..finish(call, draft, audience, leads, Some(target))? })
}

pub async fn remove(call: &CalendarCall<'_>) -> Result<EventEdit, ToolError> {
    let CalendarCall { calendar, args, .. } = call;
    let target = call.target(args.from.as_deref().or(args.start.as_deref())).await?;
    let mut after = None;
    if let Some(slot) = target.occurrence.as_ref().and_then(|occurrence| occurrence.slot) {
        let mut draft = Draft::open(&target.record.event.ics, calendar.zone)?;
        draft.skip(&target.series, slot);
        after = draft.finish(calendar.clock.now()).map(|rest| Event { ics: rest.ics, ..target.record.event.clone() });
    }
    let kind = EditKind::Remove(EditExtent::of(&target));
    let Target { record, series, occurrence } = target;
    let shown = occurrence.or_else(|| series.first()).ok_or(UnreadableEvent::Date)?;
    Ok(EventEdit { kind, before: Some(record), after, deletes: true, series, shown, remarks: Vec::new() })
}

fn finish(
    call: &CalendarCall<'_>,
    mut draft: Draft,
    audience: Audience,
    leads: Option<Vec<TimeDelta>>,
    old: Option<Target>,
) -> Result<EventEdit, ToolError> {
    let alerting = set_alerts(call, &mut draft, audience, leads, old.as_ref())?;
    let object = draft.finish(call.calendar.clock.now()).ok_or(UnreadableEvent::Date)?;
    let series = Series::read(&object.ics, call.calendar.zone)?;
    let shown = match old.as_ref().and_then(|old| old.occurrence.as_ref()?.slot) {
        Some(slot) => series.find(slot),
        None => series.first(),
    };
    Ok(EventEdit {
        kind: old.as_ref().map_or(EditKind::Add, |old| EditKind::Change(EditExtent::of(old))),
        before: old.map(|old| old.record),
        after: Some(Event { alerting, ..Event::new(EventOwner::Audience(audience), object, None) }),
        deletes: false,
        shown: shown.ok_or(UnreadableEvent::Date)?,
        series,
        remarks: Vec::new(),
    })
}

/// Writes the alarms, and returns where their alerts go.
fn set_alerts(
    call: &CalendarCall<'_>,
    draft: &mut Draft,
    audience: Audience,
    leads: Option<Vec<TimeDelta>>,
    old: Option<&Target>,
) -> Result<Option<Alerting>, ToolError> {
    let CalendarCall { calendar, members, caller, args, .. } = call;
    let anchor = |series: &Series| calendar.settings.alert_anchor(series.is_all_day());
    let (new_anchor, now, member) = (anchor(&draft.series()?), calendar.clock.now(), caller.member.id);
    let stays_here = caller.place.scope.member().is_none() && call.visible.includes(audience);
    let to = if stays_here { caller.place.address } else { Address::Member(member) };
    let afresh = Alerting { to, member, done_until: now };
    if let Some(leads) = leads {
        draft.set_alarms(&leads.iter().map(|lead| new_anchor - *lead).collect::<Vec<_>>());
        return Ok((!leads.is_empty()).then_some(afresh));
    }
    let Some((old, alerting)) = old.and_then(|old| Some((old, old.record.event.alerting?))) else {
        return Ok(None);
    };
    let shift = new_anchor - anchor(&old.series);
    if !shift.is_zero() {
        draft.set_alarms(&old.series.alarms.iter().map(|offset| *offset + shift).collect::<Vec<_>>());
    }
    // The member who moves an event needs no late alert for its new time.
    let done_until = if args.moves() { now } else { alerting.done_until };
    let may_stay = members.visible_at(alerting.to).includes(audience);
    Ok(Some(Alerting { done_until, ..if may_stay { alerting } else { afresh } }))
}

fn who_sees(audience: Audience) -> &'static str {
    match audience {
        Audience::Household => "The whole family sees it, on their phones too.",
        Audience::Member(_) => "Only this member sees it, in their DM: it is not on the family's calendar.",
        Audience::Channel(_) => "Only those who can view this channel see it: it is not on the family's calendar.",
    }
}
