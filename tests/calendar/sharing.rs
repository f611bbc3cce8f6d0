//! Which of an account's calendars the family sees, and what the owner is told.

use axum::http::Method;
use serde_json::json;

use super::google::{CLIENT_SECRET, Google, REFRESH_TOKEN};
use super::radicale::Radicale;
use super::{called, ics, shown};
use crate::members::closed_channels::call;
use crate::support::discord::{DAD, GENERAL, MOM};
use crate::support::home::Home;
use crate::support::household::Household;
use crate::support::model::Say;
use crate::support::server::Server;

/// `business` sorts before `home`.
fn with_work() -> Radicale {
    let radicale = Radicale::with_calendar();
    radicale.phone.make_calendar("business", "회사");
    radicale.phone.expect("PUT", "/family/business/a.ics", &ics(["UID:a\nSUMMARY:면접\nDTSTART;VALUE=DATE:20270305"]));
    radicale.phone.expect("PUT", "/family/home/b.ics", &ics(["UID:b\nSUMMARY:외식\nDTSTART;VALUE=DATE:20270306"]));
    radicale
}

fn march(home: &Home) -> Vec<String> {
    shown(home, "2027-03-01", "2027-04-01")
}

fn add_dentist(home: &Home) {
    called(home, json!({"action": "add", "title": "치과", "start": "2027-04-09", "shared": true}));
}

/// The account with a scheduling inbox that names its default calendar, as RFC 6638 has it.
fn with_default(radicale: &Radicale) -> Server {
    let phone = radicale.phone.clone();
    let link = |name: &str, path: &str| {
        format!(r#"<{name} xmlns="urn:ietf:params:xml:ns:caldav"><href xmlns="DAV:">{path}</href></{name}>"#)
    };
    let answer = |path: &str, properties: String| {
        let found = format!("<propstat><prop>{properties}</prop><status>HTTP/1.1 200 OK</status></propstat>");
        format!(r#"<multistatus xmlns="DAV:"><response><href>{path}</href>{found}</response></multistatus>"#)
    };
    Server::start(axum::Router::new().fallback(async move |method: Method, uri: axum::http::Uri, body: String| {
        let listed = axum::http::StatusCode::MULTI_STATUS;
        match uri.path() {
            "/" => {
                (listed, answer("/", link("calendar-home-set", "/family/") + &link("schedule-inbox-URL", "/inbox/")))
            }
            "/inbox/" => (listed, answer("/inbox/", link("schedule-default-calendar-URL", "/family/home"))),
            path => {
                let (status, _, text) = phone.send(method.as_str(), path, None, &body);
                (status, text)
            }
        }
    }))
}

#[test]
fn a_new_home_shares_only_the_default_calendar_and_tells_its_owner_once() {
    let (mut house, radicale) = (Household::new(), with_work());
    let account = with_default(&radicale);
    radicale.configure(&mut house.home);
    house.home.set("CALDAV_URL", account.url());
    house.start();
    let told = house.discord.next_post(house.discord.dm(MOM)).text;
    assert!(told.contains("‘가족’ 달력만") && told.contains("u1z init") && !told.contains("회사"), "{told}");
    assert_eq!(march(&house.home), ["2027-03-06 외식"]);
    add_dentist(&house.home);
    assert!(radicale.phone.get("/family/home/").contains("치과"));
    house.restart();
    house.discord.command(MOM, GENERAL, "week", &[]).answer();
    assert_eq!(house.ask(MOM, "안녕").text, "답: 안녕");
    assert!(house.discord.posts(house.discord.dm(DAD)).is_empty());
}

#[test]
fn a_home_that_saw_every_calendar_keeps_the_one_that_u1z_wrote_to() {
    let (mut home, radicale) = (Home::new(), with_work());
    radicale.configure(&mut home);
    home.config("[calendar]\ncaldav_calendars = ['가족', '회사']");
    add_dentist(&home);
    assert_eq!(march(&home), ["2027-03-05 면접", "2027-03-06 외식"]);
    home.config("");
    assert_eq!(march(&home), ["2027-03-06 외식"]);
    home.config("[calendar]\ncaldav_calendars = ['가쪽']");
    assert!(home.run(&["calendar", "show"]).failure().contains("no calendar named 가쪽"));
}

#[test]
fn copies_of_a_calendar_that_is_not_shared_are_hidden_while_the_server_is_down() {
    for has_written in [true, false] {
        let (mut house, mut radicale) = (Household::new(), with_work());
        radicale.configure(&mut house.home);
        house.home.config("[calendar]\ncaldav_calendars = ['가족', '회사']");
        if has_written {
            add_dentist(&house.home);
        }
        assert_eq!(march(&house.home).len(), 2);
        house.home.config("");
        radicale.stop();
        house.start();
        let shown = call(&house, DAD, GENERAL, "calendar", json!({"action": "show", "from": "2027-03-05"}));
        assert!(shown.contains("server is not available") && !shown.contains("면접"), "{shown}");
        assert_eq!(shown.contains("외식"), has_written, "{shown}");
    }
}

#[test]
fn a_calendar_that_is_taken_out_of_the_settings_is_hidden_at_once() {
    let (mut home, mut radicale) = (Home::new(), with_work());
    radicale.configure(&mut home);
    home.config("[calendar]\ncaldav_calendars = ['가족', '회사']");
    assert_eq!(march(&home).len(), 2);
    home.config("[calendar]\ncaldav_calendars = ['가족']");
    radicale.stop();
    let shown = called(&home, json!({"action": "show", "from": "2027-03-05"}));
    assert!(shown.contains("외식") && !shown.contains("면접"), "{shown}");
}

#[test]
fn a_calendar_that_is_added_later_changes_nothing() {
    let (mut home, radicale) = (Home::new(), Radicale::with_calendar());
    radicale.configure(&mut home);
    march(&home);
    radicale.phone.make_calendar("business", "회사");
    radicale.phone.expect("PUT", "/family/business/a.ics", &ics(["UID:a\nSUMMARY:면접\nDTSTART;VALUE=DATE:20270305"]));
    assert_eq!(march(&home), [""; 0]);
    assert_eq!(march(home.set("CALDAV_URL", format!("{}/family/business", radicale.phone.url))), ["2027-03-05 면접"]);
}

#[test]
fn googles_default_is_the_accounts_own_calendar() {
    let (mut home, radicale) = (Home::new(), with_work());
    radicale.phone.make_calendar("events", "mum@example.com");
    let google = Google::before(&radicale);
    google.configure(&mut home);
    add_dentist(&home);
    assert!(radicale.phone.get("/family/events/").contains("치과") && march(&home).is_empty());
}

#[test]
fn an_expired_sign_in_is_one_dm_with_the_fix_and_the_token_is_a_secret() {
    let (mut house, radicale) = (Household::new(), Radicale::with_calendar());
    let google = Google::before(&radicale);
    google.configure(&mut house.home);
    house.start();
    let (owner, week) =
        (house.discord.dm(MOM), |house: &Household| house.discord.command(DAD, GENERAL, "week", &[]).answer().text);
    week(&house);
    google.end_access_token();
    assert!(!week(&house).contains('⚠'), "an access token is renewed unnoticed");

    google.set_revoked(true);
    assert!(week(&house).contains("연결하지 못했어요"));
    assert!(house.discord.wait_post(owner, "만료").text.contains("u1z init"));
    assert!(house.home.run(&["doctor"]).said().contains("renew it with `u1z init`"));
    house.restart();
    week(&house);
    house.home.model.script([Say::text(format!("{REFRESH_TOKEN} {CLIENT_SECRET}"))]);
    assert_eq!(house.ask(MOM, "토큰 뭐야?").text, "[REDACTED] [REDACTED]");
    assert!(!house.log().contains(REFRESH_TOKEN) && !house.log().contains("ya29"));

    google.set_revoked(false);
    house.restart();
    let forgotten = || house.home.database().query_row("SELECT 1 FROM calendar_notices", [], |_| Ok(())).err();
    crate::support::server::wait_for("the sign-in to work again", forgotten);
    google.set_revoked(true);
    week(&house);
    house.discord.wait_post(owner, "만료");
    assert_eq!(house.discord.texts(owner).iter().filter(|text| text.contains("만료")).count(), 2);
}
