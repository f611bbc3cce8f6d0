//! `u1z calendar import`, `export` and `show`.

use std::fs;

use chrono::{NaiveDate, TimeDelta};
use insta::assert_snapshot;
use serde_json::json;
use u1z_core::calendar::{CalendarStore, EventOwner};

use super::family::Family;
use super::{FAMILY_ICS, called, ics, shown};
use crate::support::home::{Home, Ran};

fn import(home: &Home, content: impl AsRef<[u8]>) -> Ran {
    fs::write(home.outside("일정.ics"), content).unwrap();
    home.run(&["calendar", "import", "일정.ics"])
}

fn march(home: &Home) -> Vec<String> {
    shown(home, "2027-03-01", "2027-04-01")
}

#[test]
fn an_imported_file_shows_with_the_holidays() {
    let home = Home::new();
    home.run(&["calendar", "import", FAMILY_ICS]).success();
    assert_snapshot!(home.run(&["calendar", "show", "--from", "2027-03-01", "--to", "2027-04-01"]).success());
    assert_snapshot!(home.run(&["calendar", "show", "--from", "2027-03-01", "--to", "2027-03-03", "--json"]).success());
}

#[test]
fn a_second_import_adds_nothing_and_keeps_what_the_family_changed() {
    let home = Home::new();
    home.config("language = 'en'");
    let file = fs::read_to_string(FAMILY_ICS).unwrap().replace("UID:trip@example.com\r\n", "");
    assert_eq!(import(&home, &file).success(), "Events added: 3, updated: 0, already there: 0.");
    let later = file.replace("LAST-MODIFIED:20270101", "LAST-MODIFIED:20270102").replace(":피아노\r", ":첼로\r");
    assert_eq!(import(&home, &later).success(), "Events added: 0, updated: 1, already there: 2.");
    assert_eq!(import(&home, &file).success(), "Events added: 0, updated: 0, already there: 3.");
    assert_eq!(march(&home)[1], "2027-03-02T16:00:00+09:00 첼로");
}

#[test]
fn an_export_gives_another_home_the_same_days() {
    let (home, other) = (Home::new(), Home::new());
    home.run(&["calendar", "import", FAMILY_ICS]).success();
    let lunar = json!({"action": "add", "title": "제사", "start": "2020-02-10T20:00", "lunar": true, "repeat": "FREQ=YEARLY", "shared": true});
    called(&home, lunar);
    home.run(&["calendar", "export", "out.ics"]).success();
    import(&other, fs::read(home.outside("out.ics")).unwrap()).success();
    assert!(march(&other).contains(&"2027-03-17T20:00:00+09:00 제사".into()));
    assert_eq!(shown(&other, "2020-01-01", "2040-01-01"), shown(&home, "2020-01-01", "2040-01-01"));
}

#[test]
fn a_bad_file_or_event_is_named_and_the_rest_is_not_lost() {
    let home = Home::new();
    assert!(home.run(&["calendar", "import", "없음.ics"]).failure().contains("cannot import 없음.ics: No such file"));
    assert!(import(&home, b"PK\x03\x04").failure().contains("unpack it first"));
    let said = import(&home, ics(["UID:a\nSUMMARY:입학식\nDTSTART:20270302", "UID:b\nSUMMARY:소풍\nDTSTART:20270431"]))
        .failure();
    assert!(said.contains("left out \"소풍\": its start is missing, or one of its dates is not a real one"), "{said}");
    assert_eq!(march(&home), ["2027-03-02 입학식"]);
}

#[test]
fn an_event_that_contradicts_itself_is_imported_and_named() {
    let home = Home::new();
    let ran = import(&home, ics(["UID:a\nSUMMARY:소풍\nDTSTART:20270326\nDTEND:20270320"]));
    assert!(ran.stderr.contains("check \"소풍\": it ends before it starts"), "{}", ran.stderr);
    ran.success();
    assert_eq!(march(&home), ["2027-03-26 소풍"]);
}

#[test]
fn more_than_ten_thousand_occurrences_are_refused() {
    let home = Home::new();
    import(&home, ics(["UID:a\nDTSTART:20000101T000000Z\nRRULE:FREQ=SECONDLY"])).success();
    let said = home.run(&["calendar", "show", "--from", "2027-03-01", "--to", "9999-01-01"]).failure();
    assert!(said.contains("more than 10,000 occurrences; ask for fewer days"), "{said}");
}

#[test]
fn the_household_amends_the_holidays_and_is_told_where_the_table_ends() {
    let home = Home::new();
    home.write(".u1z/holidays.txt", "\u{feff}2051-01-02 임시공휴일\r\n");
    let said = home.run(&["calendar", "show", "--from", "2051-01-02", "--to", "2051-01-03"]).said();
    assert_eq!(said, "임시공휴일 (공휴일)\n공휴일은 2020년부터 2050년까지만 나와요.");
}

#[test]
fn a_day_reads_only_the_events_near_it() {
    let family = Family::new();
    let events = (0..1460).map(|number| {
        let day = (NaiveDate::from_ymd_opt(2024, 1, 1).unwrap() + TimeDelta::days(number)).format("%Y%m%d");
        format!("UID:{number}\nDTSTART:{day}T100000{}", if number < 366 { "\nRRULE:FREQ=YEARLY" } else { "" })
    });
    family.run(family.calendar.import(ics(events).as_bytes())).unwrap();
    let day = family.time("2027-03-05")..family.time("2027-03-06");
    assert!(family.run(family.database.during(vec![EventOwner::HOUSEHOLD], day)).unwrap().len() <= 6);
    assert_eq!(family.agenda(None, "2027-03-05").lines.len(), 2);
}

mod shared_data {
    use serde_json::Value;

    use super::*;
    use crate::calendar::listed;

    #[test]
    fn every_real_export_gives_the_occurrences_beside_it() {
        let folder = crate::support::shared().expect("../shared is there").join("data/ics");
        let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
        files.retain(|file| file.extension().is_some_and(|extension| extension == "ics"));
        assert!(!files.is_empty());
        for file in files {
            let expected: Value = serde_json::from_slice(&fs::read(file.with_extension("json")).unwrap()).unwrap();
            let (from, to) = (expected["from"].as_str().unwrap(), expected["to"].as_str().unwrap());
            let (home, other) = (Home::new(), Home::new());
            for _twice in 0..2 {
                home.run(&["calendar", "import", file.to_str().unwrap()]).success();
            }
            assert_eq!(shown(&home, from, to), listed(&expected["events"]), "{}", file.display());
            import(&other, home.run(&["calendar", "export"]).success()).success();
            assert_eq!(shown(&other, from, to), listed(&expected["events"]), "exported {}", file.display());
        }
    }
}
