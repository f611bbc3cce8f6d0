//! `/usage` and the daily budget.

use super::use_local;
use crate::support::discord::{Button, DAD, MOM};
use crate::support::home::Home;
use crate::support::household::Household;
use crate::support::model::{Asked, Kind, Provider, Say};

fn usage(house: &Household, member: u64) -> String {
    let answer = house.discord.command(member, house.discord.dm(member), "usage", &[]).answer();
    assert!(answer.ephemeral);
    answer.text
}

#[test]
fn usage_adds_up_the_conversation_and_every_call_of_the_day() {
    let house = Household::running();
    house.home.model.script([Say::text("하나").usage(10_000, 0, 500), Say::text("둘").usage(10_000, 8_000, 500)]);
    house.home.model.script([Say::text("셋").usage(100_000, 0, 0)]);
    house.home.model.script_light([Say::text("- 요약").usage(20_000, 0, 10_000)]);
    for member in [MOM, MOM, DAD] {
        house.ask(member, "내일 치과 가는 거 기억해");
    }
    house.discord.command(DAD, house.discord.dm(DAD), "new", &[]).answer();
    assert_eq!(house.home.model.of_kind(Kind::Light).len(), 1);
    let spent = "**오늘** $0.25 (예산 $5)\n**이번 달** $0.25";
    assert_eq!(
        usage(&house, MOM),
        format!("{spent}\n**이 대화** $0.0364\n입력 20,000 토큰 (캐시 8,000, 40%) · 출력 1,000 토큰")
    );
    assert_eq!(usage(&house, DAD), spent);
}

#[test]
fn the_budget_stops_calls_across_a_restart_until_the_owner_extends_it() {
    let mut house = Household::new();
    house.home.set("U1Z_DAILY_BUDGET_USD", "1");
    house.start();
    let owner = house.discord.dm(MOM);
    house.home.model.script([60_000, 20_000].map(|output| Say::text("네").usage(0, 0, output)));
    house.ask(DAD, "하나");
    assert_eq!(house.discord.next_post(owner).text, "오늘 예산의 80% 이상을 썼어요: $0.84 / $1");
    house.ask(DAD, "둘");
    let reached = house.discord.next_post(owner);
    house.restart();
    assert!(house.ask(DAD, "셋").text.starts_with("오늘 예산($1)을 다 썼어요."));
    assert!(usage(&house, DAD).contains("$1.12"));
    assert_eq!(house.home.model.requests().len(), 2);
    assert!(house.discord.press_style(MOM, &reached, Button::SUCCESS).answer().text.contains("$2.12"));
    assert_eq!(house.ask(DAD, "넷").text, "답: 넷");
    assert_eq!(house.discord.posts(owner).len(), 2);
}

#[test]
fn a_model_with_no_price_says_so_and_is_still_stopped() {
    let home = Home::new();
    home.config("language = 'en'\n[models.main]\nname = 'gpt-9'");
    home.model.script([Say::text("ok").usage(2_000_000, 0, 0)]);
    home.chat("hello");
    let usage = home.chat("/usage");
    assert!(usage.contains("price unknown") && !usage.contains("$0"), "{usage}");
    assert!(home.run(&["chat", "again"]).said().contains("budget ($5) is spent"));
    assert_eq!(home.model.requests().len(), 1);
}

#[test]
fn a_server_at_home_works_with_no_budget_at_all() {
    let mut home = Home::new();
    use_local(home.set("U1Z_DAILY_BUDGET_USD", "0"), Provider::Local, "");
    assert_eq!(home.chat("안녕"), "답: 안녕");
}

#[test]
fn a_budget_that_is_no_amount_stops_the_start() {
    for amount in ["5달러", "-1", "NaN", "inf"] {
        let said = Home::new().set("U1Z_DAILY_BUDGET_USD", amount).run(&["chat", "안녕"]).failure();
        assert!(said.contains("U1Z_DAILY_BUDGET_USD") && said.contains("such as 5"), "{said}");
    }
}

#[test]
fn every_room_is_cached_from_the_beginning_that_they_share() {
    let house = Household::running();
    let [hers, his] = [MOM, DAD].map(|member| {
        house.ask(member, "안녕");
        house.home.model.last()
    });
    let beginning = |asked: &Asked| {
        let shared = asked.system().split_once("This is a private DM").unwrap().0.to_owned();
        (asked.body["prompt_cache_key"].as_str().unwrap().to_owned(), asked.body["tools"].clone(), shared)
    };
    assert_eq!(beginning(&hers), beginning(&his));
}
