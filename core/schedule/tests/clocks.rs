//! Outages, wrong clocks, daylight saving and failing disks.

use super::*;

fn daily_at_nine() -> Rig {
    let rig = Rig::seoul();
    rig.add(json!({"text": "약", "cron": "0 9 * * *"}));
    rig
}

#[test]
fn what_was_missed_comes_on_return_once_and_marked_late() {
    let rig = daily_at_nine();
    rig.add(json!({"text": "택배", "at": "2027-03-06T10:00"}));
    rig.off(hours(3 * 24 + 2));
    rig.on(hours(24));
    assert_eq!(rig.fired(), ["03-08 10:00:00 late", "03-08 10:00:00 late", "03-09 09:00:00"]);
}

#[test]
fn a_clock_that_goes_back_repeats_nothing() {
    for back in [minutes(40), hours(2), hours(5), hours(20)] {
        let rig = daily_at_nine();
        rig.during(async {
            rig.pass(minutes(90)).await;
            rig.clock.jump(-back);
            rig.pass(back + hours(24)).await;
        });
        assert_eq!(rig.fired(), ["03-05 09:00:00", "03-06 09:00:00"], "{back}");
    }
}

#[test]
fn a_pi_that_boots_in_the_past_repeats_nothing_and_misses_nothing() {
    let cases = [(hours(1), vec!["03-06 09:00:00"]), (hours(24), vec!["03-06 10:05:00 late", "03-07 09:00:00"])];
    for (outage, expected) in cases {
        let rig = daily_at_nine();
        rig.on(hours(2));
        assert_eq!(rig.fired(), ["03-05 09:00:00"]);
        rig.off(outage);
        let wrong = TimeDelta::days(100);
        rig.clock.jump(-wrong);
        rig.during(async {
            rig.pass(minutes(5)).await;
            rig.clock.jump(wrong);
            rig.pass(hours(23)).await;
        });
        assert_eq!(rig.fired(), expected);
    }
}

#[test]
fn nothing_fires_by_a_clock_that_was_never_set() {
    let rig = daily_at_nine();
    rig.clock.jump(DateTime::UNIX_EPOCH - rig.clock.now());
    rig.on(hours(72));
    assert_eq!(rig.posts(), []);
}

#[test]
fn a_clock_that_was_years_ahead_does_not_silence_a_rule() {
    for restarts in [false, true] {
        let rig = daily_at_nine();
        let wrong = TimeDelta::days(3650);
        rig.clock.jump(wrong);
        rig.during(async {
            rig.pass(minutes(5)).await;
            assert_eq!(rig.fired().len(), 1);
            rig.clock.jump(-wrong);
            rig.pass(hours(if restarts { 0 } else { 26 })).await;
        });
        rig.on(hours(if restarts { 26 } else { 0 }));
        assert_eq!(rig.fired(), ["03-05 09:00:00", "03-06 09:00:00"]);
    }
}

#[test]
fn a_time_of_day_comes_once_when_the_clocks_change() {
    let check = |now, job: Value, expected: &[&str]| {
        let rig = Rig::new(Tz::America__New_York, now, None);
        rig.add(job);
        rig.on(hours(20));
        assert_eq!(rig.fired(), expected);
    };
    let (spring, autumn) = ("2027-03-14T00:00", "2027-11-07T00:00");
    check(spring, json!({"text": "약", "cron": "30 2,14 * * *"}), &["03-14 03:30:00", "03-14 14:30:00"]);
    check(autumn, json!({"text": "약", "cron": "30 1,13 * * *"}), &["11-07 01:30:00", "11-07 13:30:00"]);
    check(spring, json!({"text": "약", "at": "2027-03-14T02:30"}), &["03-14 03:30:00"]);
    check(autumn, json!({"text": "약", "at": "2027-11-07T01:30"}), &["11-07 01:30:00"]);
}

#[test]
fn a_task_that_cannot_be_stored_holds_up_no_reminder_and_is_tried_again() {
    let rig = Rig::seoul();
    rig.add(json!({"text": "뉴스", "at": "2027-03-05T09:00", "run": true}));
    for at in ["2027-03-05T09:00", "2027-03-05T09:30"] {
        rig.add(json!({"text": "약", "at": at}));
    }
    rig.store.state().broken = Some(1);
    rig.during(async {
        rig.pass(hours(2)).await;
        assert_eq!(rig.fired(), ["03-05 09:00:00", "03-05 09:30:00"]);
        rig.store.state().broken = None;
        rig.pass(minutes(2)).await;
    });
    assert!(matches!(&rig.store.state().inbox[..], [only] if only.text.contains("late")));
}

#[test]
fn a_slow_briefing_holds_up_no_reminder_and_is_made_for_each_destination() {
    let rig = Rig::seoul();
    rig.add(json!({"view": "week", "at": "2027-03-05T09:00", "to": ["me", "아빠"]}));
    rig.add(json!({"text": "약", "at": "2027-03-05T09:01"}));
    rig.on(hours(2));
    let texts: Vec<_> = rig.posts().into_iter().map(|outgoing| outgoing.post.text).collect();
    assert_eq!(texts, ["⏰ 약 <@1>", "Week for @1", "Week for @2"]);
    assert_eq!(*lock(&rig.asked), []);
}

#[test]
fn nothing_due_before_a_restore_fires() {
    let rig = daily_at_nine();
    rig.add(json!({"text": "지난 일", "at": "2027-03-06T10:00"}));
    rig.add(json!({"text": "복원 뒤의 일", "at": "2027-03-07T12:30"}));
    rig.off(hours(52));
    rig.store.state().restored_at = Some(rig.clock.now());
    rig.off(hours(1));
    rig.on(hours(24));
    assert_eq!(rig.fired(), ["03-07 13:00:00 late", "03-08 09:00:00"]);
}
