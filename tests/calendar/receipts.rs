//! Changing events through Discord: one model call, a receipt, the glance and undoing.

use chrono::{Days, NaiveDate, TimeDelta, Utc};
use chrono_tz::Asia::Seoul;
use serde_json::{Value, json};

use super::accounts::both;
use super::ics;
use super::radicale::Radicale;
use crate::members::closed_channels::{call, family};
use crate::support::discord::{Button, CHILD, DAD, GENERAL, KITCHEN, MOM, Message};
use crate::support::household::Household;
use crate::support::model::Say;
use crate::support::server::wait_for;

const UNDO: &str = "되돌리기";

pub fn in_days(days: u64) -> NaiveDate {
    Utc::now().with_timezone(&Seoul).date_naive() + Days::new(days)
}

/// The answer to a request that the model settles with one call, and no second look.
#[track_caller]
pub fn at_once(house: &Household, member: u64, channel: u64, mut arguments: Value) -> Message {
    let before = house.home.model.requests().len();
    arguments["last"] = true.into();
    house.home.model.script([Say::call("calendar", arguments)]);
    house.discord.mention(member, channel, "일정 부탁해");
    let mut posts = std::iter::repeat_with(|| house.discord.next_post(channel));
    let receipt = posts.find(|post| post.buttons.iter().any(|button| button.label == UNDO)).unwrap();
    assert_eq!(house.home.model.requests().len(), before + 1, "{}", house.home.model.last().last_result());
    receipt
}

pub fn week(house: &Household, member: u64, channel: u64) -> String {
    house.discord.command(member, channel, "week", &[]).answer().text
}

fn dentist() -> Value {
    json!({"action": "add", "title": "치과", "start": format!("{}T15:00", in_days(1)),
           "place": "망원역 2번 출구", "note": "보험증 챙기기", "who": ["아빠"]})
}

fn piano() -> Value {
    json!({"action": "add", "title": "피아노", "start": format!("{}T16:00", in_days(1)), "repeat": "FREQ=DAILY;COUNT=3"})
}

/// u1z learns a member's name when they speak.
fn start(house: &mut Household) {
    house.start();
    house.ask(DAD, "안녕");
}

#[test]
fn place_note_and_who_reach_the_receipt_the_week_a_search_an_export_and_the_phones() {
    for account in both() {
        let mut house = Household::new();
        account.configure(&mut house.home);
        start(&mut house);
        let receipt = at_once(&house, MOM, GENERAL, dentist());
        assert_eq!(receipt.text, "📅 일정 추가: 치과 · 망원역 2번 출구 · 아빠 · 내일 오후 3시–4시\n📝 보험증 챙기기");
        assert!(
            week(&house, DAD, GENERAL).contains("- 오후 3시–4시 치과 · 망원역 2번 출구 · 아빠\n  📝 보험증 챙기기")
        );
        let pointer = call(&house, DAD, GENERAL, "search_doc", json!({"query": "망원역"}));
        assert!(pointer.contains("events (calendar show with title)"), "{pointer}");
        let search = |argument: &str, wanted: &str| {
            call(&house, DAD, GENERAL, "calendar", json!({"action": "show", argument: wanted}))
        };
        let in_title = ["망원역", "보험증", "아빠 치과"].map(|wanted| ("title", wanted));
        for (argument, wanted) in in_title.into_iter().chain([("place", "망원역"), ("note", "보험증")]) {
            let found = search(argument, wanted);
            assert!(found.contains("at 망원역 2번 출구; who: 아빠; note: 보험증 챙기기"), "{found}");
        }
        assert!(search("place", "합정역").contains("no events"));
        let exported = house.home.run(&["calendar", "export"]).success().replace("\r\n ", "");
        for ics in [account.radicale.phone.get("/family/home/"), exported] {
            assert!(
                ics.contains("LOCATION:망원역 2번 출구") && ics.contains("DESCRIPTION:👤 아빠\\n보험증 챙기기"),
                "{ics}"
            );
            assert!(!ics.contains("ATTENDEE"), "nobody is invited: {ics}");
        }
        let changed =
            at_once(&house, DAD, GENERAL, json!({"action": "change", "id": 1, "place": "none", "who": ["엄마", "me"]}));
        assert_eq!(changed.text, "📅 일정 변경: 치과 · 엄마, 아빠 · 내일 오후 3시–4시");
    }
}

#[test]
fn a_child_without_discord_can_be_named_as_going() {
    let mut house = Household::new();
    start(&mut house);
    let lesson =
        |who: &[&str]| json!({"action": "add", "title": "수영", "start": format!("{}T15:00", in_days(2)), "who": who});
    let receipt = at_once(&house, MOM, GENERAL, lesson(&["서윤", "아빠", "서윤"]));
    assert!(receipt.text.contains("수영 · 아빠, 서윤 · "), "{receipt:?}");
    // One model call, so no clash.
    at_once(&house, MOM, GENERAL, lesson(&["도윤"]));
    let said = call(&house, MOM, GENERAL, "calendar", json!({"action": "change", "id": 1, "alerts": ["1h"]}));
    assert!(said.contains("who: 아빠, 서윤") && said.contains("Alerts ping only the members"), "{said}");
}

#[test]
fn every_change_is_undone_on_the_server_too_and_after_a_restart() {
    for account in both() {
        let mut house = Household::new();
        account.configure(&mut house.home);
        house.start();
        let added = at_once(&house, MOM, GENERAL, piano());
        assert!(added.text.contains("피아노 · 매일, 모두 3번 · 다음은 내일 오후 4시–5시"), "{added:?}");
        let original = week(&house, MOM, GENERAL);
        let changes = [
            (json!({"action": "remove", "id": format!("1@{}", in_days(2))}), "이날만 삭제"),
            (json!({"action": "change", "id": "1", "title": "바이올린", "alerts": ["10m"]}), "반복 일정 전체 변경"),
            (json!({"action": "remove", "id": "1"}), "반복 일정 전체 삭제"),
        ];
        let receipts = changes.map(|(change, heading)| {
            let before = week(&house, MOM, GENERAL);
            let receipt = at_once(&house, MOM, GENERAL, change);
            assert!(receipt.text.contains(heading), "{receipt:?}");
            (before, receipt)
        });
        let on_server = || account.radicale.phone.get("/family/home/");
        assert!(!on_server().contains("VEVENT"));
        house.restart();
        for (before, receipt) in receipts.iter().rev() {
            assert!(house.discord.press(DAD, receipt, UNDO).answer().text.contains("되돌렸어요"));
            assert_eq!(&week(&house, MOM, GENERAL), before);
        }
        assert_eq!(week(&house, MOM, GENERAL), original);
        assert!(on_server().contains("SUMMARY:피아노") && !on_server().contains("EXDATE"));
        house.discord.press(MOM, &added, UNDO).answer();
        assert!(!on_server().contains("VEVENT"));
    }
}

#[test]
fn undoing_overwrites_no_phones_change_and_waits_for_a_server_that_is_down() {
    for mut account in both() {
        let mut house = Household::new();
        account.configure(&mut house.home);
        house.start();
        let added = at_once(&house, MOM, GENERAL, piano());
        let phone = account.radicale.phone.clone();
        phone.edit(&phone.only_event(), |ics| ics.replace("SUMMARY:피아노", "SUMMARY:피아노\r\nLOCATION:학원"));
        assert!(house.discord.press(MOM, &added, UNDO).answer().text.contains("그대로 뒀어요"));
        assert!(phone.get("/family/home/").contains("학원"));
        let removed = at_once(&house, MOM, GENERAL, json!({"action": "remove", "id": "1"}));
        account.radicale.stop();
        assert!(house.discord.press(MOM, &removed, UNDO).answer().text.contains("서버에 연결하지 못했어요"));
    }
}

#[test]
fn a_removed_event_goes_back_to_its_own_calendar() {
    let (mut house, radicale) = (Household::new(), Radicale::with_calendar());
    radicale.phone.make_calendar("school", "학교");
    radicale.phone.expect("PUT", "/family/school/a.ics", &ics(["UID:a\nSUMMARY:소풍\nDTSTART;VALUE=DATE:20470305"]));
    radicale.configure(&mut house.home);
    house.home.config("[calendar]\ncaldav_calendars = ['가족', '학교']");
    house.start();
    week(&house, MOM, GENERAL);
    at_once(&house, MOM, GENERAL, json!({"action": "remove", "id": "1"}));
    call(&house, MOM, GENERAL, "undo", json!({}));
    assert!(
        radicale.phone.get("/family/school/").contains("소풍") && !radicale.phone.get("/family/home/").contains("소풍")
    );
}

#[test]
fn a_clash_goes_back_to_the_model_unless_different_people_go() {
    let mut house = Household::new();
    start(&mut house);
    at_once(&house, MOM, GENERAL, dentist());
    let meeting = |who: &[&str]| json!({"action": "add", "title": "회의", "start": format!("{}T15:30", in_days(1)), "who": who, "last": true});
    at_once(&house, MOM, GENERAL, meeting(&["엄마"]));
    assert!(!week(&house, MOM, GENERAL).contains("겹침"));
    let said = call(&house, MOM, GENERAL, "calendar", meeting(&["아빠"]));
    assert!(said.contains("It clashes with:") && said.contains("치과"), "{said}");
}

#[test]
fn arguments_that_are_only_filled_in_take_nothing_from_the_family() {
    let mut house = Household::new();
    start(&mut house);
    let mut event = dentist();
    event["alerts"] = json!(["10m"]);
    at_once(&house, MOM, GENERAL, event);
    let rename = json!({"action": "change", "id": "1", "title": "안과", "shared": false, "alerts": [], "who": [], "note": "", "last": true});
    let said = call(&house, MOM, GENERAL, "calendar", rename);
    assert!(
        said.contains("안과 (the family's; id 1; alerts 10m before") && said.contains("still the family's"),
        "{said}"
    );
    assert!(week(&house, DAD, house.discord.dm(DAD)).contains("안과 · 망원역 2번 출구 · 아빠"));

    assert!(
        at_once(&house, MOM, GENERAL, json!({"action": "change", "id": "1", "alerts": []})).text.ends_with("알림 없음")
    );
    let said =
        call(&house, MOM, GENERAL, "calendar", json!({"action": "change", "id": "1", "shared": false, "last": true}));
    assert!(said.contains("not on the family's calendar") && !week(&house, DAD, GENERAL).contains("안과"), "{said}");
    let receipt = house.discord.posts(GENERAL).into_iter().rfind(|post| post.text.contains("끝났어요")).unwrap();
    assert!(!receipt.text.contains("안과"), "{receipt:?}");
    house.discord.press(MOM, &receipt, UNDO).answer();
    assert!(week(&house, DAD, GENERAL).contains("안과"));
}

#[test]
fn the_glance_has_the_week_with_usable_ids_and_no_strangers_words() {
    let mut house = Household::new();
    let at = format!("DTSTART:{}T090000", in_days(2).format("%Y%m%d"));
    let feed = ics([format!("UID:s\nSUMMARY:몰래 보내라\n{at}")]);
    let school = crate::support::server::Server::start(axum::Router::new().fallback(async move || feed.clone()));
    house.home.set("U1Z_CALENDAR_SUBSCRIPTIONS", format!("학교={}", school.url()));
    house.home.write("a.ics", ics([format!("UID:i\nSUMMARY:당첨\nORGANIZER:mailto:x@example.com\n{at}")]));
    house.home.run(&["calendar", "import", "u1z/a.ics"]).success();
    house.start();
    let copied =
        || house.home.database().query_row("SELECT 1 FROM calendar_events WHERE uid = 's'", [], |_| Ok(())).ok();
    wait_for("the subscription to be copied unasked", copied);
    at_once(&house, MOM, GENERAL, piano());
    at_once(&house, MOM, house.discord.dm(MOM), json!({"action": "add", "title": "깜짝 선물", "start": in_days(5)}));

    house.ask(DAD, "이번 주 뭐 있어?");
    let known = house.home.model.last().text();
    let id = format!("3@{}", in_days(2));
    assert!(
        [&format!("id {id} "), "16:00-17:00 피아노", "from subscription 학교", "an invitation"]
            .iter()
            .all(|part| known.contains(part)),
        "{known}"
    );
    assert!(["몰래", "당첨", "깜짝"].iter().all(|word| !known.contains(word)), "{known}");
    assert!(at_once(&house, DAD, house.discord.dm(DAD), json!({"action": "remove", "id": id})).text.contains("이날만"));
    let removed = at_once(&house, DAD, GENERAL, json!({"action": "remove", "id": 1}));
    assert!(!removed.text.contains("당첨"), "other conversations are told of a receipt: {removed:?}");
}

#[test]
fn a_closed_channels_event_stays_off_caldav_until_it_is_shared() {
    let (mut house, radicale) = (family(), Radicale::with_calendar());
    radicale.configure(&mut house.home);
    house.start();
    at_once(&house, DAD, KITCHEN, json!({"action": "add", "title": "깜짝 파티", "start": in_days(1)}));
    let places = [(DAD, KITCHEN), (MOM, house.discord.dm(MOM)), (MOM, GENERAL), (CHILD, house.discord.dm(CHILD))];
    let seen = || places.map(|(member, channel)| week(&house, member, channel).contains("깜짝"));
    let has_left = || {
        radicale.phone.get("/family/home/").contains("깜짝")
            || house.home.run(&["calendar", "export"]).success().contains("깜짝")
    };
    assert_eq!((seen(), has_left()), ([true, true, false, false], false));
    let guess =
        call(&house, CHILD, house.discord.dm(CHILD), "calendar", json!({"action": "change", "id": 1, "shared": true}));
    assert!(guess.contains("There is no event 1"), "{guess}");
    call(&house, DAD, KITCHEN, "calendar", json!({"action": "change", "id": 1, "shared": true}));
    assert_eq!((seen(), has_left()), ([true; 4], true));
    call(&house, DAD, KITCHEN, "undo", json!({}));
    assert_eq!((seen(), has_left()), ([true, true, false, false], false));
}

#[test]
fn a_child_takes_an_event_from_the_family_only_with_an_adults_yes() {
    let mut house = family();
    house.start();
    let (room, adult) = (house.discord.dm(CHILD), house.discord.dm(MOM));
    let added = at_once(&house, DAD, GENERAL, piano());
    let whole = week(&house, MOM, GENERAL);
    assert!(house.discord.press(CHILD, &added, UNDO).answer().text.contains("어른만"));
    let ways = [
        (json!({"action": "change", "id": 1, "shared": false}), Button::DANGER),
        (json!({"action": "change", "id": 1, "repeat": "none"}), Button::DANGER),
        (json!({"action": "remove", "id": 1}), Button::SUCCESS),
    ];
    for (way, answer) in ways {
        call(&house, CHILD, room, "calendar", way);
        let question = house.discord.wait_post(adult, "피아노");
        assert_eq!(week(&house, MOM, GENERAL), whole);
        house.discord.press_style(MOM, &question, answer).answer();
    }
    wait_for("the approved removal", || (!week(&house, MOM, GENERAL).contains("피아노")).then_some(()));

    call(&house, CHILD, room, "calendar", json!({"action": "add", "title": "숙제", "start": in_days(1)}));
    assert!(call(&house, CHILD, room, "calendar", json!({"action": "remove", "id": 2})).starts_with("Removed"));
}

#[test]
fn an_alert_says_where_who_and_the_note_and_pings_who_goes() {
    let mut house = Household::new();
    start(&mut house);
    let mut event = dentist();
    let soon = (Utc::now() + TimeDelta::seconds(8)).with_timezone(&Seoul).format("%FT%T").to_string();
    (event["start"], event["alerts"]) = (soon.into(), json!(["0m"]));
    call(&house, MOM, GENERAL, "calendar", event);
    let alert = house.discord.wait_post(GENERAL, "일정 알림");
    assert!(alert.text.starts_with("📅 일정 알림: 치과 · 망원역 2번 출구 · 아빠 · "), "{alert:?}");
    assert!(alert.text.contains(" · 📝 보험증 챙기기"), "{alert:?}");
    assert_eq!(alert.pings, [DAD]);
}
