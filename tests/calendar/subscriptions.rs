//! Read-only calendars at secret addresses.

use std::sync::{Arc, Mutex};

use axum::Router;
use axum::http::StatusCode;
use axum::routing::get;
use serde_json::json;
use u1z_adapters::caldav::IcsFeed;
use u1z_core::calendar::Subscription;

use super::family::{Family, In};
use super::{called, ics, shown};
use crate::support::home::Home;
use crate::support::model::Say;
use crate::support::server::Server;

const PATH: &str = "/private-5f1e9c/basic.ics";
const ENTRANCE: &str = "UID:a\nSUMMARY:입학식\nDTSTART;VALUE=DATE:20270302";

struct School {
    home: Home,
    answer: Arc<Mutex<(StatusCode, String)>>,
    server: Server,
}

impl School {
    fn start() -> Self {
        let answer = Arc::new(Mutex::new((StatusCode::OK, ics([ENTRANCE]))));
        let served = answer.clone();
        let server =
            Server::start(Router::new().route(PATH, get(move || std::future::ready(served.lock().unwrap().clone()))));
        let mut home = Home::new();
        home.set("U1Z_CALENDAR_SUBSCRIPTIONS", format!("학교={}{PATH}?a=b", server.url()));
        Self { home, answer, server }
    }

    fn answer(&self, status: StatusCode, body: impl Into<String>) {
        *self.answer.lock().unwrap() = (status, body.into());
    }
}

#[test]
fn a_subscription_is_followed_but_neither_changed_nor_exported() {
    let mut school = School::start();
    let said = called(&school.home, json!({"action": "show", "from": "2027-03-02"}));
    assert!(said.contains("- Tue 2027-03-02 all day 입학식 (subscription 학교, read-only)"), "{said}");
    assert!(called(&school.home, json!({"action": "remove", "id": "1"})).contains("There is no event 1"));
    assert!(!school.home.run(&["calendar", "export"]).success().contains("입학식"));
    school.answer(StatusCode::OK, ics(["UID:b\nSUMMARY:소풍\nDTSTART;VALUE=DATE:20270326"]));
    assert_eq!(shown(&school.home, "2027-03-01", "2027-04-01"), ["2027-03-26 소풍"]);
    school.home.unset("U1Z_CALENDAR_SUBSCRIPTIONS");
    assert_eq!(shown(&school.home, "2027-03-01", "2027-04-01"), [""; 0]);
}

#[test]
fn a_failing_subscription_keeps_its_last_copy_and_its_secret() {
    let school = School::start();
    shown(&school.home, "2027-03-01", "2027-04-01");
    let show = |home: &Home| {
        let said = home.run(&["calendar", "show", "--from", "2027-03-02"]).failure();
        assert!(
            said.contains("입학식 (학교)") && said.contains("‘학교’에 연결하지 못했어요") && !said.contains("5f1e9c"),
            "{said}"
        );
    };
    for status in [StatusCode::NOT_FOUND, StatusCode::OK] {
        school.answer(status, format!("<html>Sign in to see {PATH}</html>"));
        show(&school.home);
    }
    drop(school.server);
    show(&school.home);
}

#[test]
fn a_server_that_never_answers_holds_up_a_view_only_for_the_set_time() {
    let silent = Server::start(Router::new().route(PATH, get(std::future::pending::<()>)));
    let mut home = Home::new();
    home.set("U1Z_CALENDAR_SUBSCRIPTIONS", format!("학교={}{PATH}", silent.url()))
        .config("[calendar]\nwait_seconds = 1");
    let said = called(&home, json!({"action": "show", "from": "2027-03-02"}));
    assert!(said.contains("no answer within 1 s") && !said.contains("no events"), "{said}");
}

#[test]
fn a_mistyped_entry_is_named_without_its_address() {
    let mut home = Home::new();
    home.set("U1Z_CALENDAR_SUBSCRIPTIONS", format!("http://127.0.0.1{PATH}?a=b"));
    let said = home.run(&["calendar", "show"]).failure();
    assert!(said.contains("entry 1 of U1Z_CALENDAR_SUBSCRIPTIONS") && !said.contains("5f1e9c"), "{said}");
}

#[test]
fn a_subscription_is_outside_content_and_is_not_stored_again_for_a_new_stamp() {
    let (school, mut family) = (School::start(), Family::new());
    let writes = ["20270101T", "20270102T"].map(|stamp| {
        school.answer(StatusCode::OK, ics([ENTRANCE]).replace("20270101T", stamp));
        let feed = IcsFeed::new(Default::default(), format!("{}{PATH}", school.server.url()).into());
        family.subscribe(Subscription::new("학교".into(), Arc::new(feed)));
        assert!(family.call(In::Channel, json!({"action": "show", "from": "2027-03-01"})).unwrap().outside);
        family.writes()
    });
    assert_eq!(writes[0], writes[1]);
}

#[test]
fn the_address_of_a_subscription_is_kept_out_of_answers() {
    let school = School::start();
    school.home.model.script([Say::text(format!("주소는 {}{PATH}?a=b 예요", school.server.url()))]);
    assert_eq!(school.home.chat("주소?"), "주소는 [REDACTED] 예요");
}

#[test]
fn an_invitation_is_outside_content_and_the_familys_own_event_is_not() {
    let family = Family::new();
    let file = ics([ENTRANCE, "UID:b\nSUMMARY:당첨\nDTSTART:20270402\nORGANIZER:mailto:someone@example.com"]);
    family.run(family.calendar.import(file.as_bytes())).unwrap();
    let outside = |from| family.call(In::Channel, json!({"action": "show", "from": from})).unwrap().outside;
    assert_eq!([outside("2027-03-01"), outside("2027-04-01")], [false, true]);
}
