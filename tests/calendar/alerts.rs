//! Alerts over months, outages and changes.

use serde_json::json;

use super::family::Family;
use super::family::In::{Channel, DadsDm, MumsDm};
use super::ics;

fn times(posted: &[String]) -> Vec<&str> {
    posted.iter().map(|post| &post[..16]).collect()
}

fn with_dentist(alerts: &[&str]) -> Family {
    let family = Family::new();
    family.ask(Channel, json!({"action": "add", "title": "치과", "start": "2027-03-05T10:00", "alerts": alerts}));
    family
}

#[test]
fn a_lunar_birthday_is_announced_a_week_and_a_day_before_each_year() {
    let family = Family::new();
    let birthday = json!({
        "action": "add", "title": "생신", "start": "1950-01-01", "lunar": true, "repeat": "FREQ=YEARLY", "alerts": ["1d", "1w"],
    });
    family.ask(Channel, birthday);
    let expected = [
        "2027-02-06 09:00 200 📅 일정 알림: 생신 · 2월 7일(일) <@1> <@2>",
        "2028-01-20 09:00 200 📅 일정 알림: 생신 · 1월 27일(목) <@1> <@2>",
        "2028-01-26 09:00 200 📅 일정 알림: 생신 · 1월 27일(목) <@1> <@2>",
    ];
    assert_eq!(family.live_until("2028-12-31"), expected);
}

#[test]
fn a_year_of_alerts_keeps_to_the_wall_clock_through_daylight_saving() {
    let family = Family::living_in(chrono_tz::America::New_York);
    let weekly = json!({"action": "add", "title": "교회", "start": "2027-02-07T10:00", "repeat": "FREQ=WEEKLY", "alerts": ["1d"]});
    family.ask(MumsDm, weekly);
    let posted = family.live_until("2028-02-01");
    assert_eq!(posted.len(), 52);
    assert!(posted.iter().all(|post| post[10..].starts_with(" 10:00 @1 📅 일정 알림")), "{posted:#?}");
}

#[test]
fn alerts_missed_in_an_outage_come_once_marked_late() {
    let family = with_dentist(&["1w", "1d", "1h"]);
    family.set_clock("2027-03-04T18:00");
    let posted = family.live_until("2027-04-01");
    assert_eq!(times(&posted), ["2027-03-04 18:00", "2027-03-05 09:00"]);
    assert!(posted[0].ends_with("늦게 전해요. 2027년 3월 4일 목요일 오전 10:00에 알려 드렸어야 했어요."));
    assert!(!posted[1].contains("늦게"));
}

#[test]
fn no_alert_comes_twice_when_the_clock_is_set_back_or_the_event_renamed() {
    let family = with_dentist(&["1d"]);
    assert_eq!(family.live_until("2027-03-04T12:00").len(), 1);
    family.set_clock("2027-03-01");
    family.ask(Channel, json!({"action": "change", "id": "1", "title": "치과 검진"}));
    assert_eq!(family.live_until("2027-04-01"), [""; 0]);
}

#[test]
fn a_clock_that_was_years_ahead_does_not_silence_alerts() {
    let family = with_dentist(&["1d"]);
    family.set_clock("2037-02-01");
    family.live_until("2037-02-02");
    family.correct_clock("2027-02-02");
    assert_eq!(times(&family.live_until("2027-04-01")), ["2027-03-04 10:00"]);
}

#[test]
fn none_from_before_a_restore_goes_off() {
    let family = with_dentist(&["1w", "1h"]);
    family.set_clock("2027-03-02");
    family.note_restore("2027-03-01");
    assert_eq!(times(&family.live_until("2027-04-01")), ["2027-03-05 09:00"]);
}

#[test]
fn alerts_follow_moved_and_removed_occurrences() {
    let family = Family::new();
    let daily = json!({"action": "add", "title": "약", "start": "2027-03-01T08:00", "repeat": "FREQ=DAILY;COUNT=3", "alerts": [10]});
    family.ask(Channel, daily);
    family.ask(Channel, json!({"action": "remove", "id": "1@2027-03-01T08:00"}));
    family.ask(Channel, json!({"action": "change", "id": "1@2027-03-02T08:00", "start": "2027-03-09T20:00"}));
    assert_eq!(times(&family.live_until("2027-04-01")), ["2027-03-03 07:50", "2027-03-09 19:50"]);
}

#[test]
fn an_event_made_private_stops_alerting_the_channel() {
    let family = with_dentist(&["1d"]);
    family.ask(DadsDm, json!({"action": "change", "id": "1", "shared": false}));
    family.ask(DadsDm, json!({"action": "change", "id": "1", "start": "2027-03-05"}));
    assert_eq!(family.live_until("2027-04-01"), ["2027-03-04 09:00 @2 📅 일정 알림: 치과 · 3월 5일(금) <@2>"]);
}

#[test]
fn nothing_is_posted_or_written_for_alarms_that_nobody_asked_u1z_for() {
    let family = with_dentist(&["1d"]);
    family.ask(Channel, json!({"action": "change", "id": "1", "alerts": []}));
    let file = ics(["UID:a\nDTSTART:20270305T100000\nBEGIN:VALARM\nACTION:DISPLAY\nTRIGGER:-PT10M\nEND:VALARM"]);
    family.run(family.calendar.import(file.as_bytes())).unwrap();
    family.live_until("2027-02-02");
    let before = family.writes();
    assert_eq!(family.live_until("2027-04-01"), [""; 0]);
    assert_eq!(family.writes(), before);
}

#[test]
fn a_removed_member_hears_of_no_event_and_the_others_still_do() {
    let mut family = with_dentist(&["1h"]);
    let trip = json!({"action": "add", "title": "여행", "start": "2027-03-06T10:00", "shared": true, "alerts": ["1h"]});
    family.ask(MumsDm, trip);
    family.members.remove(0);
    let posted = family.live_until("2027-04-01");
    assert_eq!(
        Vec::from_iter(posted.iter().map(|post| post.split(" 📅").next().unwrap())),
        ["2027-03-05 09:00 200", "2027-03-06 09:00 @2"]
    );
    assert!(posted.iter().all(|post| !post.contains("<@1>")), "{posted:#?}");
}

#[test]
fn a_day_before_is_a_day_before_when_one_birthday_gets_a_time() {
    let family = Family::new();
    let birthday =
        json!({"action": "add", "title": "생신", "start": "2027-03-10", "repeat": "FREQ=YEARLY", "alerts": ["1d"]});
    family.ask(Channel, birthday);
    let said = family.ask(Channel, json!({"action": "change", "id": "1@2027-03-10", "start": "2027-03-10T18:00"}));
    assert!(said.contains("alerts 1d"), "{said}");
    assert_eq!(times(&family.live_until("2028-04-01")), ["2027-03-09 18:00", "2028-03-09 09:00"]);
}

#[test]
fn an_alert_whose_time_has_passed_is_not_promised() {
    let family = Family::new();
    family.set_clock("2027-03-04T20:00");
    let add = |lead| {
        family.ask(Channel, json!({"action": "add", "title": "치과", "start": "2027-03-05T10:00", "alerts": [lead]}))
    };
    assert_eq!(["1d", "1h"].map(|lead| add(lead).contains("will not come")), [true, false]);
}

#[test]
fn moving_a_series_elsewhere_brings_no_alert_for_what_is_over() {
    let family = Family::new();
    let lesson = |edited: &str, hour: u8| {
        let event = format!(
            "UID:a\nLAST-MODIFIED:{edited}T000000Z\nDTSTART:20270302T{hour}0000\nRRULE:FREQ=WEEKLY;COUNT=2\nSUMMARY:*피아노*\n\
             BEGIN:VALARM\nACTION:DISPLAY\nTRIGGER:-PT30M\nEND:VALARM"
        );
        family.run(family.calendar.import(ics([&*event]).as_bytes())).unwrap()
    };
    lesson("20270101", 16);
    family.ask(Channel, json!({"action": "change", "id": "1", "alerts": ["30m"]}));
    assert_eq!(times(&family.live_until("2027-03-06")), ["2027-03-02 15:30"]);
    assert_eq!(lesson("20270305", 17).updated, 1);
    let posted = family.live_until("2027-04-01");
    assert!(times(&posted) == ["2027-03-09 16:30"] && posted[0].contains(r"\*피아노\*"), "{posted:#?}");
}
