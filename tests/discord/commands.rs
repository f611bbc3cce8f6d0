//! Slash commands, buttons and forms.

use std::time::Duration;

use serde_json::json;

use crate::support::discord::*;
use crate::support::household::Household;
use crate::support::model::{Kind, Latch, Say as Answer};

#[test]
fn usage_is_private_and_counts_the_conversation() {
    let house = Household::running();
    house.home.model.script([Answer::text("네").usage(10_000, 5_000, 1_000)]);
    house.ask_in(MOM, GENERAL, "안녕");
    let usage = house.discord.command(MOM, GENERAL, "usage", &[]).answer();
    assert!(usage.ephemeral && usage.text.contains("0.0236") && usage.text.contains("50%"), "{usage:?}");
}

#[test]
fn sysprompt_is_private_and_is_the_stored_prompt() {
    let house = Household::running();
    house.ask_in(MOM, GENERAL, "안녕");
    let answer = house.discord.command(MOM, GENERAL, "sysprompt", &[]).answer();
    assert!(answer.ephemeral && answer.files[0].name.ends_with(".md"));
    assert_eq!(str::from_utf8(&answer.files[0].bytes).unwrap(), house.home.model.last().system());
}

#[test]
fn new_is_public_memorises_and_leaves_the_history_behind() {
    let house = Household::running();
    house.ask_in(MOM, GENERAL, "지난 이야기");
    house.home.model.script_light([Answer::text("- 기억할 것")]);
    assert!(!house.discord.command(MOM, GENERAL, "new", &[]).answer().ephemeral);
    house.discord.mention(MOM, GENERAL, "새 이야기");
    house.discord.wait_post(GENERAL, "새 이야기");
    let told = house.home.model.last().text();
    assert!(told.contains("기억할 것") && !told.contains("지난 이야기"), "{told}");
}

#[test]
fn a_command_that_takes_long_is_acknowledged_in_time() {
    let house = Household::running();
    let memorising = Latch::default();
    house.home.model.script_light([Answer::text("- 요약").when(&memorising)]);
    house.ask_in(MOM, GENERAL, "안녕");
    let new = house.discord.command(MOM, GENERAL, "new", &[]);
    house.home.model.wait_for(Kind::Light, 1);
    house.discord.wait_request("POST /interactions/", 1);
    house.discord.pass_time(Duration::from_secs(60));
    memorising.open();
    assert_eq!(new.answer().channel, GENERAL);
}

#[test]
fn a_command_in_a_thread_or_forum_post_is_answered_there() {
    let house = Household::running();
    for parent in [GENERAL, FORUM] {
        let thread = house.discord.thread(parent);
        house.home.model.script([Answer::hang()]);
        let asked = house.home.model.requests().len();
        house.discord.mention(MOM, thread, "오래 걸리는 일");
        house.home.model.wait_for(Kind::Conversation, asked + 1);
        let stopped = house.discord.command(MOM, thread, "stop", &[]).answer();
        assert_eq!((stopped.channel, &*stopped.text), (thread, "하던 일을 멈췄어요."));
    }
}

#[test]
fn a_strangers_command_is_refused_where_only_they_see_it() {
    let house = Household::running();
    for command in ["new", "sysprompt"] {
        let answer = house.discord.command(STRANGER, GENERAL, command, &[]).answer();
        assert!(answer.ephemeral && answer.files.is_empty() && answer.text.contains("가족"), "{answer:?}");
    }
}

#[test]
fn a_private_answer_that_came_too_late_goes_to_the_dm() {
    let house = Household::running();
    house.discord.fail_request("POST /interactions/", Fault::Status(500));
    house.discord.command(DAD, GENERAL, "sysprompt", &[]);
    assert_eq!(house.discord.next_post(house.discord.dm(DAD)).files.len(), 1);
    assert!(house.discord.posts(GENERAL).is_empty());
}

#[test]
fn the_commands_are_registered_even_if_the_first_try_fails() {
    let mut house = Household::new();
    house.home.config("language = 'en'");
    house.discord.fail_request("PUT /applications/", Fault::Status(503));
    house.start();
    let registered = house.discord.commands();
    assert!(["usage", "new", "sysprompt", "stop"].iter().all(|name| registered.iter().any(|it| it == name)));
}

#[test]
fn a_members_press_changes_the_post_even_after_a_restart_and_a_strangers_does_not() {
    let mut house = Household::running();
    let items: Vec<_> = (0..12).map(|n| format!("우유{n} @everyone")).collect();
    house.home.model.script([Answer::call("list", json!({ "action": "add", "items": items })), Answer::text("네")]);
    house.ask_in(MOM, GENERAL, "추가");
    let board = house.discord.command(MOM, GENERAL, "list", &[]).answer();
    house.restart();

    let refusal = house.discord.press(STRANGER, &board, "우유1").answer();
    assert!(refusal.ephemeral && refusal.id != board.id);
    assert_eq!(house.discord.message(board.id).text, board.text);
    let ticked = house.discord.press(DAD, &board, "우유1").answer();
    assert!(ticked.id == board.id && ticked.text.contains("✅ 우유1") && ticked.pings.is_empty(), "{ticked:?}");
}

#[test]
fn a_form_and_its_options_reach_the_same_command_unseen() {
    let house = Household::running();
    // The command itself refuses this name, so no password store is needed.
    let fields = [("name", "../집"), ("password", "hunter2-비밀")];
    let by_form = house.discord.command(MOM, GENERAL, "password", &fields[..1]).fill(&fields).answer();
    let by_options = house.discord.command(MOM, GENERAL, "password", &fields).answer();
    assert!(by_form.ephemeral && by_options.ephemeral && by_form.text == by_options.text);
    assert!(house.discord.posts(GENERAL).is_empty() && !house.log().contains("hunter2"));
}
