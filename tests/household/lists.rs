//! The `list` tool and `/list`.

use serde_json::{Value, json};

use super::{call, call_in_terminal, count};
use crate::support::discord::{DAD, GENERAL, MOM, Message};
use crate::support::home::Home;
use crate::support::household::Household;
use crate::support::model::Say;

fn show(house: &Household, member: u64, channel: u64, name: &str) -> Message {
    house.discord.command(member, channel, "list", &[("name", name)]).answer()
}

#[test]
fn the_tool_says_what_it_stored_and_for_whom() {
    let house = Household::running();
    let (mom, dad) = (("엄마 in her DM", MOM, house.discord.dm(MOM)), ("아빠 in his DM", DAD, house.discord.dm(DAD)));
    let channel = ("엄마 in a channel", MOM, GENERAL);
    let steps = [
        (mom, json!({"action": "show"})),
        (mom, json!({"action": "add", "items": ["우유 2개", "Tofu", "tofu ", "우유 식빵"]})),
        (
            dad,
            json!({"action": "add", "name": "장보기 목록", "items": ["\u{110b}\u{116e}\u{110b}\u{1172}2개", "계란"]}),
        ),
        (dad, json!({"action": "done", "items": ["우유", "김치"]})),
        (dad, json!({"action": "remove", "items": ["TOFU"]})),
        (mom, json!({"action": "add", "items": ["우유 2개"]})),
        (mom, json!({"action": "remove"})),
        (mom, json!({"action": "add", "items": [" "]})),
        (mom, json!({"action": "add", "name": "선물", "items": ["시계"]})),
        (dad, json!({"action": "show", "name": "선물"})),
        (channel, json!({"action": "show", "name": "선물", "shared": false})),
        (channel, json!({"action": "add", "name": "선물", "items": ["시계"], "shared": false})),
        (channel, json!({"action": "add", "name": "선물", "items": ["할머니 꽃"]})),
        (mom, json!({"action": "add", "name": "선물", "items": ["넥타이"]})),
        (dad, json!({"action": "add", "name": "선물", "items": ["카드"]})),
        (dad, json!({"action": "show", "name": "선물"})),
        (mom, json!({"action": "done", "name": "선물", "items": ["시계", "넥타이"]})),
        (mom, json!({"action": "remove", "name": "선물"})),
    ];
    let said = steps.map(|((who, member, channel), arguments)| {
        format!("{who}: {arguments}\n{}\n", call(&house, member, channel, "list", arguments.clone()))
    });
    insta::assert_snapshot!(said.join("\n"));
}

#[test]
fn a_name_that_fits_two_open_items_is_not_taken_for_a_ticked_one() {
    let house = Household::running();
    let list = |action, items: &[&str]| call(&house, MOM, GENERAL, "list", json!({"action": action, "items": items}));
    list("add", &["우유"]);
    list("done", &["우유"]);
    list("add", &["우유 2개", "우유 1L"]);
    assert!(list("done", &["우유"]).contains("`우유` fits several items: 우유 2개; 우유 1L"));
}

#[test]
fn two_hundred_items_are_ticked_off_after_a_restart_with_no_model() {
    let mut house = Household::running();
    let items: Vec<_> = (1..=200).map(|number| format!("물건 {number}번 {}", "*🥛".repeat(60))).collect();
    call(&house, MOM, house.discord.dm(MOM), "list", json!({"action": "add", "items": items}));
    let mut page = house.discord.command(DAD, GENERAL, "list", &[]).answer();
    house.restart();
    let asked = house.home.model.requests().len();

    for _ in 1..10 {
        page = house.discord.press(DAD, &page, "다음").answer();
    }
    page = house.discord.press(DAD, &page, "물건 200번").answer();
    assert!(page.text.contains("199개 남음 · 10/10쪽") && page.text.contains("✅ 물건 200번"), "{}", page.text);
    page = house.discord.press(DAD, &page, "물건 200번").answer();
    assert!(page.text.contains("200개 남음"), "{}", page.text);
    assert_eq!(house.home.model.requests().len(), asked);
}

#[test]
fn two_people_in_the_shop_undo_nothing_of_each_other() {
    let house = Household::running();
    call(&house, MOM, GENERAL, "list", json!({"action": "add", "items": ["우유", "두부", "계란"]}));
    let [hers, his] = [MOM, DAD].map(|member| show(&house, member, house.discord.dm(member), "장보기"));
    call(&house, DAD, GENERAL, "list", json!({"action": "add", "items": ["맥주"]}));
    let presses = [(MOM, &hers, "우유"), (DAD, &his, "우유"), (DAD, &his, "두부")];
    for press in presses.map(|(member, post, item)| house.discord.press(member, post, item)) {
        press.answer();
    }
    let board = house.discord.press(MOM, &hers, "새로고침").answer();
    let title = "📝 **장보기** (가족 공용) · 2개 남음";
    assert_eq!(board.text, format!("{title}\n✅ 우유 · 엄마\n✅ 두부 · 엄마\n⬜ 계란 · 엄마\n⬜ 맥주 · 아빠"));
    let cleared = house.discord.press(MOM, &board, "치우기").answer();
    assert_eq!(cleared.text, format!("{title}\n⬜ 계란 · 엄마\n⬜ 맥주 · 아빠"));
}

#[test]
fn two_people_adding_at_once_lose_nothing_and_double_nothing() {
    let house = Household::running();
    house.home.model.respond(|asked| {
        let items: Value = serde_json::from_str(&asked.last_user_text()).ok()?;
        Some(match asked.follows_call() {
            true => Say::text("했어요"),
            false => Say::call("list", json!({"action": "add", "items": items})),
        })
    });
    for (member, numbers) in [(MOM, 0..60), (DAD, 40..100)] {
        let items: Vec<_> = numbers.map(|number| format!("물건 {number}")).collect();
        house.discord.say(member, house.discord.dm(member), &json!(items).to_string());
    }
    for member in [MOM, DAD] {
        house.discord.wait_post(house.discord.dm(member), "했어요");
    }
    assert_eq!((count(&house.home, "lists"), count(&house.home, "list_items")), (1, 100));
}

#[test]
fn a_private_list_is_shown_and_ticked_only_in_its_owners_dm() {
    let house = Household::running();
    let dm = house.discord.dm(MOM);
    call(&house, MOM, dm, "list", json!({"action": "add", "name": "생일 선물", "items": ["시계"]}));
    let private = show(&house, MOM, dm, "생일선물");
    assert_eq!(private.text, "📝 **생일 선물** (나만 보기) · 1개 남음\n⬜ 시계 · 엄마");
    for (member, channel) in [(MOM, GENERAL), (DAD, house.discord.dm(DAD))] {
        let elsewhere = show(&house, member, channel, "생일 선물");
        assert_eq!(elsewhere.text, "여기서 볼 수 있는 ‘생일 선물’ 목록은 없어요.");
        let copied = Message { buttons: private.buttons.clone(), ..elsewhere };
        assert!(!house.discord.press(member, &copied, "시계").answer().text.contains("시계"));
    }
    assert_eq!(count(&house.home, "list_items WHERE done_at IS NULL"), 1);
}

#[test]
fn a_full_list_refuses_more_and_keeps_what_it_has() {
    let home = Home::new();
    let add = |items: Vec<String>| call_in_terminal(&home, "list", json!({"action": "add", "items": items}));
    add((0..999).map(|number| number.to_string()).collect());
    assert!(add(vec!["우유".into(), "두부".into()]).contains("Nothing was added"));
    assert!(add(vec!["우유".into(), "가".repeat(301)]).contains("at most 300 characters"));
    assert_eq!(count(&home, "list_items"), 999);
}
