//! `/week` and `/month`.

use chrono::{Datelike, Days, Months, NaiveDate};
use serde_json::json;

use super::ics;
use super::receipts::{at_once, in_days, week};
use crate::support::discord::{DAD, GENERAL, MOM, Message};
use crate::support::household::Household;
use crate::support::server::wait_for;

/// The strong colours of the first two members and of the family, and the background of today.
const PINK: [u8; 3] = [0xc2, 0x32, 0x7a];
const BLUE: [u8; 3] = [0x16, 0x67, 0xc9];
const GREEN: [u8; 3] = [0x1f, 0x7f, 0x45];
const TODAY: [u8; 3] = [0xff, 0xf8, 0xd6];

fn event(title: &str, day: NaiveDate, rest: &str) -> String {
    let uid = fastrand::u64(..);
    let start = if rest.contains("DURATION:PT") { "DTSTART:%Y%m%dT150000" } else { "DTSTART;VALUE=DATE:%Y%m%d" };
    format!("UID:{uid}\nSUMMARY:{title}\n{}\n{rest}", day.format(start))
}

fn with_events(mut house: Household, events: impl IntoIterator<Item = String>) -> Household {
    house.home.write("a.ics", ics(events));
    house.home.run(&["calendar", "import", "u1z/a.ics"]).success();
    house.start();
    house
}

fn month(house: &Household, member: u64, channel: u64) -> Message {
    house.discord.command(member, channel, "month", &[]).answer()
}

/// `U1Z_TEST_PICTURES` names a folder to keep it in, for a person to look at.
fn picture(post: &Message) -> image::RgbImage {
    let [file] = &post.files[..] else { panic!("{} files under {}", post.files.len(), post.text) };
    if let Some(folder) = std::env::var_os("U1Z_TEST_PICTURES") {
        std::fs::write(std::path::Path::new(&folder).join(&file.name), &file.bytes).unwrap();
    }
    image::load_from_memory(&file.bytes).unwrap().to_rgb8()
}

fn has(post: &Message, colour: [u8; 3]) -> bool {
    picture(post).pixels().filter(|pixel| pixel.0 == colour).count() > 2000
}

#[test]
fn the_week_is_text_that_its_buttons_turn_with_no_model() {
    let events = [
        event("제주 *여행*", in_days(5), "DURATION:P3D"),
        event("야간 당직", in_days(1), "DURATION:PT18H"),
        event("지난 모임", in_days(0) - Days::new(1), "DURATION:PT1H"),
    ];
    let house = Household::new();
    house.home.write(".u1z/holidays.txt", format!("{} 가족의 날", in_days(3)));
    let house = with_events(house, events);
    let post = house.discord.command(MOM, GENERAL, "week", &[]).answer();
    let lines: Vec<_> = post.text.lines().filter(|line| line.starts_with('-')).collect();
    assert_eq!(
        lines,
        [
            "- 오후 3시부터 야간 당직",
            "- 오전 9시까지 야간 당직",
            r"- 1/3일째 제주 \*여행\*",
            r"- 2/3일째 제주 \*여행\*"
        ]
    );
    assert!(post.text.contains("** 가족의 날 (공휴일)"), "{post:?}");
    let next = house.discord.press(DAD, &post, "다음").answer();
    assert!(next.id == post.id && next.text.contains("3/3일째") && !next.text.contains("당직"), "{next:?}");
    assert!(house.discord.press(DAD, &post, "이전").answer().text.contains("지난 모임"));
    assert!(house.home.model.all().is_empty());
}

#[test]
fn a_week_is_outside_content_once_it_turns_to_an_invitation() {
    let invitation = event("당첨", in_days(9), "DURATION:PT1H\nORGANIZER:mailto:x@example.com");
    let house = with_events(Household::new(), [event("치과", in_days(1), "DURATION:PT1H"), invitation]);
    let marked = || house.home.database().query_row("SELECT 1 FROM outside_posts", [], |_| Ok(())).ok();
    let post = house.discord.command(MOM, GENERAL, "week", &[]).answer();
    house.ask(MOM, "안녕");
    assert!(post.text.contains("치과") && marked().is_none(), "{post:?}");
    assert!(house.discord.press(MOM, &post, "다음").answer().text.contains("당첨"));
    wait_for("the week to count as outside content", marked);
}

#[test]
fn a_crowded_week_is_one_message_that_reaches_its_last_day() {
    let crowd = (0..600).map(|number| event(&"아주 긴 제목 ".repeat(20), in_days(number % 6), "DURATION:PT1H"));
    let house = with_events(Household::new(), crowd.chain([event("마지막 날", in_days(6), "DURATION:P1D")]));
    let text = week(&house, MOM, GENERAL);
    assert!(text.contains("- 외 9") && text.ends_with("종일 마지막 날"), "{text}");
}

#[test]
fn the_month_is_a_picture_with_a_colour_for_each_person_and_only_what_the_place_sees() {
    let first = in_days(0).with_day(1).unwrap() + Months::new(1);
    let day = |number: u64| first + Days::new(number - 1);
    let mut events = vec![
        event("제주도 가족 여행 🏝️ (외할머니 칠순 기념)", day(11), "DURATION:P6D"),
        event("출장", day(15), "DURATION:P3D\nDESCRIPTION:👤 아빠"),
        event("피아노", day(2), "DURATION:PT1H\nRRULE:FREQ=WEEKLY;COUNT=4\nDESCRIPTION:👤 엄마"),
        event("초등학교 학부모 상담 주간 신청 마감", day(3), "DURATION:PT1H\nDESCRIPTION:👤 엄마\\, 아빠"),
        event("R&D <Workshop> with ACME", day(4), "DURATION:PT1H\nDESCRIPTION:👤 아빠"),
        event("결혼기념일", day(20), "DURATION:P1D\nDESCRIPTION:👤 엄마\\, 아빠"),
    ];
    events.extend((1..=9).map(|number| event(&format!("바쁜 날의 약속 {number}"), day(24), "DURATION:PT1H")));
    events.extend(["치과 정기 검진", "장보기", "수영 강습"].map(|title| event(title, day(25), "DURATION:PT1H")));
    let house = with_events(Household::new(), events);
    house.ask(DAD, "안녕");
    let (dm, later) = (house.discord.dm(MOM), first + Months::new(1));
    at_once(&house, MOM, dm, json!({"action": "add", "title": "건강 검진", "start": later + Days::new(19)}));
    let asked = house.home.model.requests().len();

    let next = |post: &Message| house.discord.press(MOM, post, "다음").answer();
    let shared = next(&month(&house, MOM, GENERAL));
    assert_eq!(shared.text, first.format("📅 **%Y년 %-m월**").to_string());
    assert!(has(&shared, PINK) && has(&shared, BLUE) && picture(&shared).width() == 1120);
    assert!(!has(&next(&shared), PINK));
    assert!(has(&next(&next(&month(&house, MOM, dm))), PINK));
    assert!(has(&month(&house, MOM, GENERAL), TODAY));
    assert_eq!(house.home.model.requests().len(), asked);
}

#[test]
fn a_child_without_discord_has_a_colour_and_a_late_evening_is_no_trip() {
    let middle = in_days(0).with_day(15).unwrap();
    let events = [
        event("소풍", middle, "DURATION:P1D\nDESCRIPTION:👤 서윤"),
        event("태권도", middle, "DURATION:PT1H\nDESCRIPTION:👤 도윤"),
        event("회식", middle, "DURATION:PT10H"),
    ];
    // The first would be the family's green if she had no colour, and the last if it were drawn as a bar.
    assert!(!has(&month(&with_events(Household::new(), events), MOM, GENERAL), GREEN));
}

#[test]
fn without_a_korean_font_the_month_is_text() {
    let mut house = Household::new();
    house.home.write("fonts.conf", "<fontconfig><dir>/nonexistent</dir></fontconfig>");
    let fonts = house.home.path("fonts.conf");
    house.home.set("FONTCONFIG_FILE", fonts);
    let daily =
        event("아주 긴 이름의 아침 운동 모임", in_days(0).with_day(1).unwrap(), "DURATION:PT1H\nRRULE:FREQ=DAILY");
    let house = with_events(house, [daily]);
    let post = month(&house, MOM, GENERAL);
    assert!(post.files.is_empty() && post.text.contains("28일(") && post.text.contains("아주 긴"), "{post:?}");
    assert_eq!(post.buttons.len(), 2);
    house.wait_log("install fonts-nanum");
}
