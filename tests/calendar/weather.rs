//! Weather and fine dust, through Discord.

use chrono::{Days, TimeDelta, Utc};
use chrono_tz::Asia::Seoul;
use serde_json::{Value, json};

use super::receipts::{at_once, in_days};
use crate::support::discord::{DAD, MOM, Message};
use crate::support::household::Household;
use crate::support::model::Say;
use crate::support::open_meteo::{AIR_QUALITY, FORECAST, Fault, OpenMeteo};

fn running() -> (Household, OpenMeteo) {
    let mut house = Household::new();
    let service = OpenMeteo::serving(&mut house.home);
    house.start();
    (house, service)
}

/// What the member and the model get.
fn call(house: &Household, member: u64, arguments: Value) -> (Message, String) {
    house.home.model.script([Say::call("weather", arguments), Say::text("그래요")]);
    let dm = house.discord.dm(member);
    house.discord.say(member, dm, "날씨");
    (house.discord.wait_post(dm, "그래요"), house.home.model.last().last_result().to_string())
}

fn live_in_mangwon(house: &Household) -> Message {
    call(house, MOM, json!({"latitude": 37.556_04, "longitude": 126.901_9, "home": true})).0
}

fn today(house: &Household) -> String {
    house.discord.command(DAD, house.discord.dm(DAD), "today", &[]).answer().text
}

#[test]
fn the_home_is_kept_roughly_and_gives_everyone_hours_days_and_dust() {
    let (mut house, service) = running();
    assert!(call(&house, MOM, json!({})).1.contains("not known yet"));
    assert!(!today(&house).contains("날씨") && service.requests().is_empty());

    let receipt = live_in_mangwon(&house);
    assert!(receipt.text.contains("우리 집 위치") && !receipt.text.contains("37."), "{receipt:?}");
    house.restart();
    let forecast = call(&house, DAD, json!({"latitude": 0, "longitude": 0, "home": false})).1;
    let tomorrow = (Utc::now().with_timezone(&Seoul) + Days::new(1)).format("%a %F");
    let expected = format!(
        "{tomorrow}: rain; 0 to 12°; precipitation 80%; wet 14-17h, 6.0 mm; PM10 45 보통; PM2.5 40 나쁨\n  0h 0° 5%, 1h 1° 5%"
    );
    assert!(
        forecast.contains(&expected) && forecast.contains("14h 7° 80%") && forecast.contains("Open-Meteo.com"),
        "{forecast}"
    );
    for request in service.requests() {
        assert_eq!(
            [&request["latitude"], &request["longitude"], &request["timezone"]],
            ["37.56", "126.90", "Asia/Seoul"]
        );
    }

    let (calls, asked) = (house.home.model.requests().len(), service.requests().len());
    let day = today(&house);
    assert!(
        ["최저 0° 최고 12°", "😷 미세먼지 보통 · 초미세먼지 나쁨", "Open-Meteo.com"]
            .iter()
            .all(|part| day.contains(part)),
        "{day}"
    );
    assert_eq!((house.home.model.requests().len(), service.requests().len()), (calls, asked));

    house.discord.press(MOM, &receipt, "되돌리기").answer();
    assert!(!today(&house).contains("최저"));
}

#[test]
fn another_place_is_in_its_own_time_and_leaves_the_home_alone() {
    let (house, service) = running();
    let (answer, forecast) = call(&house, MOM, json!({"latitude": 48.8566, "longitude": "2.3522"}));
    let first_day = Utc::now().with_timezone(&chrono_tz::Europe::Paris).format("reading.\n%a %F: ").to_string();
    assert!(forecast.starts_with("At 48.86, 2.35") && forecast.contains(&first_day), "{forecast}");
    assert_eq!(answer.text, "그래요");
    for (arguments, cause) in [
        (json!({}), "not known yet"),
        (json!({"home": true}), "give both"),
        (json!({"latitude": 37.5, "home": true}), "Give both"),
        (json!({"latitude": 126.9, "longitude": 37.5, "home": true}), "from -90 to 90"),
        (json!({"city": "서울"}), "has no `city`"),
    ] {
        let refusal = call(&house, MOM, arguments).1;
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert_eq!(service.requests().len(), 2);
}

#[test]
fn a_slow_empty_or_failed_answer_is_named_and_the_rest_of_the_day_arrives() {
    let (house, service) = running();
    service.fail(AIR_QUALITY, Fault::Status(429));
    live_in_mangwon(&house);
    let day = today(&house);
    assert!(day.contains("최저 0°") && day.contains("미세먼지는 가져오지 못했어요"), "{day}");
    assert!(call(&house, MOM, json!({})).1.contains("No fine dust from Open-Meteo (HTTP 429)"));

    service.recover();
    let faults = [
        (Fault::Silent, "응답이 없어요"),
        (Fault::Empty, "비어 있어요"),
        (Fault::Status(503), "서버에 문제"),
        (Fault::NotJson, ""),
    ];
    for (fault, cause) in faults {
        service.fail(FORECAST, fault);
        let day = today(&house);
        let parts = ["날씨를 가져오지 못했어요", cause, "초미세먼지 나쁨", "일정"];
        assert!(parts.iter().all(|part| day.contains(part)) && !day.contains("Sign in"), "{fault:?}: {day}");
    }
    service.recover();
    assert!(!today(&house).contains("못했어요"));
}

#[test]
fn a_briefing_has_the_weather_and_the_events_notes_and_arrives_without_the_weather() {
    let (house, service) = running();
    let dm = house.discord.dm(MOM);
    service.fail(FORECAST, Fault::Status(503));
    live_in_mangwon(&house);
    let dentist = json!({"action": "add", "title": "치과", "start": format!("{}T15:00", in_days(1)), "note": "보험증"});
    at_once(&house, MOM, dm, dentist);
    for expected in ["날씨를 가져오지 못했어요", "☔ 오후 2시–5시 · 약 6mm"] {
        let soon = (Utc::now() + TimeDelta::seconds(4)).with_timezone(&Seoul).format("%FT%T").to_string();
        house
            .home
            .model
            .script([Say::call("schedule", json!({"action": "add", "view": "tomorrow", "at": soon, "last": true}))]);
        house.ask(MOM, "내일 브리핑");
        let calls = house.home.model.requests().len();
        let briefing = house.discord.wait_post(dm, "📝 보험증").text;
        assert!(briefing.contains(expected) && house.home.model.requests().len() == calls, "{briefing}");
        service.recover();
    }
}
