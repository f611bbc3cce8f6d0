//! What `start`, `end`, `repeat` and `lunar` mean for an event's times.

use chrono::TimeDelta;
use chrono_tz::Tz;

use super::args::{self, Args, is_none};
use crate::calendar::When;
use crate::calendar::ics::{Draft, EventOccurrence, Recurrence, Rule, Series, lunar_days};
use crate::calendar::lunar::LunarDate;
use crate::tool::ToolError;

const USUAL_LENGTH: TimeDelta = TimeDelta::hours(1);
/// A 29 February can be eight years away.
const FARTHEST_FIRST: TimeDelta = TimeDelta::days(9 * 366);

pub struct Scheduling<'a> {
    pub args: &'a Args,
    pub zone: Tz,
}

impl Scheduling<'_> {
    /// Sets the times and the repeat of a whole event. Returns how many of its changed occurrences no longer fit.
    pub fn reschedule(&self, draft: &mut Draft, old: Option<&Series>) -> Result<usize, ToolError> {
        let args = self.args;
        let first = old.and_then(Series::first);
        if old.is_some_and(Series::is_listed) && (args.start.is_some() || args.end.is_some()) && args.repeat.is_none() {
            return Err(ToolError::new("This event's dates are listed one by one. Change each by its own id."));
        }
        let rule = self.rule(old)?;
        let (lunar, start) = self.start(old, rule.is_some())?;
        let (mut start, mut end) = self.times(start, first.as_ref())?;
        if args.start.is_none() && args.repeat.is_none() {
            if args.end.is_some() {
                check_spacing(start, end, rule.as_ref().filter(|_| lunar.is_none()))?;
                draft.set_times(None, end);
            }
            return Ok(0);
        }
        let stays = args.start.is_none() && old.is_some_and(Series::is_foreign);
        let repeat = match (rule, lunar) {
            (None, _) => Recurrence::Never,
            (Some(rule), Some(date)) => {
                let days = lunar_days(date, &rule, self.zone);
                let days =
                    days.ok_or_else(|| ToolError::new("A lunar event repeats by FREQ=YEARLY, with no BY parts."))?;
                Recurrence::Lunar(date, rule, days.into_iter().skip(1).collect())
            }
            (Some(rule), None) if stays => Recurrence::By(rule),
            (Some(rule), None) => {
                let shift = self.first_under(&rule, start)?.local() - start.local();
                (start, end) = (start + shift, end + shift);
                check_spacing(start, end, Some(&rule))?;
                Recurrence::By(rule)
            }
        };
        draft.set_times(Some(start).filter(|_| !stays), end);
        Ok(draft.set_repeat(start, repeat, old)?)
    }

    /// The start and the end, or last day. What is not given stays as in `old`, a new start keeping the length.
    pub fn times(&self, start: Option<When>, old: Option<&EventOccurrence>) -> Result<(When, When), ToolError> {
        let start = start.or(old.map(EventOccurrence::when));
        let start = start.ok_or_else(|| ToolError::new("Give `start`: a day for an all-day event, or a time."))?;
        let end = match (&self.args.end, old.filter(|old| old.all_day == start.is_day())) {
            (Some(end), _) => self.args.when(end, self.zone)?,
            (None, Some(old)) => start + (old.until().local() - old.when().local()),
            (None, None) if start.is_day() => start,
            (None, None) => start + USUAL_LENGTH,
        };
        if start.is_day() != end.is_day() {
            return Err(ToolError::new("`start` and `end` must both be days, or both be times."));
        } else if end.local() < start.local() {
            return Err(ToolError(format!("`end` ({end}) is before `start` ({start}).")));
        }
        Ok((start, end))
    }

    fn rule(&self, old: Option<&Series>) -> Result<Option<Rule>, ToolError> {
        match self.args.repeat.as_deref() {
            None => Ok(old.and_then(Series::rule).cloned()),
            Some(text) if is_none(text) => Ok(None),
            Some(text) => text.parse().map(Some).map_err(|cause| ToolError(format!("Bad `repeat`: {cause}."))),
        }
    }

    /// The lunar date that the event keeps, if any, and the start that was given.
    fn start(&self, old: Option<&Series>, repeats: bool) -> Result<(Option<LunarDate>, Option<When>), ToolError> {
        let was = old.and_then(|old| old.lunar.as_ref()).map(|(date, _)| *date);
        match (&self.args.start, self.args.lunar, was) {
            (Some(text), Some(true), _) if repeats => {
                args::lunar(text, self.zone).map(|(date, when)| (Some(date), Some(when)))
            }
            (Some(_), None, Some(date)) => Err(ToolError(format!(
                "This event repeats on lunar {date}. Say whether the new `start` is lunar, with `lunar`."
            ))),
            (Some(text), ..) => Ok((None, Some(self.args.when(text, self.zone)?))),
            (None, Some(true), None) => Err(ToolError::new("With `lunar`, give `start` as a lunar date.")),
            (None, ..) => Ok((was, None)),
        }
    }

    /// "Every Tuesday from today" begins on the next Tuesday.
    fn first_under(&self, rule: &Rule, start: When) -> Result<When, ToolError> {
        let first = rule.starts(
            start.local(),
            rule.last_start(self.zone, start),
            start.local()..=start.local() + FARTHEST_FIRST,
            1,
        );
        let first = first.ok().and_then(|first| first.first().copied());
        match first.map(|local| When::new(local, start.is_day())) {
            None => Err(ToolError(format!("{rule} never happens from {start} on."))),
            Some(first) if first != start && self.args.repeat.is_none() => {
                Err(ToolError(format!("{start} doesn't fit this event's {rule}. Give `repeat` too.")))
            }
            Some(first) => Ok(first),
        }
    }
}

/// Models take `end` for the end of the series.
fn check_spacing(start: When, end: When, rule: Option<&Rule>) -> Result<(), ToolError> {
    let Some(rule) = rule else { return Ok(()) };
    let lasts = (end + TimeDelta::days(end.is_day().into())).local() - TimeDelta::seconds(1);
    if rule.starts(start.local(), None, start.local()..=lasts, 2).is_ok_and(|starts| starts.len() > 1) {
        return Err(ToolError::new(
            "It would repeat before it ends. `end` is that of the first occurrence; end a series with UNTIL or COUNT.",
        ));
    }
    Ok(())
}
