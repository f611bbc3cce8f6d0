//! What the model knows without asking.

use chrono::{Days, Utc};
use serde_json::{Value, json};

use super::calls_for;
use crate::members::closed_channels::running_family;
use crate::support::discord::{CHILD, DAD, GENERAL, KITCHEN, MOM};
use crate::support::household::Household;
use crate::support::model::Say;

fn in_days(days: u64) -> String {
    format!("{}T15:00", Utc::now().date_naive() + Days::new(days))
}

fn make(house: &Household, member: u64, channel: u64, calls: impl IntoIterator<Item = (&'static str, Value)>) {
    let step = calls.into_iter().fold(Say::default(), |step, (tool, arguments)| step.and_call(tool, arguments));
    house.home.model.script([step, Say::text("했어요")]);
    house.ask_in(member, channel, "부탁해");
    let results = house.home.model.last().results();
    assert!(results.iter().all(|result| !result.starts_with("Error")), "{results:?}");
}

/// An event, a reminder and a list item, each named after `word`.
fn one_of_each(word: &str) -> [(&'static str, Value); 3] {
    [
        ("calendar", json!({"action": "add", "title": format!("{word} 일정"), "start": in_days(2)})),
        ("schedule", json!({"action": "add", "text": format!("{word} 알림"), "at": in_days(3)})),
        ("list", json!({"action": "add", "name": word, "items": [format!("{word} 물건")]})),
    ]
}

/// The glance of a conversation that begins now.
fn glance(house: &Household, member: u64, channel: u64) -> String {
    let afresh = house.discord.command(member, channel, "new", &[]).answer();
    house.discord.wait_post(channel, &afresh.text);
    assert_eq!(calls_for(house, member, channel, "이번 주에 뭐 있어?").1, 1);
    let request = house.home.model.last();
    assert!(!request.system().contains("At a glance"), "the prompt stays the same, so that it is cached");
    request.items()[0]["content"].as_str().unwrap().to_owned()
}

#[test]
fn a_conversation_starts_with_what_its_place_may_see() {
    let house = running_family();
    make(&house, MOM, GENERAL, one_of_each("가족"));
    make(&house, MOM, KITCHEN, one_of_each("부모"));
    make(&house, MOM, house.discord.dm(MOM), one_of_each("혼자"));
    make(&house, MOM, GENERAL, [("calendar", json!({"action": "add", "title": "다음 달", "start": in_days(20)}))]);
    for (member, channel, expected) in [
        (MOM, house.discord.dm(MOM), [3, 3, 3]),
        (DAD, house.discord.dm(DAD), [3, 3, 0]),
        (MOM, KITCHEN, [3, 3, 0]),
        (MOM, GENERAL, [3, 0, 0]),
        (CHILD, house.discord.dm(CHILD), [3, 0, 0]),
    ] {
        let glance = glance(&house, member, channel);
        let shown =
            |word| ["일정", "알림", "물건"].iter().filter(|kind| glance.contains(&format!("{word} {kind}"))).count();
        assert_eq!(["가족", "부모", "혼자"].map(shown), expected, "{glance}");
        assert!(!glance.contains("다음 달"), "{glance}");
    }
}

#[test]
fn a_busy_week_takes_at_most_500_tokens_and_says_what_is_left_out() {
    let house = Household::running();
    let things =
        ["깻잎 3묶음", "Costco 키친타월 12롤", "쫄면 🌶️", "AA 건전지", "닭볶음탕용 닭", "떡볶이 밀키트", "귤 5kg"];
    let thing = |number: usize| format!("{} {number}", things[number % things.len()]);
    let event = |number| {
        ("calendar", json!({"action": "add", "title": thing(number), "start": in_days(1 + number as u64 % 5)}))
    };
    make(&house, MOM, GENERAL, (0..25).map(event));
    let reminder = |number| ("schedule", json!({"action": "add", "text": thing(number), "at": in_days(2)}));
    make(&house, MOM, GENERAL, (0..25).map(reminder));
    make(&house, MOM, GENERAL, [("list", json!({"action": "add", "items": Vec::from_iter((0..200).map(thing))}))]);

    let glance = glance(&house, DAD, house.discord.dm(DAD));
    let tokens = tiktoken_rs::o200k_base_singleton().encode_ordinary(&glance).len();
    assert!((300..=500).contains(&tokens), "{tokens} tokens: {glance}");
    assert_eq!(glance.matches(" more: ").count(), 3, "{glance}");
}

#[test]
fn changes_from_elsewhere_arrive_as_notes_and_the_request_still_extends_the_last() {
    let house = running_family();
    house.ask(CHILD, "안녕");
    let before = house.home.model.last();
    make(&house, MOM, GENERAL, one_of_each("가족"));
    make(&house, MOM, KITCHEN, one_of_each("부모"));
    make(&house, MOM, house.discord.dm(MOM), one_of_each("혼자"));

    house.ask(CHILD, "뭐 있어?");
    let after = house.home.model.last();
    let text = after.text();
    assert!(after.extends(&before) && text.matches("엄마 changed: ").count() == 3, "{text}");
    assert!(text.contains("가족 물건") && !text.contains("부모") && !text.contains("혼자"), "{text}");
    assert_eq!(after.last_user_text(), "뭐 있어?");
}

#[test]
fn the_model_knows_what_u1z_offers_whatever_the_households_own_prompt_says() {
    let mut house = Household::new();
    house.home.write(".u1z/prompt/BASE.md", "너는 집사다.");
    house.start();
    house.ask(MOM, "뭐 할 수 있어?");
    let request = house.home.model.last();
    let system = request.system();
    let for_the_owner = ["members", "sysprompt"];
    for command in house.discord.commands().iter().filter(|name| !for_the_owner.contains(&name.as_str())) {
        assert!(system.contains(&format!("/{command} ")) || system.contains(&format!("/{command},")), "/{command}");
    }
    assert!(["undo button", "phones", "`last: true`"].iter().all(|offer| system.contains(offer)), "{system}");
    assert!(request.body["tools"].to_string().contains("can't open folders"));
}
