//! The running server, between the family's channel and their phones.

use chrono::{TimeDelta, Utc};
use chrono_tz::Asia::Seoul;
use serde_json::json;

use super::FAMILY_ICS;
use super::radicale::Radicale;
use crate::support::discord::{DAD, GENERAL, MOM};
use crate::support::household::Household;
use crate::support::model::Say;
use crate::support::server::{Server, wait_for};

#[test]
fn an_event_that_a_phone_brings_forward_alerts_its_channel_once() {
    let (mut house, radicale) = (Household::new(), Radicale::with_calendar());
    radicale.configure(&mut house.home);
    house.home.config("[calendar]\nrefresh_seconds = 1");
    house.start();
    let dentist = json!({"action": "add", "title": "치과", "start": "2047-03-05T10:00", "alerts": ["1m"]});
    house.home.model.script([Say::call("calendar", dentist), Say::text("적었어요")]);
    house.discord.mention(DAD, GENERAL, "치과 예약했어");
    house.discord.wait_post(GENERAL, "적었어요");
    let waiting = "SELECT 1 FROM calendar_events WHERE alert_due > 0";
    wait_for("the alert to be set", || house.home.database().query_row(waiting, [], |_| Ok(())).ok());

    let soon = (Utc::now() + TimeDelta::seconds(63)).with_timezone(&Seoul).format("%Y%m%dT%H%M%S").to_string();
    let moved = |ics: &str| ics.replace("20470305T100000", &soon).replace("20470305T110000", &soon);
    radicale.phone.edit(&radicale.phone.only_event(), moved);
    assert_eq!(house.discord.wait_post(GENERAL, "일정 알림").pings, [MOM, DAD]);

    house.restart();
    house.discord.mention(MOM, GENERAL, "무슨 알림이야?");
    house.discord.wait_post(GENERAL, "답: ");
    assert!(house.home.model.last().text().contains("일정 알림"));
    assert_eq!(house.discord.texts(GENERAL).iter().filter(|text| text.contains("일정 알림")).count(), 1);
}

#[test]
fn the_server_moves_built_in_events_to_a_new_account_unasked() {
    let (mut house, radicale) = (Household::new(), Radicale::with_calendar());
    house.home.run(&["calendar", "import", FAMILY_ICS]).success();
    radicale.configure(&mut house.home);
    house.start();
    let uploaded = || radicale.phone.get("/family/home/").matches("BEGIN:VEVENT").count();
    wait_for("the events to reach the account", || (uploaded() == 4).then_some(()));
}

#[test]
fn a_server_that_never_answers_is_reported_and_holds_up_no_private_event() {
    let silent = Server::start(axum::Router::new().fallback(std::future::pending::<()>));
    let mut house = Household::new();
    house.home.set("CALDAV_URL", silent.url()).config("[calendar]\nwait_seconds = 1");
    house.start();
    let today = Utc::now().with_timezone(&Seoul).date_naive();
    for (shared, answer) in
        [(true, "Not confirmed: the calendar server is not available (no answer"), (false, "Added:")]
    {
        let trip = json!({"action": "add", "title": "여행", "start": today, "end": today.succ_opt(), "shared": shared});
        house.home.model.script([Say::call("calendar", trip), Say::text(format!("끝 {shared}"))]);
        house.discord.say(MOM, house.discord.dm(MOM), "여행 가");
        house.discord.wait_post(house.discord.dm(MOM), &format!("끝 {shared}"));
        let result = house.home.model.last().last_result();
        assert!(result.contains(answer), "{result}");
    }
    let day = house.discord.command(MOM, house.discord.dm(MOM), "today", &[]).answer().text;
    assert!(day.contains("여행") && day.contains("가족 캘린더 서버에 연결하지 못했어요"), "{day}");
}
