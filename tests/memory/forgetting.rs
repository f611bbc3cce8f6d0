//! What is forgotten is nowhere, and doesn't come back.

use std::path::{Path, PathBuf};

use super::*;
use crate::support::model::Latch;

const SECRET: &str = "4821-7730";

/// The files under `path` that hold the secret, in any of their bytes.
fn holders(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| holders(&entry.unwrap().path())).collect(),
        Err(_) => {
            let holds = String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).contains(SECRET);
            Vec::from_iter(holds.then(|| path.into()))
        }
    }
}

/// Mum asks in her DM, and approves. Returns the question that she was asked.
fn forget(house: &Household, text: &str) -> String {
    forget_as(house, &format!("{text} 잊어 줘"), text)
}

/// The model passes `text` for her `request`.
fn forget_as(house: &Household, request: &str, text: &str) -> String {
    let dm = house.discord.dm(MOM);
    house.home.model.script([Say::call("memory", json!({"action": "forget", "text": text})), Say::text("네")]);
    house.discord.say(MOM, dm, request);
    approve(house, dm)
}

/// Returns the question, once it is forgotten.
fn approve(house: &Household, channel: u64) -> String {
    let question = question_in(house, channel);
    house.discord.press_style(MOM, &question, Button::SUCCESS).answer();
    house.discord.wait_post(channel, "말씀하신 내용을 잊었어요");
    question.text
}

/// All that the model reads when the member next writes in their DM.
fn next_request(house: &Household, member: u64) -> String {
    let dm = house.discord.dm(member);
    house.discord.say(member, dm, "또 안녕");
    house.discord.wait_post(dm, "답: 또 안녕");
    house.home.model.of_kind(Kind::Conversation).last().unwrap().text()
}

#[test]
fn it_is_gone_from_every_file_from_the_running_conversation_and_from_the_next() {
    let mut house = Household::running();
    let folder = format!(".u1z/memory/user/{MOM}");
    house.home.write(format!("{folder}/archive/250101.md"), format!("- 금고는 {SECRET}\n"));
    house.home.write(format!("{folder}/260101.md"), format!("- 금고 번호는 {SECRET}\n- 커피는 라테\n"));
    house.home.model.script([Say::call("search_doc", json!({"query": "금고"})), Say::text(format!("{SECRET}이에요"))]);
    house.ask(MOM, "금고 번호 뭐였지?");
    house.ask(MOM, "고마워");

    assert!(forget(&house, SECRET).contains(&format!("금고 번호는 {SECRET}")));
    let running = next_request(&house, MOM);
    assert!(!running.contains(SECRET) && running.contains("커피는 라테") && running.contains("고마워"), "{running}");
    wait_for("the last copy to go", || holders(&house.home.root()).is_empty().then_some(()));

    house.stop();
    house.home.database().execute("UPDATE conversations SET last_message_at = 0", []).unwrap();
    let asked_before = house.home.model.all().len();
    house.start();
    house.discord.say(MOM, house.discord.dm(MOM), "다시 안녕");
    house.discord.wait_post(house.discord.dm(MOM), "다시 안녕");
    wait_for("the summary", || (memorised(&house.home) == 1).then_some(()));
    assert!(house.home.model.all()[asked_before..].iter().all(|asked| !asked.text().contains(SECRET)));
}

#[test]
fn it_goes_even_where_the_member_put_it_in_other_words_than_the_model() {
    let house = Household::running();
    let note = format!("금고 비밀번호는 {SECRET}");
    house.ask(MOM, &format!("비번 {SECRET} 괜찮아?"));
    house.home.model.script([Say::call("memory", json!({"action": "remember", "text": note})), Say::text("네")]);
    house.ask(MOM, "안방 그거 기억해 줘");
    house.ask(MOM, "고마워");

    house.home.model.script([Say::call("memory", json!({"action": "forget", "text": "장롱 속"}))]);
    let question = forget_as(&house, "장롱 속 그건 잊어", "금고 비밀번호");
    assert!(question.matches(SECRET).count() == 1 && question.contains("안방 그거"), "{question}");
    let running = next_request(&house, MOM);
    assert!(["안방", "장롱"].iter().all(|word| !running.contains(word)) && running.contains("고마워"), "{running}");
    wait_for("the last copy to go", || holders(&house.home.root()).is_empty().then_some(()));
}

#[test]
fn words_that_only_the_request_holds_are_not_reported_as_forgotten() {
    let house = Household::running();
    house.home.write(format!(".u1z/memory/user/{MOM}/260101.md"), "- 금고 비밀번호는 무지개\n");
    house.home.model.script([Say::call("memory", json!({"action": "forget", "text": "금고 비번"})), Say::text("음")]);
    assert_eq!(house.ask(MOM, "금고 비번 잊어 줘").text, "음");
    assert!(house.home.model.last().last_result().starts_with("Nothing was erased"));
}

#[test]
fn a_summary_that_is_under_way_does_not_bring_it_back() {
    let mut house = Household::running();
    house.home.model.script([Say::text(format!("{SECRET}, 알겠어요"))]);
    house.ask(MOM, &format!("금고 번호는 {SECRET}"));
    house.stop();
    house.home.database().execute("UPDATE conversations SET last_message_at = 0", []).unwrap();
    let latch = Latch::default();
    house.home.model.script_light([Say::text(format!("- 중요한 숫자: {SECRET}")).when(&latch)]);
    house.start();
    house.home.model.wait_for(Kind::Light, 1);
    forget(&house, "금고 번호");
    latch.open();
    wait_for("the summary", || (memorised(&house.home) == 1).then_some(()));
    wait_for("the last copy to go", || holders(&house.home.root()).is_empty().then_some(()));
}

#[test]
fn another_members_memory_is_neither_shown_nor_erased() {
    let house = Household::running();
    let dads = format!(".u1z/memory/user/{DAD}/260101.md");
    house.home.write(&dads, "- 금고에 비상금\n");
    house.ask(MOM, "금고 샀어");
    house.ask(DAD, "금고 속 비상금은 비밀");
    assert!(!forget(&house, "금고").contains("비상금"));
    house.ask(DAD, "그대로지?");
    let asked = house.home.model.last();
    assert!(asked.system().contains("금고에 비상금") && asked.text().contains("금고 속 비상금은 비밀"));
    assert_eq!(house.home.read(&dads), "- 금고에 비상금\n");
}

#[test]
fn the_rest_of_the_message_is_still_answered() {
    let house = Household::running();
    let dm = house.discord.dm(MOM);
    house.home.write(format!(".u1z/memory/user/{MOM}/260101.md"), format!("- 사물함 번호는 {SECRET}\n"));
    let forget = Say::call("memory", json!({"action": "forget", "text": "사물함 번호"}));
    house.home.model.script([forget, Say::text("식비는 32만 원이에요.")]);
    house.discord.say(MOM, dm, "사물함 번호는 잊어줘. 그리고 이번 달 식비 얼마야?");
    approve(&house, dm);

    assert!(house.discord.texts(dm).iter().any(|text| text.contains("32만 원")));
    assert_eq!(house.home.model.all().len(), 2);
    assert!(house.home.model.last().text().contains("그리고 이번 달 식비 얼마야?"));
    let later = next_request(&house, MOM);
    assert!(later.contains("[forgotten] 그리고 이번 달 식비 얼마야?") && later.contains("32만 원"), "{later}");
    assert!(!later.contains("사물함"), "{later}");
}

#[test]
fn no_undo_note_receipt_or_replaced_fact_brings_it_back() {
    let house = Household::running();
    let remember =
        json!({"action": "remember", "text": format!("현관 번호는 {SECRET}"), "household": true, "last": true});
    let replace = json!({"action": "replace", "old": "현관 번호", "text": "현관은 지문으로 연다", "last": true});
    house.ask(DAD, "안녕");
    house.ask(MOM, "안녕");
    house.home.model.script([Say::call("memory", remember), Say::call("memory", replace)]);
    house.ask_in(MOM, GENERAL, "기억해 줘");
    let receipt = house.ask_in(MOM, GENERAL, "도어락 바꿨어");
    // Dad's conversation has read the notes, and mum's has yet to.
    assert!(next_request(&house, DAD).contains(SECRET));

    let forget = json!({"action": "forget", "text": "현관 번호", "household": true});
    house.home.model.script([Say::call("memory", forget), Say::text("네")]);
    house.discord.mention(MOM, GENERAL, "옛날 현관 번호는 잊어줘");
    assert_eq!(approve(&house, GENERAL).matches(SECRET).count(), 1);

    assert!(house.discord.press(MOM, &receipt, "되돌리기").answer().text.contains("되돌릴 수 없어요"));
    assert_eq!(house.home.read(".u1z/memory/MEMORY.txt"), "- 현관은 지문으로 연다\n");
    assert!([DAD, MOM].iter().all(|member| !next_request(&house, *member).contains(SECRET)));
    wait_for("the last copy to go", || holders(&house.home.root()).is_empty().then_some(()));
}

#[test]
fn forgetting_that_a_crash_cut_off_is_finished_before_the_model_is_next_asked() {
    let mut house = Household::running();
    let (dm, page) = (house.discord.dm(MOM), format!(".u1z/memory/user/{MOM}/260101.md"));
    house.home.write(&page, format!("- 금고 번호는 {SECRET}\n"));
    house.ask(MOM, &format!("비번 {SECRET} 괜찮아?"));
    // It gets as far as the memory files, after which nothing else tells what the number was.
    let fault = "CREATE TRIGGER fault BEFORE UPDATE ON conversation_messages BEGIN SELECT raise(ABORT, 'fault'); END";
    house.home.database().execute_batch(fault).unwrap();
    house.home.model.script([Say::call("memory", json!({"action": "forget", "text": "금고 번호"}))]);
    house.discord.say(MOM, dm, "금고 번호 잊어 줘");
    house.discord.press_style(MOM, &question_in(&house, dm), Button::SUCCESS).answer();
    wait_for("the page to be erased", || house.home.read(&page).is_empty().then_some(()));
    house.kill();
    house.home.database().execute_batch("DROP TRIGGER fault").unwrap();

    house.start();
    assert!(!next_request(&house, MOM).contains(SECRET));
    wait_for("the last copy to go", || holders(&house.home.root()).is_empty().then_some(()));
}

#[test]
fn a_removed_item_goes_from_the_glance_and_cannot_be_undone() {
    let house = Household::running();
    let list =
        |action| Say::call("list", json!({"action": action, "items": [format!("자물쇠 {SECRET}")], "last": true}));
    house.home.model.script([list("add"), list("remove")]);
    house.ask(MOM, "적어 줘");
    house.discord.command(MOM, house.discord.dm(MOM), "new", &[]).answer();
    house.discord.say(MOM, house.discord.dm(MOM), "그거 빼 줘");
    assert!(house.home.model.wait_for(Kind::Conversation, 2).text().contains(SECRET), "the glance has it");
    let dm = house.discord.dm(MOM);
    let receipt = wait_for("both receipts", || {
        house.discord.posts(dm).into_iter().filter(|post| post.text.contains(SECRET)).nth(1)
    });

    forget(&house, "자물쇠");
    assert!(house.discord.press(MOM, &receipt, "되돌리기").answer().text.contains("되돌릴 수 없어요"));
    assert!(!next_request(&house, MOM).contains(SECRET));
}
