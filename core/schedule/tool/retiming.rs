//! Moving a repeating job's time of day while the rest stays as it is.

use chrono::{NaiveDateTime, NaiveTime, TimeDelta};

use crate::calendar::When;
use crate::schedule::local_time::LocalTime;
use crate::schedule::repeat::Repeat;
use crate::tool::ToolError;

/// What `change` makes of `old` when it is given `at` and no rule.
///
/// | Was | `at` | Becomes |
/// |---|---|---|
/// | daily at 8:00 and 19:00 | any day, 8:30 | daily at 8:30 and 19:00 |
/// | weekly from a Wednesday | a Thursday | weekly from that Thursday |
/// | BYDAY=WE | a Thursday, 20:00 | Wednesdays at 20:00 |
pub(super) fn moved(old: &Repeat, at: When, time: &LocalTime) -> Repeat {
    let local = match at {
        When::Time(local) => local,
        When::Day(day) if old.times.is_empty() => {
            return Repeat { start: day.and_time(old.start.time()), ..old.clone() };
        }
        When::Day(day) => return Repeat { start: day.into(), ..old.clone() },
    };
    let nearest = old.times.iter().copied().min_by_key(|time| (*time - local.time()).abs());
    let Some(nearest) = nearest.filter(|nearest| *nearest != local.time()) else {
        return Repeat { start: local, ..old.clone() };
    };
    let mut times: Vec<_> = old.times.iter().map(|time| if *time == nearest { local.time() } else { *time }).collect();
    times.sort();
    let from_then = Repeat { times, start: local, ..old.clone() };
    // With several times a day, starting tomorrow morning would lose tonight's.
    if old.times.len() == 1 && comes_at(&from_then, local, time) {
        return from_then;
    }
    let start = if old.start.time() == nearest { old.start.date().and_time(local.time()) } else { old.start };
    Repeat { start, ..from_then }
}

/// `repeat` at the argument `times`, if that is given, in place of its own.
pub(super) fn with_times(repeat: Repeat, times: &[NaiveTime], at: Option<When>) -> Result<Repeat, ToolError> {
    if times.is_empty() {
        return Ok(repeat);
    }
    if repeat.times.is_empty() {
        return Err(ToolError::new(
            "That rule sets its own times. With `times`, give a `repeat` that names only days.",
        ));
    }
    // A new time must count on the first day too, even if it is earlier than the old one.
    let start = if at.is_none() { repeat.start.date().into() } else { repeat.start };
    Ok(Repeat { times: times.to_vec(), start, ..repeat })
}

/// Whether its rules give `local`, whatever its end and the holidays.
pub(super) fn comes_at(repeat: &Repeat, local: NaiveDateTime, time: &LocalTime) -> bool {
    let plain = Repeat { until: None, holidays: None, except: Default::default(), ..repeat.clone() };
    let at = time.instant(local);
    !plain.between(at - TimeDelta::seconds(1), at, time).is_empty()
}

/// Makes the end and the exceptions follow a time of day that has moved, so that no dose is lost or doubled.
/// `had` is an occurrence that has come already, and must not come again at its new time.
pub(super) fn follow_times(new: &mut Repeat, old: &Repeat, had: Option<NaiveDateTime>) {
    if new.times.len() != old.times.len() {
        return;
    }
    let times = new.times.clone();
    let follow = |local: NaiveDateTime| match old.times.iter().position(|time| *time == local.time()) {
        Some(index) => local.date().and_time(times[index]),
        None => local,
    };
    if new.until == old.until {
        new.until = old.until.map(follow);
    }
    new.except = old.except.iter().copied().map(follow).collect();
    new.except.extend(had.map(follow).filter(|moved| Some(*moved) != had));
}
