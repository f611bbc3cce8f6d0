//! Messages that were sent while u1z was away.

use std::time::Duration;

use super::{heard_up_to, settle};
use crate::support::discord::*;
use crate::support::household::Household;
use crate::support::server::wait_for;

const HOUR: Duration = Duration::from_secs(3600);

/// A household whose server has run once, and is off. It loads no history, so the model sees only what was accepted.
fn switched_off() -> Household {
    let mut house = Household::new();
    house.home.set("DISCORD_HISTORY_LIMIT", "0");
    house.start();
    house.stop();
    house
}

fn words(heard: Vec<String>) -> Vec<String> {
    heard.iter().filter_map(|text| Some(text[text.find('말')?..].to_owned())).collect()
}

#[test]
fn a_first_start_answers_no_old_history() {
    let mut house = Household::new();
    let dm = house.discord.dm(MOM);
    house.discord.say(MOM, dm, "옛날 질문");
    house.discord.mention(MOM, GENERAL, "옛날 질문");
    house.start();
    house.restart();
    settle(&house);
    house.ask_in(MOM, GENERAL, "새 질문");
    assert_eq!(house.home.model.requests().len(), 2);
}

#[test]
fn every_dm_channel_and_thread_is_caught_up() {
    let mut house = switched_off();
    let discord = &house.discord;
    let (post, archived) = (discord.thread(FORUM), discord.thread(GENERAL));
    let channels = [discord.dm(DAD), GENERAL, post, archived];
    channels.iter().for_each(|channel| _ = discord.mention(DAD, *channel, "놓친 말"));
    discord.say(DAD, KITCHEN, &format!("<@&{BOT_ROLE}> 놓친 말"));
    discord.archive(archived);
    house.start();
    channels.iter().chain([&KITCHEN]).for_each(|channel| _ = house.discord.wait_post(*channel, "놓친 말"));
    assert!(
        house.home.model.requests().iter().filter(|asked| asked.last_user_text().starts_with("[아빠")).count() == 4
    );
}

#[test]
fn missed_messages_come_in_order_and_before_live_ones() {
    let mut house = switched_off();
    let dm = house.discord.dm(DAD);
    let said: Vec<_> = (0..=230).map(|n| format!("말{n}.")).collect();
    said[..230].iter().for_each(|text| _ = house.discord.say(DAD, dm, text));
    house.discord.fail_request(&format!("GET /channels/{dm}/messages"), Fault::Status(500));
    house.start();
    house.discord.say(DAD, dm, &said[230]);
    assert_eq!(words(heard_up_to(&house, dm, "말230.")), said);
}

#[test]
fn only_the_last_24_hours_are_answered_whatever_the_local_clock_says() {
    let mut house = switched_off();
    let dm = house.discord.dm(MOM);
    house.discord.say(MOM, dm, "말: 25시간 전");
    house.discord.pass_time(2 * HOUR);
    house.discord.say(MOM, dm, "말: 23시간 전");
    house.discord.pass_time(23 * HOUR);
    house.start();
    assert_eq!(words(heard_up_to(&house, dm, "23시간")), ["말: 23시간 전"]);
}

#[test]
fn a_first_start_with_a_clock_years_behind_answers_no_old_history() {
    let mut house = Household::new();
    house.discord.pass_time(3 * 365 * 24 * HOUR);
    house.discord.say(MOM, house.discord.dm(MOM), "옛날 질문");
    house.discord.pass_time(HOUR);
    house.start();
    settle(&house);
    assert_eq!(house.home.model.requests().len(), 1);
    assert_eq!(house.home.model.last().user_texts().iter().filter(|text| *text == "옛날 질문").count(), 0);
}

#[test]
fn reconnects_answer_what_was_missed_and_nothing_twice() {
    let house = Household::running();
    let dm = house.discord.dm(MOM);
    house.ask(MOM, "처음");
    for round in 0..3 {
        house.discord.end_session();
        assert_eq!(house.ask(MOM, &format!("{round}")).text, format!("답: {round}"));
    }
    assert_eq!(house.discord.identifies(), 4);
    assert_eq!(house.discord.texts(dm), ["답: 처음", "답: 0", "답: 1", "답: 2"]);
}

#[test]
fn one_channel_that_cannot_be_caught_up_holds_up_no_other() {
    let mut house = switched_off();
    house.discord.mention(MOM, KITCHEN, "숨은 방");
    house.discord.set_access(KITCHEN, Access::Hidden);
    (0..100).for_each(|_| house.discord.fail_request(&format!("GET /channels/{GENERAL}/"), Fault::Status(500)));
    house.start();
    settle(&house);
}

#[test]
fn old_talk_is_not_answered_when_its_channel_becomes_the_familys() {
    let mut house = Household::running();
    house.discord.say(DAD, KITCHEN, "아침 수다");
    house.discord.pass_time(HOUR);
    let last = house.discord.say(DAD, KITCHEN, "점심 수다").to_string();
    let marked = "SELECT 1 FROM discord_channels WHERE heard = ?";
    wait_for("the bookmark", || house.home.database().query_row(marked, [&last], |_| Ok(())).ok());
    house.home.config(&format!("family_channels = [{KITCHEN}]"));
    house.restart();
    house.discord.say(DAD, KITCHEN, "저녁 질문");
    house.discord.wait_post(KITCHEN, "저녁 질문");
    assert_eq!(house.home.database().query_row("SELECT count(*) FROM accepted", [], |row| row.get(0)), Ok(1));
}

#[test]
fn nothing_from_before_a_restore_is_answered() {
    let mut house = switched_off();
    let dm = house.discord.dm(MOM);
    house.discord.say(MOM, dm, "말: 복원 전");
    std::thread::sleep(Duration::from_millis(2));
    let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_millis() as i64;
    house.home.database().execute("INSERT INTO restores VALUES (?)", [now]).unwrap();
    house.discord.pass_time(Duration::from_millis(1));
    house.discord.say(MOM, dm, "말: 복원 후");
    house.start();
    assert_eq!(words(heard_up_to(&house, dm, "복원 후")), ["말: 복원 후"]);
}
