//! Lunar series, as phones get them and as servers give them back.

use serde_json::json;

use super::accounts::{Account, both};
use super::family::Family;
use super::family::In::Channel;
use super::radicale::Radicale;
use super::receipts::at_once;
use super::{called, ics, shown};
use crate::members::closed_channels::call;
use crate::support::discord::{DAD, GENERAL, MOM};
use crate::support::home::Home;
use crate::support::household::Household;
use crate::support::server::wait_for;

fn with_birthday(account: &Account, start: &str) -> Family {
    let mut family = Family::new();
    family.connect(account.client());
    let repeat = "FREQ=YEARLY;COUNT=4";
    family.ask(Channel, json!({"action": "add", "title": "생신", "start": start, "lunar": true, "repeat": repeat}));
    family
}

/// What a calendar that knows nothing of RDATE or of u1z's own lines shows.
fn on_a_phone(ics: &str) -> Vec<String> {
    let plain: Vec<_> = ics.lines().filter(|line| !line.starts_with("RDATE") && !line.starts_with("X-")).collect();
    let phone = Family::new();
    phone.run(phone.calendar.import(plain.join("\r\n").as_bytes())).unwrap();
    years(&phone)
}

fn years(family: &Family) -> Vec<String> {
    let said =
        family.ask(Channel, json!({"action": "show", "from": "2027-01-01", "to": "2034-12-31", "title": "생신"}));
    said.lines()
        .filter_map(|line| Some(line.strip_prefix("- ")?[4..].split_once(" (")?.0.replace(" all day", "")))
        .collect()
}

fn on_the_server(radicale: &Radicale) -> Vec<String> {
    on_a_phone(&radicale.phone.get("/family/home/"))
}

#[test]
fn phones_get_each_year_and_the_rule_outlives_their_changes() {
    for account in both() {
        let (family, radicale) = (with_birthday(&account, "2027-01-01"), &account.radicale);
        let expected = ["2027-02-07 생신", "2028-01-27 생신", "2029-02-13 생신", "2030-02-03 생신"];
        assert_eq!([years(&family), on_the_server(radicale)], [expected; 2]);

        let moved = |ics: &str| ics.replace("DATE:20290214", "DATE:20290218").replace("DATE:20290213", "DATE:20290217");
        radicale.phone.edit(&radicale.phone.only_event(), moved);
        family.ask(Channel, json!({"action": "remove", "id": "1@2028-01-27"}));
        let said = family.ask(Channel, json!({"action": "change", "id": "1", "title": "할머니 생신"}));
        assert!(said.contains("lunar 2027-01-01; repeats FREQ=YEARLY;COUNT=4"), "{said}");
        let expected = ["2027-02-07 할머니 생신", "2029-02-17 할머니 생신", "2030-02-03 할머니 생신"];
        assert_eq!([years(&family), on_the_server(radicale)], [expected; 2]);
    }
}

#[test]
fn a_birthday_told_on_discord_reaches_phones_and_is_still_lunar_after_one_renames_it() {
    for account in both() {
        let (mut house, phone) = (Household::new(), &account.radicale.phone);
        account.configure(&mut house.home);
        house.start();
        let birthday =
            json!({"action": "add", "title": "생신", "start": "2027-01-01", "lunar": true, "repeat": "yearly"});
        assert!(at_once(&house, MOM, GENERAL, birthday).text.contains("음력"));
        assert_eq!(on_the_server(&account.radicale)[..2], ["2027-02-07 생신", "2028-01-27 생신"]);

        let show = || call(&house, DAD, GENERAL, "calendar", json!({"action": "show", "from": "2029-02-13"}));
        assert!(show().contains("생신"));
        phone.edit(&phone.only_event(), |ics| {
            let unfolded = ics.replace("\r\n ", "").replace("생신", "할머니 생신");
            unfolded.split_inclusive('\n').filter(|line| !line.starts_with("X-")).collect()
        });
        let shown = show();
        assert!(shown.contains("할머니 생신") && shown.contains("lunar 2027-01-01"), "{shown}");
    }
}

#[test]
fn a_rite_that_first_falls_on_a_leap_day_still_comes_every_year() {
    for account in both() {
        let family = with_birthday(&account, "2028-02-05T20:00");
        let days = years(&family);
        assert!(days.len() == 4 && days[0] == "2028-02-29 20:00-21:00 생신", "{days:?}");
        assert_eq!(on_the_server(&account.radicale), days);
    }
}

#[test]
fn a_phone_that_gives_it_another_day_makes_it_solar() {
    for account in both() {
        let (family, phone) = (with_birthday(&account, "2027-01-01"), &account.radicale.phone);
        let stored = phone.get(&phone.only_event());
        let uid = stored.lines().find(|line| line.starts_with("UID:")).unwrap();
        let solar = format!("{uid}\nSUMMARY:생신\nDTSTART;VALUE=DATE:20270301\nRRULE:FREQ=YEARLY;COUNT=2");
        phone.edit(&phone.only_event(), |_| ics([&solar]));
        assert_eq!(years(&family), ["2027-03-01 생신", "2028-03-01 생신"]);
    }
}

#[test]
fn a_list_of_dates_or_a_flattened_series_is_sent_again_unasked() {
    let (mut house, radicale) = (Household::new(), Radicale::with_calendar());
    let birthday = "UID:a@u1z\nSUMMARY:생신\nDTSTART;VALUE=DATE:20270207\nDTEND;VALUE=DATE:20270208";
    let listed = "X-U1Z-LUNAR:2027-01-01\nX-U1Z-LUNAR-RULE:FREQ=YEARLY\\;COUNT=2\nRDATE;VALUE=DATE:20280127";
    radicale.configure(&mut house.home);
    for repeat in [listed, "RRULE:FREQ=YEARLY;COUNT=2"] {
        radicale.phone.expect("PUT", "/family/home/a.ics", &ics([format!("{birthday}\n{repeat}")]));
        house.start();
        wait_for("the series to be sent", || {
            radicale.phone.get("/family/home/a.ics").contains("RECURRENCE-ID").then_some(())
        });
        assert_eq!(on_the_server(&radicale), ["2027-02-07 생신", "2028-01-27 생신"]);
        house.stop();
    }
}

#[test]
fn an_export_is_for_phones_and_is_lunar_again_in_another_home() {
    let (home, other) = (Home::new(), Home::new());
    called(
        &home,
        json!({"action": "add", "title": "생신", "start": "1950-01-01", "lunar": true, "repeat": "yearly", "shared": true}),
    );
    let file = home.run(&["calendar", "export"]).success();
    assert_eq!(on_a_phone(&file)[..2], ["2027-02-07 생신", "2028-01-27 생신"]);
    std::fs::write(other.outside("a.ics"), file).unwrap();
    other.run(&["calendar", "import", "a.ics"]).success();
    assert_eq!(shown(&other, "2028-01-01", "2029-01-01"), ["2028-01-27 생신"]);
    assert!(
        called(&other, json!({"action": "show", "from": "2028-01-27"}))
            .contains("lunar 1950-01-01; repeats FREQ=YEARLY)")
    );
}

#[test]
fn a_grandmothers_birthday_reaches_phones_for_all_its_years() {
    for account in both() {
        let mut family = Family::new();
        family.connect(account.client());
        let birthday =
            json!({"action": "add", "title": "생신", "start": "1950-12-20", "lunar": true, "repeat": "yearly"});
        family.ask(Channel, birthday);
        let days = years(&family);
        assert_eq!((&*days[0], &on_the_server(&account.radicale)), ("2027-01-27 생신", &days));
        assert!(family.ask(Channel, json!({"action": "show", "title": "생신"})).contains("lunar 1950-12-20"));
    }
}
