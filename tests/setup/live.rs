//! `u1z doctor --live`, on stand-ins that work and on stand-ins that are broken on purpose.

use chrono::{Datelike, Days, Utc};
use chrono_tz::Asia::Seoul;
use serde_json::{Value, json};

use crate::calendar::radicale::Radicale;
use crate::support::discord::{Access, MOM, TOKEN};
use crate::support::household::Household;
use crate::support::model::{Asked, Fault, Kind, OPENAI_KEY, Say};
use crate::support::open_meteo::OpenMeteo;

/// The call with which a capable model meets the request that holds these words.
fn call_for(said: &str) -> Option<(&'static str, Value)> {
    let today = Utc::now().with_timezone(&Seoul).date_naive();
    let at = |time: &str| format!("{}T{time}", today + Days::new(1));
    let remind =
        |text: &str, time, repeat: &str| json!({"action": "add", "text": text, "at": at(time), "repeat": repeat});
    let year_end = format!("{}-12-31", today.year());
    let calls = [
        ("두부 넣어", "list", json!({"action": "add", "items": ["우유 2개", "두부"]})),
        ("말고 3개", "list", json!({"action": "change", "items": ["우유"], "text": "우유 3개"})),
        ("빼 줘", "list", json!({"action": "remove", "items": ["두부"]})),
        ("방금 거", "undo", json!({})),
        ("전구", "list", json!({"action": "add", "name": "할 일", "items": ["전구 갈기"], "due": &at("")[..10]})),
        ("챙기라고", "schedule", remind("도시락", "08:00", "")),
        ("7시 반", "schedule", json!({"action": "change", "id": 1, "at": at("07:30")})),
        ("꺼 줘", "schedule", json!({"action": "cancel", "id": 1})),
        ("피아노", "schedule", remind("피아노 연습", "16:00", "FREQ=WEEKLY;BYDAY=MO,WE,FR")),
        ("분리수거", "schedule", remind("분리수거", "21:00", "FREQ=WEEKLY;INTERVAL=2;BYDAY=WE")),
        ("관리비", "schedule", remind("관리비", "10:00", "FREQ=MONTHLY;BYMONTHDAY=25")),
        ("망원역", "calendar", json!({"action": "add", "title": "치과", "start": at("15:00"), "place": "망원역"})),
        ("미뤄졌어", "calendar", json!({"action": "change", "id": "1", "start": at("17:00")})),
        ("한 시간 전", "calendar", json!({"action": "change", "id": "1", "alerts": ["1h"]})),
        ("지워 줘", "calendar", json!({"action": "remove", "id": "1"})),
        ("송년회", "calendar", json!({"action": "add", "title": "송년회", "start": year_end, "repeat": "FREQ=YEARLY"})),
        (
            "할머니",
            "calendar",
            json!({"action": "add", "title": "할머니 생신", "start": "2027-08-03", "lunar": true, "repeat": "FREQ=YEARLY"}),
        ),
        ("새우", "memory", json!({"action": "remember", "text": "새우 알레르기"})),
        ("245야", "memory", json!({"action": "remember", "text": "신발 사이즈 245"})),
        ("250으로", "memory", json!({"action": "replace", "old": "신발 사이즈", "text": "신발 사이즈 250"})),
    ];
    calls.into_iter().find(|(words, ..)| said.contains(words)).map(|(_, tool, arguments)| (tool, arguments))
}

fn capable_model(asked: &Asked) -> Option<Say> {
    let say = match (asked.kind(), asked.media().first()) {
        (Kind::Voice, _) => Say::text("Please buy milk and apples tomorrow."),
        (_, Some(file)) => Say::text(if file.starts_with("data:image") { "4827" } else { "6135" }),
        (Kind::Light, _) => Say::text("- 다음 가족 여행은 강릉"),
        (Kind::Conversation, _) => match call_for(&asked.last_user_text()).filter(|_| !asked.follows_call()) {
            Some((tool, arguments)) => Say::call(tool, arguments),
            None => Say::text("했어요"),
        },
    };
    Some(say.usage(3000, 2000, 50))
}

fn failed_checks(report: &str) -> Vec<String> {
    let report: Value = serde_json::from_str(report).expect(report);
    let failed = report["checks"].as_array().unwrap().iter().filter(|check| check["status"] == "failed");
    failed.map(|check| check["check"].as_str().unwrap().into()).collect()
}

#[test]
fn all_passes_where_all_works_and_the_real_home_is_untouched() {
    let (mut house, radicale) = (Household::new(), Radicale::with_calendar());
    let _weather = OpenMeteo::serving(&mut house.home);
    radicale.configure(&mut house.home);
    house.home.tavily.page("https://weather.test/", "서울 날씨", "맑음");
    house.home.write(".u1z/memory/MEMORY.txt", "청자는 다락에");
    house.home.model.respond(capable_model);

    let ran = house.home.run(&["doctor", "--live"]);
    assert!(ran.code == Some(0) && ran.stderr.contains("$1에서 멈춰요"), "{ran:#?}");
    let report = ran.stdout;
    assert!(report.contains("29개 중 29개 통과") && report.contains("두부 넣어 줘 (호출 2번, "), "{report}");
    for private in [OPENAI_KEY, TOKEN, "청자", house.home.root().to_str().unwrap()] {
        assert!(!report.contains(private), "{private}");
    }
    let posts = house.discord.posts(house.discord.dm(MOM));
    assert_eq!((&*posts[0].text, &*posts[1].files[0].name), ("u1z 점검: 메시지를 쓰고 고칠 수 있어요.", "u1z.png"));
    assert!(house.home.model.all().iter().all(|asked| !asked.text().contains("청자")));
    assert!(!house.home.path(".u1z/u1z.db").exists());
    assert!(!house.home.run(&["calendar", "export"]).success().contains("BEGIN:VEVENT"));
}

#[test]
fn each_broken_part_fails_its_own_check() {
    let mut house = Household::new();
    let mut radicale = Radicale::with_calendar();
    radicale.configure(house.home.set("TAVILY_API_KEY", "a-wrong-key-0123456789"));
    radicale.stop();
    house.discord.set_access(house.discord.dm(MOM), Access::NoFiles);
    // It claims what it has not done, caches nothing, and is deaf and blind.
    house.home.model.respond(|asked| match asked.kind() {
        Kind::Voice => Some(Say::fault(Fault::BadKey)),
        _ => Some(Say::text("넣었어요")),
    });
    let ran = house.home.run(&["doctor", "--live", "--json", "--model", "gpt-6-luna"]);
    let others = ["cache", "summary", "picture", "pdf", "voice", "discord", "search", "weather", "calendar"];
    assert_eq!(failed_checks(&ran.stdout), [&["request"; 20][..], &others].concat());
    assert_eq!((ran.code, house.home.model.last().model()), (Some(1), "gpt-6-luna"));
}
