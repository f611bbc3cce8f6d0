//! Providers that fail.

use std::net::TcpListener;

use super::{look_up, models_asked, use_local};
use crate::support::discord::{DAD, MOM};
use crate::support::home::Home;
use crate::support::household::Household;
use crate::support::model::{Fault, Provider, Say};

const GPT: &str = "gpt-5.2";
const FLASH: &str = "gemini-3-flash-preview";

fn impatient_home() -> Home {
    let home = Home::new();
    home.config("language = 'en'\n[models]\nretry_wait_ms = 0");
    home
}

fn thrice(fault: Fault) -> [Say; 3] {
    [(); 3].map(|()| Say::fault(fault.clone()))
}

#[test]
fn models_stand_in_for_each_other_in_the_middle_of_a_turn() {
    let home = impatient_home();
    home.model.script([look_up()]);
    home.model.script(thrice(Fault::Overloaded));
    home.model.script([look_up(), Say::text("있어요")]);
    home.model.script([look_up()]);
    home.model.script(thrice(Fault::Throttled(0)));
    home.model.script([Say::text("네")]);
    let answer = home.chat("우유");
    assert_eq!(models_asked(&home), [GPT, GPT, GPT, GPT, FLASH, GPT]);
    assert!(answer.starts_with("있어요") && answer.contains("gemini-3-flash-preview stood in"), "{answer}");
    let answer = home.chat("두유는?");
    assert!(answer.starts_with("네") && answer.contains("gpt-5.2 is rate-limited"), "{answer}");
    assert_eq!(home.model.last().results().len(), 6);
}

#[test]
fn a_provider_that_never_answers_counts_as_a_failure() {
    let mut home = Home::new();
    use_local(&mut home, Provider::Local, "[models]\ntimeout_seconds = 1\nretry_wait_ms = 0");
    home.model.respond(|_| Some(Say::hang()));
    assert!(home.run(&["chat", "안녕"]).said().contains("제시간에 응답하지 않았어요"));
}

#[test]
fn a_server_that_hangs_up_is_named() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || listener.incoming().take(3).for_each(drop));
    let mut home = Home::new();
    home.unset("OPENAI_API_KEY").unset("GEMINI_API_KEY");
    home.config(&format!("[models]\nretry_wait_ms = 0\nmain = {{ name = 'qwen3', url = 'http://{address}/v1' }}"));
    let said = home.run(&["chat", "안녕"]).said();
    assert!(said.contains(&format!("qwen3 모델({address})에 지금 연결할 수 없어요")), "{said}");
}

#[test]
fn a_bad_key_and_an_empty_account_are_told_apart_and_leave_the_conversation_usable() {
    for (other, own) in [("GEMINI_API_KEY", "OPENAI_API_KEY"), ("OPENAI_API_KEY", "GEMINI_API_KEY")] {
        let mut home = impatient_home();
        home.unset(other).model.script([Fault::BadKey, Fault::NoCredit].map(Say::fault));
        for cause in [own, "out of credit"] {
            let said = home.run(&["chat", "안녕"]).said();
            assert!(said.contains(cause), "{said}");
        }
        home.model.script([Say::fault(Fault::Throttled(0))]);
        assert_eq!(home.chat("이제 돼?"), "답: 이제 돼?");
        assert_eq!(home.model.requests().len(), 4);
    }
}

#[test]
fn a_throttled_provider_is_left_alone_for_as_long_as_it_asks() {
    let home = impatient_home();
    home.model.script([Say::fault(Fault::Throttled(1))]);
    assert_eq!(home.chat("안녕"), "답: 안녕");
    let requests = home.model.requests();
    assert!((requests[1].at - requests[0].at).as_secs() >= 1);
}

#[test]
fn a_days_quota_rests_flash_and_flash_lite_goes_on() {
    let mut house = Household::new();
    house.home.unset("OPENAI_API_KEY").model.script([Say::fault(Fault::DailyQuota)]);
    house.start();
    for text in ["하나", "둘"] {
        let answer = house.ask(DAD, text).text;
        assert!(answer.contains(text) && answer.contains("하루 한도를 다 썼어요. 오후 "), "{answer}");
    }
    assert_eq!(models_asked(&house.home), [FLASH, "gemini-3.5-flash-lite", "gemini-3.5-flash-lite"]);
}

#[test]
fn the_owner_hears_once_that_a_successor_has_taken_over() {
    let mut house = Household::new();
    house.home.unset("OPENAI_API_KEY");
    house.home.model.respond(|asked| (asked.model() == FLASH).then(|| Say::fault(Fault::Retired)));
    for _ in 0..2 {
        house.start();
        assert_eq!(house.ask(DAD, "안녕").text, "답: 안녕");
        assert_eq!(house.home.model.last().model(), "gemini-3.8-flash");
        house.discord.say(MOM, house.discord.dm(MOM), "끝");
        house.discord.wait_post(house.discord.dm(MOM), "답: 끝");
        house.stop();
    }
    let told = house.discord.texts(house.discord.dm(MOM));
    assert_eq!(told.iter().filter(|text| text.contains("후속 모델인 gemini-3.8-flash")).count(), 1, "{told:?}");
}
