//! The family's real calendar, shared with a phone.

use async_trait::async_trait;
use serde_json::{Value, json};
use u1z_adapters::caldav::CalDav;
use u1z_core::calendar::{CalendarServer, Remote, ServerCalendar, ServerError};

use super::accounts::{Account, both};
use super::family::Family;
use super::family::In::{Channel, MumsDm};
use super::radicale::{PASSWORD, Phone, Radicale, client, plainer};
use super::{FAMILY_ICS, called, ics, shown};
use crate::support::home::Home;
use crate::support::server::Server;

const DINNER: &str = "UID:dinner\nSUMMARY:외식\nDTSTART:20270305T100000Z\nDTEND:20270305T110000Z";

fn connected(account: &Account) -> Family {
    let mut family = Family::new();
    family.connect(account.client());
    family
}

fn dentist() -> Value {
    json!({"action": "add", "title": "치과", "start": "2027-03-05T10:00", "alerts": ["1h"]})
}

#[test]
fn changes_pass_both_ways_and_private_events_stay_at_home() {
    for account in both() {
        let (mut home, radicale) = (Home::new(), &account.radicale);
        account.configure(&mut home);
        called(&home, json!({"action": "add", "title": "깜짝 선물", "start": "2027-03-04"}));
        called(&home, json!({"action": "add", "title": "치과", "start": "2027-03-05T10:00", "shared": true}));
        let (phone, path) = (&radicale.phone, radicale.phone.only_event());
        assert!(phone.get(&path).contains("DTSTART;TZID=Asia/Seoul:20270305T100000"));
        phone.edit(&path, |ics| ics.replace("20270305T", "20270306T"));
        phone.expect("PUT", "/family/home/%EC%99%B8%EC%8B%9D%20&@1.ics", &ics([DINNER]));
        let march = || shown(&home, "2027-03-01", "2027-04-01");
        assert_eq!(march(), ["2027-03-05T19:00:00+09:00 외식", "2027-03-06T10:00:00+09:00 치과"]);
        phone.expect("DELETE", &path, "");
        called(&home, json!({"action": "remove", "id": "3"}));
        assert_eq!(march(), [""; 0]);
        assert!(!phone.get("/family/home/").contains("VEVENT"));
    }
}

#[test]
fn a_write_keeps_what_u1z_does_not_know() {
    for account in both() {
        let (family, radicale) = (connected(&account), &account.radicale);
        let unknown = [
            "X-APPLE-TRAVEL-ADVISORY-BEHAVIOR;X-WHY=jam:AUTOMATIC",
            "CATEGORIES:집,밥",
            "BEGIN:VALARM\nACTION:AUDIO\nTRIGGER:-PT5M\nEND:VALARM",
        ];
        radicale.phone.expect(
            "PUT",
            "/family/home/a.ics",
            &ics([format!("{DINNER}\nRRULE:FREQ=WEEKLY\n{}", unknown.join("\n"))]),
        );
        family.ask(Channel, json!({"action": "show"}));
        family.ask(Channel, json!({"action": "change", "id": "1", "title": "가족 외식"}));
        family.ask(Channel, json!({"action": "change", "id": "1@2027-03-12T19:00", "start": "2027-03-13T12:00"}));
        let stored = radicale.phone.get("/family/home/a.ics").replace('\r', "");
        assert!(stored.contains("RECURRENCE-ID:20270312T100000Z"), "{stored}");
        for text in unknown.into_iter().chain(["SUMMARY:가족 외식"]) {
            assert_eq!(stored.matches(text).count(), 2, "{text} in {stored}");
        }
    }
}

/// The phone gets its change in just before each of u1z's.
struct Overtaken(CalDav, Phone);

impl Overtaken {
    fn overtake(&self) {
        self.1.edit(&self.1.only_event(), |ics| ics.replace("SUMMARY:", "SUMMARY:폰"));
    }
}

#[async_trait]
impl CalendarServer for Overtaken {
    async fn calendars(&self) -> Result<Vec<ServerCalendar>, ServerError> {
        self.0.calendars().await
    }

    async fn make_calendar(&self) -> Result<String, ServerError> {
        self.0.make_calendar().await
    }

    async fn list(&self, calendar: &str) -> Result<Vec<Remote>, ServerError> {
        self.0.list(calendar).await
    }

    async fn fetch(&self, hrefs: &[String]) -> Result<Vec<(Remote, String)>, ServerError> {
        self.0.fetch(hrefs).await
    }

    async fn create(&self, calendar: &str, uid: &str, ics: &str) -> Result<Remote, ServerError> {
        self.0.create(calendar, uid, ics).await
    }

    async fn replace(&self, remote: &Remote, ics: &str) -> Result<(), ServerError> {
        self.overtake();
        self.0.replace(remote, ics).await
    }

    async fn delete(&self, remote: &Remote) -> Result<(), ServerError> {
        self.overtake();
        self.0.delete(remote).await
    }
}

#[test]
fn a_newer_change_is_never_overwritten_or_deleted() {
    for account in both() {
        let (mut family, radicale) = (Family::new(), &account.radicale);
        family.connect(Overtaken(account.client(), radicale.phone.clone()));
        family.ask(Channel, dentist());
        let calls = [
            json!({"action": "change", "id": "1", "title": "안과"}),
            json!({"action": "change", "id": "1", "shared": false}),
            json!({"action": "remove", "id": "1"}),
        ];
        for call in calls {
            assert!(family.refusal(MumsDm, call).contains("their change was kept"));
        }
        assert_eq!(family.agenda(None, "2027-03-05").lines, ["오전 10:00 – 오전 11:00 폰폰폰치과"]);
    }
}

#[test]
fn two_clients_editing_at_once_lose_nothing() {
    for account in both() {
        let (family, radicale) = (connected(&account), &account.radicale);
        family
            .ask(Channel, json!({"action": "add", "title": "약", "start": "2027-03-01T08:00", "repeat": "FREQ=DAILY"}));
        let (phone, path) = (&radicale.phone, radicale.phone.only_event());
        std::thread::scope(|scope| {
            scope.spawn(|| {
                (1..=8).for_each(|n| {
                    phone.edit(&path, |ics| ics.replace("END:VEVENT", &format!("X-PHONE:{n}\r\nEND:VEVENT")))
                })
            });
            for day in 1..=8 {
                while let Err(error) =
                    family.call(Channel, json!({"action": "remove", "id": format!("1@2027-03-0{day}T08:00")}))
                {
                    assert!(error.0.contains("their change was kept"), "{error}");
                }
            }
        });
        let stored = phone.get(&path);
        assert_eq!([stored.matches("X-PHONE").count(), stored.matches("EXDATE").count()], [8, 8], "{stored}");
    }
}

#[test]
fn sharing_and_unsharing_move_an_event_to_and_from_the_account() {
    for account in both() {
        let (family, radicale) = (connected(&account), &account.radicale);
        family.ask(MumsDm, dentist());
        let on_server = || radicale.phone.get("/family/home/").contains("치과");
        assert!(!on_server());
        for shared in [true, false] {
            family.ask(MumsDm, json!({"action": "change", "id": "1", "shared": shared}));
            assert_eq!(on_server(), shared);
            assert!(family.ask(MumsDm, json!({"action": "show", "from": "2027-03-05"})).contains("치과"));
        }
    }
}

#[test]
fn an_alert_follows_what_a_phone_moves_or_deletes() {
    for account in both() {
        let (family, radicale) = (connected(&account), &account.radicale);
        family.ask(
            Channel,
            json!({"action": "add", "title": "치과", "start": "2027-03-05T10:00", "alerts": ["1d", "1h"]}),
        );
        let (phone, path) = (&radicale.phone, radicale.phone.only_event());
        assert_eq!(family.live_until("2027-03-04T09:59"), [""; 0]);
        let moved = phone.get(&path).replace("20270305T", "20270312T");
        phone.expect("DELETE", &path, "");
        phone.expect("PUT", "/family/home/moved.ics", &moved);
        let posted = family.live_until("2027-03-12");
        assert!(matches!(&posted[..], [only] if only.starts_with("2027-03-11 10:00 200 ")), "{posted:?}");
        phone.expect("DELETE", "/family/home/moved.ics", "");
        assert_eq!(family.live_until("2027-04-01"), [""; 0]);
    }
}

#[test]
fn an_outage_is_said_and_never_an_empty_day() {
    for mut account in both() {
        let family = connected(&account);
        family.ask(Channel, dentist());
        account.radicale.stop();
        let empty = family.ask(Channel, json!({"action": "show", "from": "2027-04-05"}));
        assert!(empty.contains("server is not available") && !empty.contains("no events"), "{empty}");
        let agenda = family.agenda(None, "2027-03-05");
        assert!(agenda.lines[0].contains("치과") && agenda.warnings[0].contains("연결하지 못했어요"), "{agenda:?}");
        assert!(!agenda.warnings[0].contains(|c: char| c.is_ascii_alphabetic()), "{agenda:?}");
        assert!(family.refusal(Channel, dentist()).contains("server is not available"));
        assert!(
            family.ask(MumsDm, json!({"action": "add", "title": "나만", "start": "2027-03-09"})).starts_with("Added")
        );
        let posted = family.live_until("2027-04-01");
        assert!(
            matches!(&posted[..], [only] if only.contains("치과") && only.contains("연결하지 못했어요")),
            "{posted:?}"
        );
    }
}

#[test]
fn wrong_settings_are_named_without_the_password() {
    let (mut home, radicale) = (Home::new(), Radicale::with_calendar());
    let url = &radicale.phone.url;
    let cases = [
        ("CALDAV_PASSWORD", format!("{PASSWORD}!"), "check CALDAV_USERNAME and CALDAV_PASSWORD"),
        ("CALDAV_URL", format!("{url}/family/typo/"), "check CALDAV_URL"),
        ("CALDAV_URL", url.replace("//", &format!("//family:{PASSWORD}@")), "must hold no login"),
    ];
    for (name, value, fix) in cases {
        radicale.configure(&mut home);
        let said = home.set(name, value).run(&["calendar", "show"]).failure();
        assert!(said.contains(fix) && !said.contains(PASSWORD) && !said.contains("일정이 없어요"), "{said}");
    }
}

#[test]
fn built_in_events_move_to_an_account_that_is_set_later_and_outlive_it() {
    let (mut home, radicale) = (Home::new(), Radicale::start());
    home.run(&["calendar", "import", FAMILY_ICS]).success();
    let march = |home: &Home| shown(home, "2027-03-01", "2027-04-01");
    let before = march(&home);
    radicale.configure(&mut home);
    assert_eq!(march(&home), before);
    home.run(&["calendar", "import", FAMILY_ICS]).success();
    assert_eq!(radicale.phone.get("/family/u1z/").matches("BEGIN:VEVENT").count(), 4);
    assert_eq!(march(&home), before);
    assert_eq!(march(home.unset("CALDAV_URL")), before);

    home.run(&["calendar", "import", FAMILY_ICS]).success();
    let another = Radicale::start();
    another.configure(&mut home);
    assert_eq!(march(&home), before);
}

#[test]
fn an_unchanged_account_causes_no_write_even_without_etags() {
    let radicale = Radicale::with_calendar();
    let plain = Server::start(plainer(radicale.phone.clone()));
    radicale.phone.expect("PUT", "/family/home/a.ics", &ics([DINNER]));
    for (url, title) in [(plain.url(), "저녁"), (radicale.phone.url.clone(), "회식")] {
        let mut family = Family::new();
        family.connect(client(&url));
        family.ask(Channel, json!({"action": "show"}));
        family.ask(Channel, json!({"action": "change", "id": "1", "title": title}));
        family.ask(Channel, json!({"action": "show"}));
        let before = family.writes();
        assert_eq!(family.agenda(None, "2027-03-05").lines, [format!("오후 7:00 – 오후 8:00 {title}")]);
        assert_eq!(family.writes(), before);
    }
}

#[test]
fn an_alert_on_the_day_outlives_a_server_that_cannot_hold_it() {
    for account in both() {
        let family = connected(&account);
        family.ask(Channel, json!({"action": "add", "title": "생일", "start": "2027-03-05", "alerts": ["1d", "0m"]}));
        let times: Vec<_> = family.live_until("2027-04-01").iter().map(|post| post[..16].to_owned()).collect();
        assert_eq!(times, ["2027-03-04 09:00", "2027-03-05 09:00"]);
    }
}
