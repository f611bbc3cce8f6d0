//! Briefings, which need no model and no approval.

use serde_json::json;

use super::count;
use super::week::{Week, labels};
use crate::support::discord::{DAD, GENERAL, MOM};
use crate::support::household::Household;
use crate::support::model::Say;
use crate::support::open_meteo::{FORECAST, Fault, OpenMeteo};

/// With an event, a reminder and two lists for the family, and one of each that only mum may see.
fn furnished() -> (Week, OpenMeteo) {
    let mut house = Household::new();
    let weather = OpenMeteo::serving(&mut house.home);
    let week = Week::of(house);
    let tell = |channel, tool, arguments| week.request(MOM, channel, "적어 줘", tool, arguments);
    let home = Say::call("weather", json!({"latitude": 37.56, "longitude": 126.9, "home": true}));
    week.answer(MOM, GENERAL, "우리 집은 망원동이야", [home, Say::text("알겠어요")]);
    tell(
        GENERAL,
        "calendar",
        json!({"action": "add", "title": "치과", "start": "2027-03-04T15:00", "note": "보험증 챙기기"}),
    );
    tell(GENERAL, "schedule", json!({"action": "add", "text": "분리수거", "at": "2027-03-04T21:00"}));
    tell(GENERAL, "list", json!({"action": "add", "name": "할 일", "items": ["전구 갈기"], "due": "2027-03-03"}));
    tell(GENERAL, "list", json!({"action": "add", "items": ["우유", "두부"]}));
    let dm = week.dm(MOM);
    tell(dm, "calendar", json!({"action": "add", "title": "비밀 약속", "start": "2027-03-04T11:00"}));
    tell(dm, "schedule", json!({"action": "add", "text": "비밀 전화", "at": "2027-03-04T12:00"}));
    tell(dm, "list", json!({"action": "add", "name": "선물", "items": ["비밀 선물"], "due": "2027-03-04"}));
    (week, weather)
}

fn briefings(week: &Week, channel: u64) -> Vec<String> {
    week.house.discord.texts(channel).into_iter().filter(|text| text.contains("📅 **일정**")).collect()
}

#[test]
fn a_weekday_briefing_skips_holidays_and_shows_each_destination_only_its_own() {
    let (week, weather) = furnished();
    week.house.home.write(".u1z/holidays.txt", "2027-03-03 임시공휴일\n");
    let briefing = json!({
        "action": "add", "view": "today", "at": "2027-03-03T07:00", "repeat": "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR",
        "holidays": "skip", "to": ["엄마", "아빠"],
    });
    let receipt = week.request(MOM, week.dm(MOM), "평일 아침 7시에 브리핑, 공휴일 빼고", "schedule", briefing);
    let set = "⏰ 브리핑을 맞췄어요: 오늘 브리핑 · 평일 오전 7시 · 공휴일 빼고 · 다음: 3월 4일(목) 오전 7시";
    assert!(receipt.text.starts_with(set) && labels(&receipt) == ["되돌리기"], "{receipt:?}");
    weather.fail(FORECAST, Fault::Status(500));
    let calls = week.model_calls();

    week.go_to("03-03T07:00");
    week.go_to("03-04T07:00");
    let [hers, his] = [MOM, DAD].map(|member| briefings(&week, week.dm(member)));
    assert_eq!((hers.len(), his.len(), week.model_calls()), (1, 1, calls));
    let rest = "📌 **챙길 것**\n- 전구 갈기 · ⚠️ 어제까지였어요\n\n⏰ **남은 알림**\n- 밤 9시 분리수거 · 엄마 님에게\n\n\
                📝 **목록**\n- 장보기 (가족 공용): 우유, 두부\n- 할 일 (가족 공용): 전구 갈기";
    assert!(["날씨", "치과", "보험증 챙기기", rest].iter().all(|part| his[0].contains(part)), "{}", his[0]);
    assert!(!his[0].contains("비밀"), "{}", his[0]);
    assert!(["비밀 약속", "비밀 전화", "비밀 선물"].iter().all(|part| hers[0].contains(part)), "{}", hers[0]);
}

#[test]
fn tomorrow_and_the_week_look_ahead() {
    let (week, _weather) = furnished();
    for (view, at) in [("tomorrow", "2027-03-02T21:00"), ("week", "2027-03-02T22:00"), ("tomorrow", "2027-03-03T21:00")]
    {
        week.request(MOM, GENERAL, "브리핑", "schedule", json!({"action": "add", "view": view, "at": at}));
    }
    ["03-02T21:00", "03-02T22:00", "03-03T21:00"].into_iter().for_each(|time| week.go_to(time));
    let shown = |text: &String| ["치과", "분리수거", "비밀"].map(|part| text.contains(part));
    let briefings = briefings(&week, GENERAL);
    assert_eq!(
        Vec::from_iter(briefings.iter().map(shown)),
        [[false; 3], [true, true, false], [true, true, false]],
        "{briefings:#?}"
    );
}

#[test]
fn a_briefing_is_outside_content_only_with_a_strangers_words() {
    let (week, _weather) = furnished();
    let invitation = "BEGIN:VCALENDAR\nVERSION:2.0\nBEGIN:VEVENT\nUID:a\nSUMMARY:당첨\nDTSTART:20270305T090000\n\
                      ORGANIZER:mailto:x@example.com\nEND:VEVENT\nEND:VCALENDAR\n";
    week.house.home.write("a.ics", invitation);
    week.house.home.run(&["calendar", "import", "u1z/a.ics"]).success();
    let daily = json!({"action": "add", "view": "today", "at": "2027-03-04T07:00", "repeat": "FREQ=DAILY"});
    week.request(MOM, GENERAL, "브리핑", "schedule", daily);
    for (time, shown, outside) in [("03-04T07:00", "치과", 0), ("03-05T07:00", "당첨", 1)] {
        week.go_to(time);
        assert!(briefings(&week, GENERAL).last().unwrap().contains(shown));
        assert_eq!(count(&week.house.home, "outside_posts"), outside);
    }
}
