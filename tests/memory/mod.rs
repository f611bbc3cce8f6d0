//! Scenarios: the prompt, and what is remembered from one conversation to the next.

mod database;
mod facts;
mod forgetting;

use std::fs;

use serde_json::json;

use crate::support::discord::{Button, DAD, GENERAL, MOM, Message};
use crate::support::home::Home;
use crate::support::household::Household;
use crate::support::model::{Kind, Say};
use crate::support::server::wait_for;

/// The names in a scope's memory folder.
fn pages(home: &Home, scope: &str) -> Vec<String> {
    let entries = fs::read_dir(home.path(".u1z/memory").join(scope)).into_iter().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// Waits for a question that has not been answered.
fn question_in(house: &Household, channel: u64) -> Message {
    let asks = |post: &Message| post.buttons.iter().any(|button| button.style == Button::DANGER);
    wait_for("the question", || house.discord.posts(channel).into_iter().rfind(asks))
}

fn memorised(home: &Home) -> i64 {
    home.database().query_row("SELECT count(*) FROM conversations WHERE memorized", [], |row| row.get(0)).unwrap()
}

#[test]
fn what_is_said_before_new_is_known_after_it_and_only_in_that_scope() {
    let house = Household::running();
    house.ask(MOM, "나 두유 좋아해");
    let first = house.home.model.last().system();
    house.home.model.script_light([Say::text("- 엄마는 두유를 좋아함")]);
    house.discord.command(MOM, house.discord.dm(MOM), "new", &[]).answer();
    house.discord.say(MOM, house.discord.dm(MOM), "뭐 마실까");
    let second = house.home.model.wait_for(Kind::Conversation, 2).system();
    assert!(second.starts_with(&first) && second.contains("- 엄마는 두유를 좋아함"), "{second}");

    house.ask(DAD, "엄마가 뭘 좋아하지?");
    assert!(!house.home.model.last().text().contains("두유"));
    house.ask_in(MOM, GENERAL, "내가 뭘 좋아하지?");
    assert!(!house.home.model.last().text().contains("두유"));
    assert_eq!(house.home.model.of_kind(Kind::Light).len(), 1);
}

#[test]
fn memorising_sees_the_open_question_that_the_conversation_answers() {
    let house = Household::running();
    house.home.write(format!(".u1z/memory/user/{MOM}/260101.md"), "- 여행지는 제주와 부산 중에 아직 못 정함\n");
    house.home.write(format!(".u1z/memory/user/{DAD}/260101.md"), "- 비상금\n");
    house.ask(MOM, "부산으로 정했어");
    house.discord.command(MOM, house.discord.dm(MOM), "new", &[]).answer();
    let asked = house.home.model.wait_for(Kind::Light, 1).text();
    assert!(
        asked.contains("아직 못 정함") && asked.contains("부산으로 정했어") && !asked.contains("비상금"),
        "{asked}"
    );
}

#[test]
fn a_summary_is_given_the_edits_that_a_turn_saw_and_those_that_came_later() {
    let house = Household::running();
    let dm = house.discord.dm(MOM);
    for (edits, (said, edited)) in (1..).zip([("치과는 3시", "치과는 4시"), ("학원은 월요일", "학원은 화요일")])
    {
        let message = house.discord.say(MOM, dm, said);
        house.discord.next_post(dm);
        house.discord.edit(message, edited);
        let stored = || house.home.database().query_row("SELECT count(*) FROM notes", [], |row| row.get::<_, i64>(0));
        wait_for("the edit to be noted", || (stored() == Ok(edits)).then_some(()));
    }
    house.discord.command(MOM, dm, "new", &[]).answer();
    let given = house.home.model.wait_for(Kind::Light, 1).text();
    assert_eq!(["> 치과는 4시", "> 학원은 화요일"].map(|edit| given.matches(edit).count()), [1, 1], "{given}");
}

#[test]
fn a_conversation_that_expired_while_u1z_was_off_is_memorised_on_its_own_day() {
    let mut house = Household::running();
    house.ask(MOM, "보일러 고쳤어");
    house.stop();
    // 2026-03-05 00:30 in Seoul.
    let long_ago = "UPDATE conversations SET last_message_at = 1772638200000;
                    UPDATE conversation_messages SET created_at = 1772638200000";
    house.home.database().execute_batch(long_ago).unwrap();
    house.start();
    wait_for("the summary", || (memorised(&house.home) == 1).then_some(()));
    assert_eq!(house.home.read(format!(".u1z/memory/user/{MOM}/260305.md")), "## 00:30 #1\n- 요약\n");
}

#[test]
fn a_home_that_is_only_asked_single_questions_remembers_too() {
    let home = Home::new();
    home.chat("보일러 고쳤어");
    home.database().execute("UPDATE conversations SET last_message_at = 0", []).unwrap();
    home.chat("안녕");
    assert_eq!((memorised(&home), pages(&home, "user/0").len()), (1, 1));
}

#[test]
fn a_note_for_the_household_from_a_dm_is_confirmed_and_then_shown_to_all() {
    let house = Household::running();
    let remember =
        |text, household| Say::call("memory", json!({"action": "remember", "text": text, "household": household}));
    house.home.model.script([
        remember("선물은 시계", false),
        remember("아이 땅콩 알레르기", true),
        Say::text("기억했어요"),
    ]);
    let question = question_in(&house, house.ask(MOM, "기억해 줘").channel);
    assert!(question.text.contains("아이 땅콩 알레르기") && house.home.read(".u1z/memory/MEMORY.txt").is_empty());
    house.discord.press_style(MOM, &question, Button::SUCCESS).answer();

    for (channel, private) in [(question.channel, true), (GENERAL, false)] {
        let shown = house.discord.command(MOM, channel, "memory", &[]).answer();
        assert!(shown.ephemeral && shown.text.contains("- 아이 땅콩 알레르기"), "{shown:?}");
        assert_eq!(shown.text.contains("시계"), private, "{shown:?}");
    }
}

#[test]
fn a_long_memory_is_shown_as_its_end_and_a_file() {
    let house = Household::running();
    let notes: String = (1..=500).map(|number| format!("- {number}번째 기록\n")).collect();
    house.home.write(format!(".u1z/memory/channel/{GENERAL}/270305.md"), &notes);
    let shown = house.discord.command(DAD, GENERAL, "memory", &[]).answer();
    assert!(shown.text.contains("- 500번째 기록") && shown.files[0].bytes.ends_with(notes.as_bytes()), "{shown:?}");
}

#[test]
fn a_home_of_the_original_u1z_works_as_it_is() {
    let home = Home::new();
    let base = "\u{feff}집사 & <친구>\r\n지금은 {{current_time_kokr}}\r\n";
    home.write(".u1z/prompt/BASE.md", base);
    home.write(".u1z/skills/SKILLS.md", "- 내 스킬");
    home.write(".u1z/skills/pdf/SKILL.md", "---\r\nname: pdf\r\ndescription: 서류 채우기\r\n---\r\n긴 본문");
    home.write(".u1z/memory/MEMORY.txt", "\u{110b}\u{116e}\u{110b}\u{1172} 알레르기\r\n");
    home.write(".u1z/memory/user/0/250101~250301.md", "옛 기억");
    home.write(".u1z/memory/user/0/.DS_Store", b"\0\xff");
    home.chat("안녕");
    let prompt = home.model.last().system();
    assert!(prompt.starts_with("집사 & <친구>\n지금은 20"), "{prompt}");
    let order =
        ["- 내 스킬", "- pdf: 서류 채우기", "우유 알레르기", "옛 기억"].map(|part| prompt.find(part).expect(part));
    assert!(order.is_sorted() && !prompt.contains("긴 본문"), "{prompt}");
    assert_eq!(home.read(".u1z/prompt/BASE.md"), base);
}

#[test]
fn a_broken_file_is_named_and_never_reaches_the_model() {
    for (file, content) in [("prompt/BASE.md", &b"{{#open}}"[..]), ("memory/MEMORY.txt", b"\xff\xfea\0b\0")] {
        let home = Home::new();
        home.write(format!(".u1z/{file}"), content);
        let said = home.run(&["chat", "안녕"]).failure();
        assert!(said.contains(file) && home.model.all().is_empty(), "{said}");
    }
}

#[test]
fn compress_keeps_the_old_files_until_a_summary_is_sound() {
    let home = Home::new();
    for day in 1..=4 {
        home.write(format!(".u1z/memory/channel/5/27030{day}.md"), "- 기록\n".repeat(3000));
    }
    let (before, summary) = (pages(&home, "channel/5"), "- 요약\n".repeat(3000));
    home.model.script_light([Say::text(&summary).cut_off(), Say::text(&summary)]);
    assert!(home.run(&["memory", "compress"]).failure().contains("channel/5"));
    assert_eq!(pages(&home, "channel/5"), before);

    assert!(home.run(&["memory", "compress"]).success().contains("106 KB에서 80 KB로"));
    assert_eq!(pages(&home, "channel/5"), ["270301~270302.md", "270303.md", "270304.md", "archive"]);
    assert_eq!(pages(&home, "channel/5/archive"), before[..2]);
    home.run(&["memory", "compress"]).success();
    assert_eq!(home.model.all().len(), 2);
}

#[test]
fn a_nul_in_a_note_leaves_the_memory_readable() {
    let home = Home::new();
    home.model.script([Say::call("memory", json!({"action": "remember", "text": "커피는\u{0} 라떼"}))]);
    home.chat("기억해 줘");
    home.chat("/new");
    home.chat("커피는?");
    assert!(home.model.last().system().contains("커피는 라떼"));
}
