//! A year of rules, nags, turns and holidays, with outages and clock jumps, checked against a plain reference.

use chrono::{Datelike, Days, TimeZone, Timelike, Weekday};

use super::*;

/// Everything in the year happens on this grid, which the reference walks.
const TICK: TimeDelta = TimeDelta::minutes(5);
const FIRST_DAY: NaiveDate = NaiveDate::from_ymd_opt(2027, 1, 1).unwrap();

type OnDay = fn(NaiveDate) -> bool;
type HoursAndMinutes = &'static [(u32, u32)];

/// An argument's value, and the same said plainly: the times of day, and a test for the days.
const RULES: [(&str, HoursAndMinutes, OnDay); 9] = [
    ("FREQ=DAILY;BYHOUR=8,19;UNTIL=20270331", &[(8, 0), (19, 0)], |day| day.year() == 2027 && day.month() <= 3),
    ("30 2 * * *", &[(2, 30)], |_| true),
    ("30 1,13 * * 0", &[(1, 30), (13, 30)], |day| day.weekday() == Weekday::Sun),
    ("0 7 * * 1-5", &[(7, 0)], is_weekday),
    ("0 10 31 * *", &[(10, 0)], |day| day.day() == 31),
    ("FREQ=WEEKLY;INTERVAL=2;BYDAY=FR;BYHOUR=23", &[(23, 0)], |day| (day - FIRST_DAY).num_days() % 14 == 0),
    ("FREQ=WEEKLY;BYDAY=SA;BYHOUR=10;BYMINUTE=15", &[(10, 15)], |day| day.weekday() == Weekday::Sat),
    ("FREQ=DAILY;INTERVAL=5;BYHOUR=21", &[(21, 0)], |day| (day - FIRST_DAY).num_days() % 5 == 0),
    ("FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1;BYHOUR=9", &[(9, 0)], |day| {
        is_weekday(day) && day.iter_days().skip(1).find(|day| is_weekday(*day)).unwrap().month() != day.month()
    }),
];

fn is_weekday(day: NaiveDate) -> bool {
    day.weekday().number_from_monday() <= 5
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Said {
    Due { late: bool },
    Nag,
    GaveUp,
}

/// What one reminder must post, worked out tick by tick.
struct Reference {
    zone: Tz,
    /// The last first.
    coming: Vec<DateTime<Utc>>,
    nag: Option<TimeDelta>,
    /// Who gets it, in turns if there are two.
    people: Vec<u64>,
    came: usize,
    open: Option<DateTime<Utc>>,
    next_nag: Option<DateTime<Utc>>,
    said: Vec<(DateTime<Utc>, u64, Said)>,
}

impl Reference {
    /// u1z is running at `now`.
    fn tick(&mut self, now: DateTime<Utc>) {
        let mut latest = None;
        while let Some(due) = self.coming.pop_if(|due| *due <= now) {
            latest = Some(due);
        }
        let said = match (latest, self.open) {
            (Some(due), _) => {
                (self.open, self.came) = (Some(due), self.came + 1);
                Said::Due { late: now > due }
            }
            (None, Some(due)) if self.next_nag.is_some_and(|nag| nag <= now) && !self.is_quiet(now, due) => {
                if now < due + hours(72) { Said::Nag } else { Said::GaveUp }
            }
            _ => return,
        };
        let end = self.open.unwrap() + hours(72);
        self.next_nag = self.nag.filter(|_| now < end).map(|gap| end.min(now + gap));
        self.said.push((now, self.people[(self.came - 1) % self.people.len()], said));
    }

    fn is_quiet(&self, now: DateTime<Utc>, due: DateTime<Utc>) -> bool {
        let is_night = |time: DateTime<Utc>| !(7..22).contains(&time.with_timezone(&self.zone).hour());
        let is_the_same_night = is_night(due) && now - due < hours(12);
        is_night(now) && !is_the_same_night
    }
}

/// Sets a random reminder by that rule, or a single one.
fn set_one(rig: &Rig, rule: Option<usize>, random: &mut fastrand::Rng) -> Reference {
    let zone = rig.schedule.time.zone;
    let nag = random.choice([None, Some(hours(5)), Some(hours(11)), Some(minutes(185))]).unwrap();
    let mut arguments = json!({"text": format!("[{}]", rig.store.state().jobs.len() + 1), "to": "me"});
    arguments["nag"] = json!(nag.map(|gap| format!("{}m", gap.num_minutes())));
    let (mut people, mut coming) = (vec![1], BTreeSet::new());
    if let Some((rule, times, on_day)) = rule.map(|rule| RULES[rule]) {
        arguments[if rule.contains('=') { "repeat" } else { "cron" }] = json!(rule);
        if random.bool() {
            (arguments["to"], arguments["rotate"], people) = (json!(["아빠", "엄마"]), json!(true), vec![2, 1]);
        }
        let on_holidays = random.choice(["none", "skip", "before", "after"]).unwrap();
        arguments["holidays"] = json!(on_holidays);
        let holidays = lock(&rig.holidays).clone();
        let is_working = |day: &NaiveDate| is_weekday(*day) && !holidays.contains(day);
        for day in FIRST_DAY.iter_days().take(420).filter(|day| on_day(*day)) {
            let is_off =
                holidays.contains(&day) || (rule == "0 10 31 * *" && on_holidays != "skip" && !is_weekday(day));
            let day = match on_holidays {
                "skip" if is_off => continue,
                "before" if is_off => (0..).map(|back| day - Days::new(back)).find(is_working).unwrap(),
                "after" if is_off => day.iter_days().find(is_working).unwrap(),
                _ => day,
            };
            for &(hour, minute) in times {
                // A time that daylight saving skips comes an hour later by the clock.
                let at = |hour| zone.from_local_datetime(&day.and_hms_opt(hour, minute, 0).unwrap()).earliest();
                coming.insert(at(hour).or_else(|| at(hour + 1)).unwrap().to_utc());
            }
        }
    } else {
        let at = rig.clock.now() + TICK * random.i32(1..365 * 288);
        arguments["at"] = json!(at.to_rfc3339());
        coming.insert(at);
    }
    rig.receipt("add", arguments);
    let coming = coming.into_iter().rev().filter(|due| *due > rig.clock.now()).collect();
    Reference { zone, coming, nag, people, came: 0, open: None, next_nag: None, said: Vec::new() }
}

fn check_year(zone: Tz, seed: u64) {
    let (rig, mut random) = (Rig::new(zone, "2027-01-01T00:00", None), fastrand::Rng::with_seed(seed));
    lock(&rig.holidays).extend((0..40).map(|_| FIRST_DAY + Days::new(random.u64(5..400))));
    let rules = (0..RULES.len()).map(Some).chain([None; 12]);
    let mut references: Vec<_> = rules.map(|rule| set_one(&rig, rule, &mut random)).collect();

    let end = rig.clock.now() + TimeDelta::days(365);
    while rig.clock.now() < end {
        // u1z starts, runs, meets a jump of the clock, runs on and is stopped.
        let mut ticks = |most: i32| TICK * random.i32(0..most);
        let (before, ahead, behind, after) = (ticks(900), ticks(200), ticks(36), ticks(900));
        let jump = random.choice([ahead, -behind, TimeDelta::zero()]).unwrap();
        let started = rig.clock.now();
        rig.during(async {
            rig.pass(before).await;
            rig.clock.jump(jump);
            rig.pass(after + (-jump).max(TimeDelta::zero())).await;
        });
        for (from, length) in [(started, before), (started + before + jump.max(TimeDelta::zero()), after)] {
            for tick in 0..=(length.num_minutes() / TICK.num_minutes()) as i32 {
                references.iter_mut().for_each(|reference| reference.tick(from + TICK * tick));
            }
        }
        for (id, reference) in (1..).zip(&mut references) {
            if reference.open.is_some() && random.u8(..3) == 0 {
                rig.receipt("done", json!({"id": id}));
                reference.open = None;
            }
        }
        let longest = random.choice([1, 12, 4 * 288]).unwrap();
        rig.off(TICK * random.i32(0..longest));
    }

    let mut posts = std::mem::take(&mut rig.store.state().posts);
    posts.retain(|(_, outgoing)| !outgoing.post.edit);
    for (id, reference) in (1..).zip(&references) {
        let own = posts.iter().filter(|(_, outgoing)| outgoing.post.text.contains(&format!("[{id}]")));
        let said: Vec<_> = own.map(|(at, outgoing)| (*at, outgoing.post.pings[0].0, kind_of(outgoing))).collect();
        let differs_at = said.iter().zip(&reference.said).take_while(|(one, other)| one == other).count();
        assert_eq!(said.get(differs_at), reference.said.get(differs_at), "seed {seed}, job {id}, post {differs_at}");
    }
    for kind in [Said::Due { late: false }, Said::Due { late: true }, Said::Nag, Said::GaveUp] {
        assert!(posts.iter().filter(|(_, outgoing)| kind_of(outgoing) == kind).count() > 10, "too few of {kind:?}");
    }
}

fn kind_of(outgoing: &Outgoing) -> Said {
    match &outgoing.post {
        post if post.silent => Said::GaveUp,
        post if post.text.contains("🔁") => Said::Nag,
        _ => Said::Due { late: is_late(outgoing) },
    }
}

#[test]
fn every_post_of_a_year_in_seoul_is_accounted_for() {
    check_year(Tz::Asia__Seoul, 1);
}

#[test]
fn every_post_of_a_year_with_daylight_saving_is_accounted_for() {
    check_year(Tz::America__New_York, 2);
}
