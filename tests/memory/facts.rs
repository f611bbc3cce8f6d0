//! Remembering and replacing facts, and the limit of MEMORY.txt.

use super::*;

const HOUSEHOLD: &str = ".u1z/memory/MEMORY.txt";
const OLD: &str = "- 민서는 새우와 땅콩 알레르기\n";
const NEW: &str = "- 민서는 땅콩 알레르기\n";
const SAID: &str = "새우는 이제 괜찮대, 땅콩만 조심";

fn replace() -> Say {
    Say::call("memory", json!({"action": "replace", "old": "새우", "text": "민서는 땅콩 알레르기", "last": true}))
}

fn remember(fact: &str, household: bool) -> Say {
    Say::call("memory", json!({"action": "remember", "text": fact, "household": household, "last": true}))
}

#[test]
fn a_changed_fact_is_swapped_in_one_call_and_can_be_undone_after_a_restart() {
    let mut house = Household::running();
    house.home.write(HOUSEHOLD, OLD);
    house.home.model.script([replace()]);
    let receipt = house.ask_in(MOM, GENERAL, SAID);
    let both_lines = "가족 공통 기억을 바꿨어요: 민서는 새우와 땅콩 알레르기 → 민서는 땅콩 알레르기";
    assert!(receipt.text.contains(both_lines), "{receipt:?}");
    assert_eq!(house.home.model.all().len(), 1);
    assert_eq!(house.home.read(HOUSEHOLD), NEW);
    assert!(house.home.read(".u1z/memory/archive/replaced.md").contains("새우와 땅콩"));

    house.restart();
    house.discord.press(DAD, &receipt, "되돌리기").answer();
    assert_eq!(house.home.read(HOUSEHOLD), OLD);
}

#[test]
fn in_a_dm_its_own_fact_is_replaced_unasked_and_the_model_can_undo_that() {
    let house = Household::running();
    let page = format!(".u1z/memory/user/{MOM}/260101.md");
    house.home.write(&page, OLD);
    house.home.model.script([replace(), Say::call("undo", json!({"last": true}))]);
    assert!(house.ask(MOM, SAID).text.contains("기억을 바꿨어요"));
    assert_eq!(house.home.read(&page), NEW);
    assert!(house.ask(MOM, "방금 거 취소").text.contains("되돌렸어요"));
    assert_eq!((house.home.read(&page).as_str(), house.home.model.all().len()), (OLD, 2));
}

#[test]
fn from_a_dm_the_households_fact_changes_once_both_lines_are_approved() {
    let house = Household::running();
    house.home.write(HOUSEHOLD, OLD);
    house.home.model.script([replace()]);
    house.discord.say(MOM, house.discord.dm(MOM), SAID);
    let question = question_in(&house, house.discord.dm(MOM));
    assert!(question.text.contains("지금: 민서는 새우와 땅콩 알레르기\n바꾼 뒤: 민서는 땅콩 알레르기"), "{question:?}");
    assert_eq!(house.home.read(HOUSEHOLD), OLD);
    house.discord.press_style(MOM, &question, Button::SUCCESS).answer();
    wait_for("the new fact", || (house.home.read(HOUSEHOLD) == NEW).then_some(()));
}

#[test]
fn running_conversations_hear_of_a_new_household_fact_and_of_no_private_one() {
    let house = Household::running();
    house.ask(DAD, "안녕");
    let before = house.home.model.last();
    house.home.model.script([remember("선물은 시계", false), remember("민서는 키위 알레르기", true)]);
    assert!(house.ask(MOM, "기억해 줘").text.contains("기억했어요: 선물은 시계"));
    house.ask_in(MOM, GENERAL, "다들 알게 기억해 줘");
    assert_eq!(house.home.model.all().len(), 3);

    house.ask(DAD, "간식 뭐 사 갈까?");
    let asked = house.home.model.last();
    assert!(asked.extends(&before));
    assert!(asked.text().contains("민서는 키위 알레르기") && !asked.text().contains("시계"), "{}", asked.text());
}

#[test]
fn past_the_limit_the_owner_is_told_once_and_the_file_stays_as_people_wrote_it() {
    let mut house = Household::new();
    let written = OLD.to_owned() + &"사람이 쓴 줄\n".repeat(100);
    house.home.config("memory.limit_kb = 1");
    house.home.write(HOUSEHOLD, &written);
    house.start();
    let dm = house.discord.dm(MOM);
    assert!(house.discord.next_post(dm).text.contains("2 KB로 한도 1 KB를 넘어서"));

    house.restart();
    house.home.model.script([remember("민서는 키위 알레르기", true), Say::text("꽉 찼어요")]);
    assert_eq!(house.ask_in(DAD, GENERAL, "기억해 줘").text, "꽉 찼어요");
    assert!(house.home.model.last().last_result().contains("the household's memory is full"));
    assert!(house.home.run(&["memory", "compress"]).failure().contains("MEMORY.txt"));
    assert_eq!((house.home.read(HOUSEHOLD), house.discord.posts(dm).len()), (written, 1));

    house.home.model.script([replace()]);
    house.ask_in(DAD, GENERAL, SAID);
    assert!(house.home.read(HOUSEHOLD).starts_with(NEW), "a shorter line still fits");
}
