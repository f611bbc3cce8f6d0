//! Receipts, and putting changes back.

use chrono::{Days, Utc};
use serde_json::{Value, json};

use super::calls_for;
use crate::members::closed_channels::running_family;
use crate::support::discord::{self, CHILD, DAD, GENERAL, MOM, Message};
use crate::support::household::Household;
use crate::support::model::Say;
use crate::support::server::wait_for;

const UNDO: &str = "되돌리기";

fn last(mut arguments: Value) -> Value {
    arguments["last"] = true.into();
    arguments
}

fn add(item: &str) -> Say {
    Say::call("list", last(json!({"action": "add", "items": [item]})))
}

fn in_two_days(time: &str) -> String {
    format!("{}T{time}", Utc::now().date_naive() + Days::new(2))
}

/// The receipt of a step that ends the turn.
fn receipt(house: &Household, member: u64, channel: u64, step: Say) -> Message {
    house.home.model.script([step]);
    let (answer, calls) = calls_for(house, member, channel, "부탁해");
    assert_eq!(calls, 1, "{}", house.home.model.last().text());
    answer
}

/// What the model is told of a call that does not end the turn.
fn told(house: &Household, member: u64, channel: u64, tool: &str, arguments: Value) -> String {
    house.home.model.script([Say::call(tool, arguments), Say::text("봤어요")]);
    assert_eq!(calls_for(house, member, channel, "봐 줘").1, 2);
    house.home.model.last().last_result()
}

fn shopping(house: &Household) -> String {
    told(house, MOM, house.discord.dm(MOM), "list", json!({"action": "show"}))
}

fn labels(post: &Message) -> Vec<&str> {
    post.buttons.iter().map(|button| button.label.as_str()).collect()
}

#[test]
fn one_call_makes_several_changes_and_one_button_puts_them_all_back_after_a_restart() {
    let mut house = Household::running();
    let step = add("우유")
        .and_call("schedule", last(json!({"action": "add", "text": "감기약", "at": in_two_days("08:00")})))
        .and_call("calendar", last(json!({"action": "add", "title": "치과", "start": in_two_days("15:00")})));
    let answer = receipt(&house, MOM, GENERAL, step.saying("다 넣었어요."));
    assert!(answer.text.starts_with("다 넣었어요.\n\n"), "{}", answer.text);
    assert!(["우유", "감기약", "치과"].iter().all(|thing| answer.text.contains(thing)), "{}", answer.text);
    assert_eq!((labels(&answer), house.discord.posts(GENERAL).len()), (vec![UNDO], 1));

    house.ask_in(MOM, GENERAL, "고마워");
    let receipts = answer.text.strip_prefix("다 넣었어요.\n\n").unwrap();
    assert!(house.home.model.last().text().contains(receipts), "the transcript keeps the receipt as the answer");

    house.restart();
    let undone = house.discord.press(DAD, &answer, UNDO).answer();
    assert_eq!((undone.text, undone.buttons), (format!("{}\n↩️ 아빠 님이 되돌렸어요.", answer.text), vec![]));
    house.ask(DAD, "뭐 있어?");
    let glance = house.home.model.last().text();
    assert!(["우유", "감기약", "치과"].iter().all(|thing| !glance.contains(thing)), "{glance}");
    house.ask_in(MOM, GENERAL, "아직 있어?");
    assert!(house.home.model.last().text().contains("아빠 undid: "));
}

#[test]
fn without_last_the_receipt_stands_under_the_models_answer_and_a_bare_claim_has_none() {
    let house = Household::running();
    house.home.model.script([Say::call("list", json!({"action": "add", "items": ["우유"]})), Say::text("넣었어요")]);
    let (answer, calls) = calls_for(&house, MOM, GENERAL, "우유");
    assert!(answer.text.starts_with("넣었어요\n\n") && answer.text.contains("우유"), "{}", answer.text);
    assert_eq!((calls, labels(&answer)), (2, vec![UNDO]));

    house.home.model.script([Say::text("두부도 넣었어요")]);
    let claim = house.ask_in(MOM, GENERAL, "두부도");
    assert_eq!((&*claim.text, labels(&claim)), ("두부도 넣었어요", vec![]));
}

#[test]
fn an_error_a_clash_an_ambiguity_or_a_change_of_who_sees_goes_back_to_the_model() {
    let house = Household::running();
    let items = json!({"action": "add", "items": ["딸기 우유", "초코 우유"]});
    let event = json!({"action": "add", "title": "치과", "start": in_two_days("15:00")});
    receipt(&house, MOM, GENERAL, Say::call("list", last(items)).and_call("calendar", last(event)));
    for (tool, arguments) in [
        ("schedule", json!({"action": "add", "text": "약", "at": "2027-02-30T08:00"})),
        ("calendar", json!({"action": "add", "title": "수영", "start": in_two_days("15:00")})),
        ("list", json!({"action": "done", "items": ["우유"]})),
        ("calendar", json!({"action": "change", "id": "1", "shared": false})),
    ] {
        house
            .home
            .model
            .script([Say::call(tool, last(arguments.clone())).saying("됐어요"), Say::text("확인해 주세요")]);
        let (answer, calls) = calls_for(&house, MOM, GENERAL, "부탁해");
        assert!(answer.text.starts_with("확인해 주세요") && calls == 2, "{arguments}: {}", answer.text);
    }
}

#[test]
fn saying_so_undoes_the_speakers_latest_receipt_in_that_place_once() {
    let house = Household::running();
    receipt(&house, MOM, GENERAL, add("우유"));
    let button =
        receipt(&house, MOM, GENERAL, add("두부").and_call("list", last(json!({"action": "add", "items": ["파"]}))));
    receipt(&house, DAD, GENERAL, add("맥주"));
    receipt(&house, MOM, house.discord.dm(MOM), add("커피"));

    let undone = receipt(&house, MOM, GENERAL, Say::call("undo", json!({"last": true})));
    assert!(undone.text.starts_with("↩️ 되돌렸어요") && undone.text.contains("두부"), "{}", undone.text);
    assert!(told(&house, MOM, GENERAL, "undo", json!({"last": true})).contains("이미 되돌렸어요"));
    let again = house.discord.press(MOM, &button, UNDO).answer();
    assert!(again.ephemeral && again.text.contains("이미 되돌렸어요"), "{}", again.text);

    let list = shopping(&house);
    assert_eq!(
        ["우유", "두부", "파 ", "맥주", "커피"].map(|item| list.contains(item)),
        [true, false, false, true, true]
    );
}

#[test]
fn what_has_changed_since_is_not_overwritten() {
    let house = Household::running();
    receipt(&house, MOM, GENERAL, add("우유 1개"));
    let reword = |text| Say::call("list", last(json!({"action": "change", "items": ["우유"], "text": text})));
    let first = receipt(&house, MOM, GENERAL, reword("우유 2개"));
    receipt(&house, DAD, GENERAL, reword("우유 3개"));
    let refusal = house.discord.press(MOM, &first, UNDO).answer();
    assert!(refusal.ephemeral && refusal.text.starts_with("그 뒤에 다시 바뀌어서"), "{}", refusal.text);
    assert!(shopping(&house).contains("우유 3개"));
}

#[test]
fn a_change_can_be_undone_for_thirty_days() {
    let house = Household::running();
    for (item, days, is_undone) in [("우유", 29, true), ("두부", 31, false)] {
        let answer = receipt(&house, MOM, GENERAL, add(item));
        house.home.database().execute("UPDATE changes SET made_at = made_at - ? * 86400000", [days]).unwrap();
        assert_eq!(house.discord.press(MOM, &answer, UNDO).answer().ephemeral, !is_undone);
        assert_eq!(shopping(&house).contains(item), !is_undone);
    }
}

#[test]
fn only_someone_who_could_have_made_a_change_can_undo_it_and_no_refusal_shows_it() {
    let house = running_family();
    let private = json!({"action": "add", "name": "선물", "items": ["목걸이"]});
    receipt(&house, DAD, house.discord.dm(DAD), Say::call("list", last(private)));
    for (member, channel) in [(MOM, house.discord.dm(MOM)), (DAD, GENERAL)] {
        let refusal = told(&house, member, channel, "undo", json!({"id": 1}));
        assert!(
            refusal.contains("Nothing was changed") && !house.home.model.last().text().contains("목걸이"),
            "{refusal}"
        );
    }

    let event = json!({"action": "add", "title": "치과", "start": in_two_days("15:00")});
    let answer = receipt(&house, MOM, GENERAL, Say::call("calendar", last(event)));
    assert_eq!(house.discord.press(CHILD, &answer, UNDO).answer().text, "이건 어른만 되돌릴 수 있어요.");
    let answer = receipt(&house, MOM, GENERAL, add("우유"));
    assert!(!house.discord.press(CHILD, &answer, UNDO).answer().ephemeral);
}

#[test]
fn a_long_answer_and_many_changes_still_end_in_one_receipt_with_its_button() {
    let house = Household::running();
    let step = (1..30).fold(add("살 것 0"), |step, number| {
        step.and_call(
            "list",
            last(json!({"action": "add", "items": [format!("{} {number}", "아주 긴 이름 ".repeat(8))]})),
        )
    });
    house.home.model.script([step.saying("긴 이야기. ".repeat(400))]);
    house.discord.mention(MOM, GENERAL, "다 넣어 줘");
    let end = house.discord.wait_post(GENERAL, "그 밖에");
    assert_eq!(labels(&end), [UNDO]);
    assert!(house.discord.press(MOM, &end, UNDO).answer().text.ends_with("엄마 님이 되돌렸어요."));
    assert!(!shopping(&house).contains("아주 긴"));
}

#[test]
fn undoing_leaves_the_answers_other_buttons() {
    let house = Household::running();
    let dm = house.discord.dm(MOM);
    house.home.model.script([add("우유")]);
    house.discord.send(discord::Say::new(MOM, dm, "이거 사야 해").attach("준비물.txt", "우유".as_bytes()));
    let answer = house.discord.next_post(dm);
    assert_eq!(labels(&answer), [UNDO, "가족과 공유"]);
    let undone = house.discord.press(MOM, &answer, UNDO).answer();
    assert_eq!(undone.buttons, answer.buttons[1..]);
}

#[test]
fn an_undo_that_a_crash_cuts_off_is_finished_by_the_next_press_and_nothing_is_undone_twice() {
    let mut house = Household::running();
    let memory = ".u1z/memory/MEMORY.txt";
    house.home.write(memory, "- 민서는 새우 알레르기\n");
    let step = add("우유")
        .and_call("memory", last(json!({"action": "replace", "old": "새우", "text": "민서는 땅콩 알레르기"})))
        .and_call("schedule", last(json!({"action": "add", "text": "감기약", "at": in_two_days("08:00")})));
    let answer = receipt(&house, MOM, GENERAL, step);
    let undone = |house: &Household| -> String {
        let flags = "SELECT group_concat(undone, '') FROM (SELECT undone FROM changes ORDER BY id)";
        house.home.database().query_row(flags, [], |row| row.get(0)).unwrap()
    };

    // The server hangs when the fact is back in its file, and the record doesn't say so yet.
    let hang = "CREATE VIEW endless AS WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n FROM up) SELECT n FROM up;
         CREATE TRIGGER hang BEFORE UPDATE OF undone ON changes WHEN old.id = 2 BEGIN SELECT count(*) FROM endless; END";
    house.home.database().execute_batch(hang).unwrap();
    house.discord.press(MOM, &answer, UNDO);
    wait_for("the old fact", || house.home.read(memory).contains("새우").then_some(()));
    house.kill();
    house.home.database().execute_batch("DROP TRIGGER hang; DROP VIEW endless").unwrap();
    assert_eq!(undone(&house), "001");

    house.start();
    let finished = house.discord.press(MOM, &answer, UNDO).answer();
    assert!(finished.text.ends_with("엄마 님이 되돌렸어요.") && finished.buttons.is_empty(), "{finished:?}");
    assert_eq!((undone(&house), house.home.read(memory)), ("111".into(), "- 민서는 새우 알레르기\n".into()));
    assert!(!shopping(&house).contains("우유"));
    assert!(!house.discord.command(MOM, GENERAL, "reminders", &[]).answer().text.contains("감기약"));
}
