//! Scenarios: a conversation's course through the real stores.

mod arguments;
mod glance;
mod messages;
mod receipts;
mod speakers;

use serde_json::json;

use crate::support::discord::{Button, DAD, MOM, Message};
use crate::support::home::Home;
use crate::support::household::Household;
use crate::support::model::{Fault, Kind, Latch, Say};

/// The next post after a member says `text` to u1z, and how many model calls it took.
fn calls_for(house: &Household, member: u64, channel: u64, text: &str) -> (Message, usize) {
    let before = house.home.model.requests().len();
    let answer = house.ask_in(member, channel, text);
    (answer, house.home.model.requests().len() - before)
}

fn is_question(post: &Message) -> bool {
    post.buttons.iter().any(|button| button.style == Button::SUCCESS)
}

/// Also run on the ARM64 binary under qemu-user, where there is no sandbox.
#[test]
fn a_conversation_with_the_editor() {
    let home = Home::new();
    let create = json!({"command": "create", "path": "메모.txt", "file_text": "우유"});
    home.model.script([Say::call("text_editor", create), Say::text("적어 뒀어요")]);
    assert_eq!(home.chat("우유 적어 줘"), "적어 뒀어요\n\n📄 새 파일: 메모.txt");
    assert_eq!(home.read("private/0/메모.txt"), "우유");
    assert_eq!(home.chat("고마워"), "답: 고마워");
    assert!(home.model.last().text().contains("적어 뒀어요"));
}

/// Also run on the ARM64 binary under qemu-user.
#[test]
fn fifty_turns_on_discord_are_answered_and_each_request_extends_the_last() {
    let house = Household::running();
    for turn in 1..=50 {
        let (item, answer) = (format!("살 것 {turn}"), format!("{turn}번째를 넣었어요"));
        house.home.model.script([Say::call("list", json!({"action": "add", "items": [item]})), Say::text(&answer)]);
        assert!(house.ask(MOM, &item).text.starts_with(&answer));
        assert!(house.home.model.last().last_result().contains(&item));
    }
    let requests = house.home.model.requests();
    assert!(requests.len() == 100 && requests.windows(2).all(|pair| pair[1].extends(&pair[0])));
}

#[test]
fn a_bad_call_goes_back_to_the_model() {
    let home = Home::new();
    home.model.script([Say::raw_call("list", "{우유").and_call("teleport", json!({})).and_call("list", json!({}))]);
    home.chat("해 줘");
    let results = home.model.last().results();
    let causes = ["Bad arguments", "teleport", "missing field `action`"];
    assert!(
        results.len() == 3 && results.iter().zip(causes).all(|(result, cause)| result.contains(cause)),
        "{results:?}"
    );
}

#[test]
fn an_overflow_is_summarised_and_the_stored_transcript_stays_whole() {
    let home = Home::new();
    home.model.script([Say::text("아주 긴 대답. ".repeat(1000))]);
    home.chat(&"아주 긴 이야기. ".repeat(500));
    home.model.script([Say::fault(Fault::TooLong)]);
    home.model.script_light([Say::text("긴 이야기를 했다")]);
    assert_eq!(home.chat("요약해 줘"), "답: 요약해 줘");
    let sent = home.model.last().text();
    assert!(sent.contains("긴 이야기를 했다") && !sent.contains("아주 긴"));
    let count = "SELECT count(*) FROM conversation_messages WHERE content LIKE '%아주 긴%'";
    assert_eq!(home.database().query_row(count, [], |row| row.get(0)), Ok(2));
}

#[test]
fn quick_messages_join_the_turn_while_another_channel_goes_ahead() {
    let house = Household::running();
    let (dm, latch) = (house.discord.dm(MOM), Latch::default());
    house.home.model.script([Say::call("list", json!({"action": "show"})).when(&latch)]);
    house.discord.say(MOM, dm, "우유 사야 해");
    house.home.model.wait_for(Kind::Conversation, 1);
    for text in ["아", "우유 말고", "두유"] {
        house.discord.say(MOM, dm, text);
    }
    assert_eq!(house.ask(DAD, "안녕").text, "답: 안녕");
    latch.open();
    assert!(house.discord.next_post(dm).text.ends_with("두유"));
    assert!(house.home.model.last().text().contains("우유 말고"));
    assert_eq!(house.home.model.requests().len(), 3);
}

#[test]
fn what_was_made_before_there_was_an_owner_becomes_the_owners() {
    let mut house = Household::new();
    house.home.unset("U1Z_MEMBERS");
    house.home.model.script([Say::call("list", json!({"action": "add", "name": "선물", "items": ["목도리"]}))
        .and_call("memory", json!({"action": "remember", "text": "커피는 라떼"}))
        .and_call("text_editor", json!({"command": "create", "path": "일기.txt", "file_text": "맑음"}))]);
    house.home.chat("적어 줘");
    house.start();
    house.home.model.script([Say::call("list", json!({"action": "show", "name": "선물"}))]);
    house.ask(MOM, "선물 뭐였지?");
    let asked = house.home.model.last();
    assert!(asked.last_result().contains("목도리") && asked.system().contains("커피는 라떼"));
    assert_eq!(house.home.read(format!("private/{MOM}/일기.txt")), "맑음");
}

#[test]
fn a_mistyped_setting_stops_the_start_with_its_line() {
    let home = Home::new();
    home.config("\u{feff}language = 'ko'\r\n[conversation]\r\nmax_step = 5\r\n");
    let said = home.run(&["chat", "안녕"]).failure();
    assert!(said.contains("config.toml, line 3") && said.contains("did you mean `max_steps`?"), "{said}");
}

#[test]
fn a_broken_line_in_env_is_named_without_its_secret() {
    let home = Home::new();
    home.write(".u1z/.env", "# keys\nCALDAV_PASSWORD=open sesame\n");
    let said = home.run(&["chat", "안녕"]).failure();
    assert!(said.contains(".env, line 2") && !said.contains("sesame"), "{said}");
}

mod sandboxed {
    use super::*;
    use crate::support::server::wait_for;

    #[test]
    fn stop_ends_a_running_command() {
        let house = Household::running();
        let (dm, beat) = (house.discord.dm(MOM), house.home.path(format!("private/{MOM}/beat")));
        house.home.model.script([Say::call("bash", json!({"command": "exec 9>beat; flock 9; echo >&9; sleep 600"}))]);
        house.discord.say(MOM, dm, "오래 걸리는 일");
        wait_for("the command to start", || (beat.metadata().ok()?.len() > 0).then_some(()));
        assert!(house.discord.command(MOM, dm, "stop", &[]).answer().text.contains("멈췄어요"));
        wait_for("the command to end", || std::fs::File::open(&beat).unwrap().try_lock().ok());
        house.discord.say(MOM, dm, "안녕");
        house.discord.wait_post(dm, "답: 안녕");
    }
}
