//! One call of the tool: who makes it, and which event it names.

use super::args::{Args, Id};
use crate::base::{Caller, Visible};
use crate::calendar::ics::{Series, UnreadableEvent};
use crate::calendar::{Calendar, CalendarError, EventOccurrence, EventOwner, Record, ServerError, When};
use crate::members::Members;
use crate::tool::ToolError;

pub struct CalendarCall<'a> {
    pub calendar: &'a Calendar,
    pub members: &'a Members,
    pub caller: &'a Caller,
    pub args: &'a Args,
    pub visible: Visible,
}

/// What an `id` names.
pub struct Target {
    pub record: Record,
    pub series: Series,
    /// `None` for the whole event.
    pub occurrence: Option<EventOccurrence>,
}

impl<'a> CalendarCall<'a> {
    pub fn new(calendar: &'a Calendar, members: &'a Members, caller: &'a Caller, args: &'a Args) -> Self {
        Self { calendar, members, caller, args, visible: members.visible_from(&caller.place) }
    }

    /// As the server has it now. A `day` beside the id of a series means that day's occurrence.
    pub async fn target(&self, day: Option<&str>) -> Result<Target, ToolError> {
        let zone = self.calendar.zone;
        let id = Id::parse(self.args.id.as_deref())?;
        let mut record = self.visible_record(id).await?;
        if record.event.owner == EventOwner::HOUSEHOLD || self.args.shared == Some(true) {
            self.calendar.catch_up().await?;
            record = self.visible_record(id).await?;
        }
        let series = Series::read(&record.event.ics, zone)?;
        let day = day.map(|day| self.args.when(day, zone)).transpose()?;
        let mut occurrence = None;
        if let Some(named) = id.slot.or(day) {
            let only = || series.first().filter(|only| !series.repeats() && only.days().contains(&named.day()));
            let missing = |at: When| ToolError(format!("Event {} has no occurrence at {at}. Show it again.", id.event));
            let found = series.find(named).or_else(only).ok_or_else(|| missing(named))?;
            if let Some(day) = day.filter(|day| day.day() != named.day() && !found.days().contains(&day.day())) {
                return Err(ToolError(format!("id {id} is not on {day}. Give only the id of the occurrence.")));
            }
            occurrence = series.repeats().then_some(found);
        }
        Ok(Target { record, series, occurrence })
    }

    /// An event that this place may not see is answered like one that doesn't exist.
    async fn visible_record(&self, id: Id) -> Result<Record, ToolError> {
        let record = self.calendar.store.record(id.event).await?;
        let record = self.calendar.without_unshared(Vec::from_iter(record)).await?.pop();
        let is_changeable = |record: &Record| matches!(record.event.owner, EventOwner::Audience(audience) if self.visible.includes(audience));
        record.filter(is_changeable).ok_or_else(|| {
            ToolError(format!("There is no event {} that can be changed from here. Show the day again.", id.event))
        })
    }
}

impl From<CalendarError> for ToolError {
    fn from(error: CalendarError) -> Self {
        Self(match error {
            CalendarError::Server(ServerError::Conflict) => format!("Not done: {error}. Show it again first."),
            _ if error.is_outage() => {
                format!("Not confirmed: {error}. Tell the member, and show the day before trying again.")
            }
            _ => format!("Not done: {error}."),
        })
    }
}

impl From<UnreadableEvent> for ToolError {
    fn from(cause: UnreadableEvent) -> Self {
        Self(format!("This event can't be changed here: {cause}."))
    }
}
