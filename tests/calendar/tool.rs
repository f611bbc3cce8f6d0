//! What the model and the family read when they use the built-in calendar.

use insta::assert_snapshot;
use serde_json::{Value, json};
use u1z_core::base::UserId;

use super::called;
use super::family::In::{Channel, DadsDm, MumsDm};
use super::family::{Family, MUM};
use crate::support::home::Home;

fn march() -> Value {
    json!({"action": "show", "from": "2027-03-01", "to": "2027-03-31"})
}

fn with_piano() -> Family {
    let family = Family::new();
    let piano = json!({"action": "add", "title": "피아노", "start": "2027-03-01T16:00", "repeat": "FREQ=WEEKLY;BYDAY=TU;COUNT=4"});
    assert!(family.ask(Channel, piano).starts_with("Added: Tue 2027-03-02 16:00-17:00 피아노 (the family's; id 1;"));
    family
}

#[test]
fn an_event_added_in_the_terminal_is_private_and_there_after_a_restart() {
    let home = Home::new();
    let added = called(&home, json!({"action": "add", "title": "치과", "start": "2047-03-05T07:30"}));
    assert!(added.starts_with("Added: Tue 2047-03-05 07:30-08:30 치과 (private; id 1)"), "{added}");
    assert!(called(&home, json!({"action": "show", "from": "2047-03-05"})).contains("치과"));
    assert_eq!(super::shown(&home, "2047-03-01", "2047-04-01"), [""; 0]);
    assert!(!home.run(&["calendar", "export"]).success().contains("치과"));
}

#[test]
fn clashes_and_what_else_happens_then_are_noted() {
    let family = Family::new();
    family.ask(Channel, json!({"action": "add", "title": "제주 여행", "start": "2027-02-27", "end": "2027-03-01"}));
    family.ask(Channel, json!({"action": "add", "title": "점심", "start": "2027-03-01T12:00"}));
    family.ask(Channel, json!({"action": "add", "title": "바로 뒤", "start": "2027-03-01T14:00"}));
    let call = json!({"action": "add", "title": "통화", "start": "2027-03-01T12:30", "end": "2027-03-01T14:00"});
    assert_snapshot!(family.ask(MumsDm, call));
    assert_snapshot!(family.agenda(Some(MUM), "2027-03-01").lines.join("\n"));
}

#[test]
fn a_private_event_shows_nowhere_else_not_even_in_a_clash_or_an_error() {
    let family = Family::new();
    let missing = |place| family.refusal(place, json!({"action": "remove", "id": 1}));
    let before = missing(DadsDm);
    family.ask(MumsDm, json!({"action": "add", "title": "깜짝 선물", "start": "2027-03-05T10:00"}));
    for place in [DadsDm, Channel] {
        assert_eq!(missing(place), before);
        assert_eq!(family.refusal(place, json!({"action": "change", "id": "1", "shared": true})), before);
        assert!(!family.ask(place, march()).contains("선물"));
        let added = family.ask(place, json!({"action": "add", "title": "회의", "start": "2027-03-05T10:00"}));
        assert!(!added.contains("선물") && !added.contains("clash"), "{added}");
    }
    assert_eq!(family.agenda(None, "2027-03-05").lines, ["오전 10:00 – 오전 11:00 회의"]);
    family.ask(MumsDm, json!({"action": "change", "id": "1", "shared": true}));
    assert!(family.ask(DadsDm, march()).contains("깜짝 선물 (the family's; id 1"));
}

#[test]
fn one_occurrence_is_moved_or_removed_and_the_series_keeps_those_exceptions() {
    let family = with_piano();
    let calls = [
        json!({"action": "remove", "id": "1@2027-03-09T16:00"}),
        json!({"action": "change", "id": "1@2027-03-16T16:00", "start": "2027-03-18T10:00"}),
        json!({"action": "change", "id": "1@2027-03-16T16:00", "title": "피아노 보강"}),
        json!({"action": "change", "id": "1", "title": "피아노 레슨", "start": "2027-03-02T17:00"}),
        march(),
        json!({"action": "remove", "id": "1", "from": "2027-03-18"}),
        json!({"action": "change", "id": "1", "repeat": "none"}),
        json!({"action": "remove", "id": "1"}),
        march(),
    ];
    assert_snapshot!(calls.map(|call| format!("{call}\n{}\n", family.ask(DadsDm, call.clone()))).join("\n"));
}

#[test]
fn a_lunar_birthday_lands_on_another_solar_day_each_year() {
    let family = Family::new();
    let add = |title, start| {
        family.ask(
            Channel,
            json!({"action": "add", "title": title, "start": start, "lunar": true, "repeat": "FREQ=YEARLY"}),
        )
    };
    let said = [
        add("할머니 생신", "1950-01-01"),
        add("제사", "2027-02-30T20:00"),
        add("윤달 생일", "2009-L05-10"),
        family.ask(
            Channel,
            json!({"action": "change", "id": "1", "title": "외할머니 생신", "lunar": false, "alerts": ["1d"]}),
        ),
        family.ask(Channel, json!({"action": "show", "title": "외할머니생신", "from": "2027-03-01"})),
    ];
    assert_snapshot!(said.join("\n\n"));
}

#[test]
fn a_time_may_have_seconds_or_an_offset() {
    let solar =
        ["07:30+09:00", "07:30:00+0900", "07:30:00.000", "07:30:00.5+09:00"].map(|at| format!("2027-02-07T{at}"));
    let others = [("2027-02-06T22:30Z", false), ("2027-01-01T07:30:00+09:00", true)];
    let family = Family::new();
    for (start, lunar) in solar.iter().map(|start| (start.as_str(), false)).chain(others) {
        let said = family.ask(Channel, json!({"action": "add", "title": "차례", "start": start, "lunar": lunar}));
        assert!(said.starts_with("Added: Sun 2027-02-07 07:30-08:30"), "{start}: {said}");
    }
}

#[test]
fn a_lunar_date_that_passes_over_this_winter_is_pointed_out() {
    let family = Family::new();
    let add = |start| {
        family
            .ask(Channel, json!({"action": "add", "title": "생신", "start": start, "lunar": true, "repeat": "yearly"}))
    };
    assert!(add("2027-12-27").contains("Lunar 2026-12-27 comes sooner, on Wed 2027-02-03."));
    for start in ["2027-12-10", "2026-12-27", "2028-03-01"] {
        assert!(!add(start).contains("sooner"), "{start}");
    }
}

#[test]
fn a_mistake_is_refused_with_its_reason_and_changes_nothing() {
    let family = with_piano();
    let (before, day) = (family.writes(), "2027-03-05");
    let add = |mut rest: Value| {
        rest.as_object_mut().unwrap().extend([("action".into(), "add".into()), ("title".into(), "약속".into())]);
        rest
    };
    let calls = [
        json!({"action": "add", "title": " ", "start": day}),
        add(json!({})),
        add(json!({"start": "2027-02-30"})),
        add(json!({"start": "2027-03-05T10:00", "end": "2027-03-05T09:00"})),
        add(json!({"start": "2027-03-05T10:00", "end": day})),
        add(json!({"start": day, "repeat": "매주"})),
        add(json!({"start": day, "repeat": "FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30"})),
        add(json!({"start": day, "repeat": "FREQ=DAILY;UNTIL=20270301"})),
        add(json!({"start": day, "end": "2027-06-30", "repeat": "FREQ=WEEKLY"})),
        add(json!({"start": day, "alerts": ["곧"]})),
        add(json!({"start": "2027-L03-05", "lunar": true})),
        add(json!({"start": day, "lunar": true, "repeat": "FREQ=WEEKLY"})),
        json!({"action": "change", "id": "1"}),
        json!({"action": "change", "id": "1", "start": "2027-03-03T16:00"}),
        json!({"action": "change", "id": "1@2027-03-09T16:00", "alerts": ["1h"]}),
        json!({"action": "remove", "id": "1@2027-03-10T16:00"}),
        json!({"action": "remove", "title": "피아노"}),
        json!({"action": "remove"}),
        json!({"action": "remove", "id": "1", "from": "2027-03-09", "to": "2027-03-16"}),
        json!({"action": "remove", "id": "1@2027-03-09", "from": "2027-03-16"}),
        json!({"action": "add", "id": "1", "title": "약속", "start": day}),
        add(json!({"start": day, "who": ["<@99>"]})),
        add(json!({"start": day, "who": ["삼촌, 이모"]})),
        json!({"action": "show", "from": day, "to": "2027-03-01"}),
    ];
    assert_snapshot!(calls.map(|call| format!("{call}\n{}\n", family.refusal(Channel, call.clone()))).join("\n"));
    assert_eq!(family.writes(), before);
}

#[test]
fn the_terminals_events_and_alerts_pass_to_the_real_owner() {
    let family = Family::new();
    family.ask(DadsDm, json!({"action": "add", "title": "치과", "start": "2027-03-05T10:00", "alerts": ["1h"]}));
    family.run(family.database.write(|tx| u1z_adapters::sqlite::calendar::adopt(tx, UserId(2), MUM))).unwrap();
    assert!(family.ask(MumsDm, march()).contains("치과"));
    assert!(family.live_until("2027-03-06")[0].starts_with("2027-03-05 09:00 @1 "));
}

#[test]
fn a_title_cannot_add_lines_to_a_view() {
    let family = Family::new();
    let file = super::ics(["UID:a\nSUMMARY:소풍\\n- 가짜 일정\nDTSTART:20270305"]);
    family.run(family.calendar.import(file.as_bytes())).unwrap();
    assert_eq!(family.agenda(None, "2027-03-05").lines, ["종일 소풍 - 가짜 일정"]);
    assert!(family.ask(Channel, march()).contains("소풍 - 가짜 일정"));
}
