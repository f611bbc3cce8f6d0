//! Reading the argument `repeat`.

use calcard::icalendar::{ICalendarFrequency as Frequency, ICalendarRecurrenceRule as Parts};
use chrono::{Datelike, NaiveDateTime, NaiveTime, TimeDelta, Timelike};

use crate::calendar::{Rule, When};
use crate::schedule::local_time::LocalTime;
use crate::schedule::repeat::{OnHolidays, Repeat};

const MOST_COUNTED: u32 = 1000;
/// An UNTIL in this year takes the end away.
const NEVER: i32 = 9999;

/// What fills in for the parts that a rule leaves out.
pub(super) struct Defaults<'a> {
    pub at: Option<When>,
    /// The job's start so far, or now.
    pub start: NaiveDateTime,
    /// Its times of day so far.
    pub times: &'a [NaiveTime],
}

/// The rule without its end.
///
/// # Errors
/// What is wrong with it.
pub(super) fn repeat_of(rule: &Rule, defaults: &Defaults) -> Result<Repeat, String> {
    let parts = Parts { until: None, count: None, ..rule.parts().clone() };
    let start = defaults.at.map_or(defaults.start, When::local);
    let has_several_times = parts.byhour.len() > 1 || parts.byminute.len() > 1;
    match parts.freq {
        Frequency::Secondly => return Err("it can repeat at most once a minute".into()),
        Frequency::Minutely | Frequency::Hourly if is_limited(&parts) => return as_daily(parts, start),
        Frequency::Minutely | Frequency::Hourly => return Ok(Repeat::new(vec![reread(&parts)?], Vec::new(), start)),
        // BYSETPOS picks among days and times together, so they cannot be taken apart.
        Frequency::Weekly | Frequency::Monthly | Frequency::Yearly
            if has_several_times && !parts.bysetpos.is_empty() =>
        {
            return Ok(Repeat::new(vec![reread(&parts)?], Vec::new(), start));
        }
        _ => {}
    }
    let mut times = times_of_day(&parts, defaults);
    let mut days = without_times(parts);
    if days.freq == Frequency::Daily && !days.bysetpos.is_empty() {
        times = picked(&times, &std::mem::take(&mut days.bysetpos));
    }
    if times.is_empty() {
        return Err("it has no time of day. Give `at` with a time, or BYHOUR".into());
    }
    // A new time must count on the first day too, even if it is earlier than the old one.
    let start = if defaults.at.is_none() && times != defaults.times { start.date().into() } else { start };
    Ok(Repeat::new(vec![reread(&days)?], times, start))
}

/// When `rule` ends `repeat`: at its UNTIL, or at the last of its COUNT from `counted_from` on.
/// The outer `None` means that it does not say.
pub(super) fn end_of(
    rule: &Rule,
    repeat: &Repeat,
    counted_from: NaiveDateTime,
    time: &LocalTime,
) -> Result<Option<Option<NaiveDateTime>>, String> {
    if let Some(count) = rule.parts().count {
        if count > MOST_COUNTED {
            return Err(format!("COUNT can be at most {MOST_COUNTED}"));
        }
        // A holiday that is skipped doesn't count. One that is moved counts on its own day, as the end does.
        let holidays = repeat.holidays.filter(|holidays| *holidays == OnHolidays::Skip);
        let counted = Repeat { holidays, until: None, ..repeat.clone() };
        let last = counted.after(time.instant(counted_from) - TimeDelta::seconds(1), time).take(count as usize).last();
        return Ok(Some(last.map(|last| time.local(last))));
    }
    let Some(until) = rule.last_start(time.zone, When::Time(repeat.start)) else { return Ok(None) };
    // "Until Saturday 00:00" ends on Friday, which is what people must be told.
    let until = match repeat.times.first() {
        Some(first) if until.time() < *first => NaiveDateTime::from(until.date()) - TimeDelta::seconds(1),
        _ => until,
    };
    Ok(Some(Some(until).filter(|until| until.year() < NEVER)))
}

/// Whether a rule that counts hours or minutes comes only on some days or in some hours.
fn is_limited(parts: &Parts) -> bool {
    let names_days = !(parts.byday.is_empty() && parts.bymonthday.is_empty() && parts.bymonth.is_empty());
    names_days || !parts.byhour.is_empty() || (parts.freq == Frequency::Minutely && !parts.byminute.is_empty())
}

/// "Every 90 minutes on Saturday mornings" as days and their times. calcard loses count in what such a rule passes over.
fn as_daily(parts: Parts, start: NaiveDateTime) -> Result<Repeat, String> {
    const MINUTES_A_DAY: u32 = 24 * 60;
    let is_hourly = parts.freq == Frequency::Hourly;
    let unit = if is_hourly { 60 } else { 1 };
    let interval = u32::from(parts.interval.unwrap_or(1));
    if !MINUTES_A_DAY.is_multiple_of(interval * unit) || !parts.bysetpos.is_empty() {
        return Err("its times would differ from day to day. Use FREQ=DAILY with BYHOUR and BYMINUTE".into());
    }
    let minutes =
        if is_hourly && parts.byminute.is_empty() { vec![start.minute() as u8] } else { parts.byminute.clone() };
    let allows = |listed: &[u8], value: u32| listed.is_empty() || listed.contains(&(value as u8));
    let first = start.hour() * 60 + start.minute();
    let times = (0..MINUTES_A_DAY)
        .filter(|minute| minute / unit % interval == first / unit % interval)
        .filter(|minute| allows(&parts.byhour, minute / 60) && allows(&minutes, minute % 60))
        .filter_map(|minute| NaiveTime::from_hms_opt(minute / 60, minute % 60, 0));
    let times: Vec<_> = times.collect();
    if times.is_empty() {
        return Err("no time of day fits it".into());
    }
    let days = Parts { freq: Frequency::Daily, interval: None, ..without_times(parts) };
    Ok(Repeat::new(vec![reread(&days)?], times, start))
}

fn without_times(parts: Parts) -> Parts {
    Parts { byhour: Vec::new(), byminute: Vec::new(), bysecond: Vec::new(), ..parts }
}

/// BYHOUR and BYMINUTE, each filled in from `at` or else from the job's times so far.
fn times_of_day(parts: &Parts, defaults: &Defaults) -> Vec<NaiveTime> {
    let given = defaults.at.filter(|at| !at.is_day()).map(|at| at.local().time());
    let at_hour = |hour: &u8| {
        let so_far = defaults.times.iter().find(|time| time.hour() == u32::from(*hour)).copied();
        given.or(so_far).unwrap_or_default().with_hour((*hour).into())
    };
    let mut times: Vec<_> = match given {
        _ if !parts.byhour.is_empty() => parts.byhour.iter().filter_map(at_hour).collect(),
        Some(given) => vec![given],
        None => defaults.times.to_vec(),
    };
    if !parts.byminute.is_empty() {
        let at_minutes = |time: NaiveTime| parts.byminute.iter().filter_map(move |it| time.with_minute((*it).into()));
        times = times.into_iter().flat_map(at_minutes).collect();
    }
    if let Some(second) = parts.bysecond.first() {
        times = times.into_iter().filter_map(|time| time.with_second((*second).into())).collect();
    }
    times.sort();
    times.dedup();
    times
}

/// The times at those places, counted from 1, or from the end if negative.
fn picked(times: &[NaiveTime], places: &[i32]) -> Vec<NaiveTime> {
    let count = times.len() as i32;
    let is_picked = |place: &i32| places.contains(place) || places.contains(&(place - count - 1));
    (1..).zip(times).filter(|(place, _)| is_picked(place)).map(|(_, time)| *time).collect()
}

fn reread(parts: &Parts) -> Result<Rule, String> {
    parts.to_string().parse()
}
