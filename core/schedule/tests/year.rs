//! A year of reminders with outages, checked against a plain count of days.

use std::ops::Range;

use chrono::{Datelike, NaiveDate, TimeZone, Weekday};

use super::*;

type Times = Vec<DateTime<Utc>>;
type Days = fn(NaiveDate) -> bool;
type HourAndMinute = (u32, u32);

const RULES: [(&str, &[HourAndMinute], Days); 6] = [
    ("0 9 * * *", &[(9, 0)], |_| true),
    ("30 2 * * *", &[(2, 30)], |_| true),
    ("30 1,13 * * *", &[(1, 30), (13, 30)], |_| true),
    ("0 7 * * 1-5", &[(7, 0)], |day| day.weekday().number_from_monday() <= 5),
    ("0 20 * * 0", &[(20, 0)], |day| day.weekday() == Weekday::Sun),
    ("0 10 31 * *", &[(10, 0)], |day| day.day() == 31),
];

fn occurrences(zone: Tz, times: &[HourAndMinute], on: Days) -> Times {
    let days = NaiveDate::from_ymd_opt(2027, 1, 1).unwrap().iter_days().take(400).filter(|day| on(*day));
    let locals =
        days.flat_map(|day| times.iter().map(move |&(hour, minute)| day.and_hms_opt(hour, minute, 0).unwrap()));
    // A time that is skipped comes at the first minute that exists.
    let real = |local| (0..).find_map(|later| zone.from_local_datetime(&(local + minutes(later))).earliest()).unwrap();
    locals.map(|local| real(local).to_utc()).collect()
}

/// Each comes on time, but those of one outage come as one at its end.
fn deliveries(due: Times, outages: &[Range<DateTime<Utc>>], end: DateTime<Utc>) -> Vec<(DateTime<Utc>, bool)> {
    let mut deliveries = Vec::new();
    for due in due.into_iter().filter(|due| *due <= end) {
        let at = outages.iter().find(|outage| outage.contains(&due)).map_or(due, |outage| outage.end);
        deliveries.pop_if(|(earlier, _)| *earlier == at);
        deliveries.push((at, at - due >= minutes(1)));
    }
    deliveries
}

fn check_year(zone: Tz) {
    let rig = Rig::new(zone, "2027-01-01T00:00", None);
    let (start, mut random) = (rig.clock.now(), fastrand::Rng::with_seed(2027));
    let mut jobs = Vec::new();
    for (cron, times, on) in RULES {
        rig.add(json!({"text": format!("<{}>", jobs.len()), "cron": cron}));
        jobs.push(occurrences(zone, times, on));
    }
    for _ in 0..100 {
        let at = start + minutes(random.i64(1..365 * 24 * 60));
        rig.add(json!({"text": format!("<{}>", jobs.len()), "at": at.to_rfc3339()}));
        jobs.push(vec![at]);
    }

    let mut outages = Vec::new();
    while rig.clock.now() < start + TimeDelta::days(365) {
        let stopped = rig.clock.now();
        let longest = random.choice([60, 3600, 4 * 86_400]).unwrap();
        rig.off(TimeDelta::seconds(random.i64(1..longest)));
        outages.push(stopped..rig.clock.now());
        rig.on(TimeDelta::seconds(random.i64(1..8 * 86_400)));
    }

    let letters = std::mem::take(&mut rig.store.state().letters);
    let late = letters.iter().filter(|(_, letter)| is_late(letter)).count();
    assert!(letters.len() > 1500 && late > 50, "{} posts, {late} late", letters.len());
    for (number, due) in jobs.into_iter().enumerate() {
        let mark = format!("<{number}>");
        let posts = letters.iter().filter(|(_, letter)| letter.post.text.contains(&mark));
        let posts: Vec<_> = posts.map(|(at, letter)| (*at, is_late(letter))).collect();
        assert_eq!(posts, deliveries(due, &outages, rig.clock.now()), "job {number}");
    }
}

#[test]
fn every_reminder_of_a_year_in_seoul_is_accounted_for() {
    check_year(Tz::Asia__Seoul);
}

#[test]
fn every_reminder_of_a_year_with_daylight_saving_is_accounted_for() {
    check_year(Tz::America__New_York);
}
