//! How answers arrive: whole, once, and disturbing nobody.

use std::time::Duration;

use serde_json::json;

use super::settle;
use crate::support::discord::*;
use crate::support::household::Household;
use crate::support::model::{Latch, Say as Answer};

/// The posts that an answer becomes.
fn posted(answer: &str) -> Vec<Message> {
    let house = Household::running();
    house.home.model.script([Answer::text(answer)]);
    house.ask_in(MOM, GENERAL, "말해 줘");
    house.discord.mention(MOM, GENERAL, "끝");
    let last = house.discord.wait_post(GENERAL, "답: ");
    house.discord.posts(GENERAL).into_iter().filter(|post| post.id < last.id).collect()
}

#[test]
fn a_long_code_block_arrives_in_balanced_parts() {
    let parts = posted(&format!("```{}\n{}```", "x".repeat(300), "let 값 = 1;\n".repeat(450)));
    assert!(parts.len() >= 3 && parts.iter().all(|part| part.text.matches("```").count() == 2));
    assert_eq!(parts.iter().map(|part| part.text.matches("let 값 = 1;").count()).sum::<usize>(), 450);
}

#[test]
fn hangul_without_a_space_arrives_whole() {
    let answer = format!("{}👨‍👩‍👧🇰🇷{}", "가".repeat(1995), "나".repeat(500));
    let parts: Vec<_> = posted(&answer).into_iter().map(|part| part.text).collect();
    assert_eq!(parts.concat(), answer);
    assert!(parts[1].starts_with("👨‍👩‍👧🇰🇷"));
}

#[test]
fn a_table_arrives_as_a_list() {
    assert_eq!(posted("| 품목 | 값 |\n|---|---|\n| 우유 | 2,900원 |")[0].text, "- 품목: **우유** · 값: 2,900원");
}

#[test]
fn an_answer_pings_only_members_and_previews_no_link() {
    let parts = posted(&format!("@everyone @here <@&{OTHER_ROLE}> <@{STRANGER}> <@{DAD}> https://example.com"));
    assert_eq!((&parts[0].pings[..], parts[0].plain_links), (&[DAD][..], true));
}

#[test]
fn progress_is_posted_at_once_and_silently() {
    let house = Household::running();
    let working = Latch::default();
    let step = Answer::call("text_editor", json!({ "command": "view", "path": "." })).saying("찾아볼게요");
    house.home.model.script([step, Answer::text("없어요").when(&working)]);
    let progress = house.ask(MOM, "뭐 있어?");
    working.open();
    let answer = house.discord.next_post(progress.channel);
    assert_eq!(
        [(&*progress.text, progress.silent), (&*answer.text, answer.silent)],
        [("찾아볼게요", true), ("없어요", false)]
    );
}

#[test]
fn a_post_arrives_once_through_any_fault() {
    let mut house = Household::new();
    house.home.config("[discord]\ntimeout_seconds = 3");
    house.start();
    let dm = house.discord.dm(MOM);
    let faults = [Fault::LostAnswer, Fault::Silence, Fault::Status(500), Fault::Status(429), Fault::Status(502)];
    for fault in faults {
        house.discord.fail_post(dm, fault);
        house.ask(MOM, "같은 말");
    }
    settle(&house);
    assert_eq!(house.discord.texts(dm).len(), faults.len() + 1);
}

#[test]
fn without_history_the_nonce_keeps_a_post_single() {
    let house = Household::running();
    house.discord.set_access(GENERAL, Access::NoHistory);
    house.discord.fail_post(GENERAL, Fault::LostAnswer);
    house.ask_in(MOM, GENERAL, "하나");
    assert!(house.ask_in(MOM, GENERAL, "둘").text.ends_with("둘"));
}

#[test]
fn a_post_whose_nonce_has_expired_is_found_in_the_history() {
    let mut house = Household::running();
    house.discord.fail_post(GENERAL, Fault::Silence);
    house.ask_in(MOM, GENERAL, "하나");
    house.kill();
    house.discord.pass_time(Duration::from_secs(3600));
    (0..250).for_each(|_| _ = house.discord.say(STRANGER, GENERAL, "수다"));
    house.start();
    assert!(house.ask_in(MOM, GENERAL, "둘").text.ends_with("둘"));
}

#[test]
fn a_closed_channel_holds_up_no_other_and_the_owner_hears_of_it() {
    let house = Household::running();
    house.discord.set_access(KITCHEN, Access::ReadOnly);
    house.discord.mention(DAD, KITCHEN, "부엌");
    house.discord.wait_post(house.discord.dm(MOM), &format!("<#{KITCHEN}>"));
    house.discord.wait_post(house.discord.dm(DAD), "부엌");
    assert!(house.ask_in(DAD, GENERAL, "거실").text.ends_with("거실"));
}

#[test]
fn an_answer_for_a_deleted_thread_goes_to_the_askers_dm() {
    let house = Household::running();
    let (thread, thinking) = (house.discord.thread(GENERAL), Latch::default());
    house.home.model.script([Answer::text("늦은 답").when(&thinking)]);
    house.discord.mention(DAD, thread, "질문");
    house.discord.wait_typing(thread);
    house.discord.delete_channel(thread);
    thinking.open();
    house.discord.wait_post(house.discord.dm(DAD), "늦은 답");
}

#[test]
fn a_file_that_discord_refuses_leaves_the_text_and_a_word_about_it() {
    for (access, bytes) in [(Access::Full, 21 << 20), (Access::NoFiles, 1)] {
        let mut house = Household::running();
        house.stop();
        // `send_file` refuses a large file itself, so this one is put straight in the outbox.
        let database = house.home.database();
        let insert_post = "INSERT INTO outbox (id, address, post) VALUES (1, ?, '{\"text\": \"도표예요\"}')";
        database.execute(insert_post, [GENERAL.to_string()]).unwrap();
        database.execute("INSERT INTO outbox_files VALUES (1, '도표.png', zeroblob(?))", [bytes]).unwrap();
        house.discord.set_access(GENERAL, access);
        house.start();
        assert_eq!(house.discord.next_post(GENERAL).text, "도표예요");
        assert!(house.discord.next_post(GENERAL).text.contains("도표.png"));
    }
}
