//! Reading a series from its iCalendar object.

use std::sync::Arc;

use calcard::common::PartialDateTime;
use calcard::icalendar::{
    ICalendar, ICalendarComponent, ICalendarEntry, ICalendarParameterName as Parameter,
    ICalendarParameterValue as ParameterValue, ICalendarPeriod, ICalendarProperty as Property, ICalendarRelated,
    ICalendarStatus, ICalendarValue as Value,
};
use chrono::TimeDelta;
use chrono_tz::Tz;

use super::details::Details;
use super::properties::{LUNAR_DATE, LUNAR_RULE, own_texts, value, values};
use super::rule::Rule;
use super::series::{Inconsistency, Part, Series};
use super::zone::{Moment, Zone};

/// Longer ones are mistakes, and would overflow a date.
const LONGEST_EVENT: TimeDelta = TimeDelta::days(36_525);

/// Why an event can't be placed in time. It quotes nothing, since strangers may have written the event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UnreadableEvent {
    #[error("its start is missing, or one of its dates is not a real one")]
    Date,
    #[error("its time zone is unknown, and the file doesn't define it")]
    Zone,
    #[error("its repeat rule is invalid or not supported")]
    Rule,
}

impl Series {
    /// Dates, and times that name no zone, are read in `zone`.
    pub fn read(ics: &str, zone: Tz) -> Result<Self, UnreadableEvent> {
        // Some programs write this for "no count", and calcard would read it as 1.
        let calendar = ICalendar::parse(ics.replace(";COUNT=-1", "")).map_err(|_| UnreadableEvent::Date)?;
        let reader = Reader { calendar: &calendar, household: Zone::Named(zone) };
        let mut series = Self::empty(zone);
        let events = calendar.components.iter().filter(|component| component.component_type.is_event());
        for (index, event) in events.enumerate() {
            let part = reader.part(index, event)?;
            if part.replaces.is_none() || index == 0 {
                series.alarms = reader.alarms(event, &part);
            }
            if part.replaces.is_some() {
                series.overrides.push(part);
            } else {
                reader.repeats(event, &part.start.zone, &mut series)?;
                series.master = Some(part);
            }
        }
        Ok(series)
    }
}

struct Reader<'a> {
    calendar: &'a ICalendar,
    household: Zone,
}

impl Reader<'_> {
    fn part(&self, index: usize, event: &ICalendarComponent) -> Result<Part, UnreadableEvent> {
        let stated = |name, floating: &Zone| {
            let first = values(event, name).next();
            first.map(|(entry, value)| self.moment(entry, value.as_partial_date_time(), floating)).transpose()
        };
        let start = stated(&Property::Dtstart, &self.household)?;
        let replaces = stated(&Property::RecurrenceId, start.as_ref().map_or(&self.household, |start| &start.zone))?;
        let start = start.or_else(|| replaces.clone()).ok_or(UnreadableEvent::Date)?;
        let end = stated(&Property::Dtend, &start.zone)?;
        let length = match (&end, value(event, &Property::Duration)) {
            (Some(end), _) if start.date_only => end.day() - start.day(),
            (Some(end), _) => end.instant() - start.instant(),
            (None, Some(Value::Duration(duration))) => TimeDelta::seconds(duration.as_seconds()),
            (None, _) => TimeDelta::zero(),
        };
        let mixed = end.is_some_and(|end| end.date_only != start.date_only).then_some(Inconsistency::Mixed);
        let inconsistency = mixed.or((length < TimeDelta::zero()).then_some(Inconsistency::Backwards));
        Ok(Part {
            index,
            length: length.clamp(TimeDelta::days(start.date_only.into()), LONGEST_EVENT),
            start,
            details: Arc::new(Details::read(event)),
            cancelled: event.status() == Some(&ICalendarStatus::Cancelled),
            onward: event.property(&Property::RecurrenceId).is_some_and(|id| id.has_parameter(&Parameter::Range)),
            replaces,
            inconsistency,
        })
    }

    fn repeats(&self, event: &ICalendarComponent, zone: &Zone, series: &mut Series) -> Result<(), UnreadableEvent> {
        if event.has_property(&Property::Exrule) {
            return Err(UnreadableEvent::Rule);
        }
        for (_, rule) in values(event, &Property::Rrule) {
            series.rules.push(Rule::new(Some(rule)).map_err(|_| UnreadableEvent::Rule)?);
        }
        for (entry, value) in values(event, &Property::Exdate) {
            series.skipped.push(self.moment(entry, value.as_partial_date_time(), zone)?);
        }
        for (entry, value) in values(event, &Property::Rdate) {
            let moment = |stated| self.moment(entry, stated, zone);
            let (start, length) = match value {
                Value::Period(ICalendarPeriod::Range { start, end }) => {
                    let start = moment(Some(start))?;
                    let length = moment(Some(end))?.instant() - start.instant();
                    (start, Some(length))
                }
                Value::Period(ICalendarPeriod::Duration { start, duration }) => {
                    (moment(Some(start))?, Some(TimeDelta::seconds(duration.as_seconds())))
                }
                _ => (moment(value.as_partial_date_time())?, None),
            };
            series.added.push((start, length.map(|length| length.clamp(TimeDelta::zero(), LONGEST_EVENT))));
        }
        let own = |name| own_texts(event, name).join(";");
        series.stated_lunar = own(LUNAR_DATE).parse().ok().and_then(|date| Some((date, own(LUNAR_RULE).parse().ok()?)));
        // A phone that set a repeat of its own, or none, has made it a solar event.
        if series.rules.is_empty() && !series.added.is_empty() {
            series.lunar = series.stated_lunar.clone();
        }
        Ok(())
    }

    /// How long after the start each goes off: mostly a negative time.
    fn alarms(&self, event: &ICalendarComponent, part: &Part) -> Vec<TimeDelta> {
        let alarms = event.component_ids.iter().filter_map(|id| self.calendar.component_by_id(*id));
        let triggers = alarms.flat_map(|alarm| values(alarm, &Property::Trigger));
        let offsets = triggers.filter_map(|(entry, trigger)| match trigger {
            Value::Duration(offset) => {
                let from_end =
                    entry.parameter(&Parameter::Related) == Some(&ParameterValue::Related(ICalendarRelated::End));
                Some(TimeDelta::seconds(offset.as_seconds()) + part.length * from_end.into())
            }
            _ => {
                let time = self.moment(entry, trigger.as_partial_date_time(), &part.start.zone).ok()?;
                Some(time.instant() - part.start.instant())
            }
        });
        // Apple writes "no alarm" as one in 1976.
        offsets.filter(|offset| offset.abs() <= Series::FARTHEST_ALARM).collect()
    }

    fn moment(
        &self,
        entry: &ICalendarEntry,
        stated: Option<&PartialDateTime>,
        floating: &Zone,
    ) -> Result<Moment, UnreadableEvent> {
        let stated = stated.ok_or(UnreadableEvent::Date)?;
        let zone = match entry.tz_id() {
            _ if !stated.has_time() => self.household.clone(),
            Some(id) if !stated.has_zone() && !id.is_empty() => {
                Zone::find(id, self.calendar).ok_or(UnreadableEvent::Zone)?
            }
            _ => floating.clone(),
        };
        Moment::new(stated, zone).ok_or(UnreadableEvent::Date)
    }
}
