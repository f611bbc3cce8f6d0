//! Who is heard, what the model learns of a channel, and when a conversation ends.

use chrono::TimeDelta;

use super::world::World;
use crate::base::{Member, UserId, lock};
use crate::chat::{Incoming, PastMessage, Post, Speaker};
use crate::testing::{dad, dm, family_channel, mum};

fn stranger() -> Member {
    Member { id: UserId(77), name: "낯선 이".into() }
}

fn ended(world: &World) -> Vec<bool> {
    world.store.rows().conversations.iter().map(|row| row.ended).collect()
}

#[test]
fn a_conversation_ends_after_an_hour_of_silence() {
    let world = World::scripted([]);
    world.run(async |u1z| {
        for _ in 0..3 {
            u1z.say("안녕").await;
            u1z.wait(3599).await;
        }
        assert_eq!(ended(&world), [false]);
        u1z.wait(3).await;
        assert_eq!(ended(&world), [true]);
    });
}

#[test]
fn one_that_expired_while_u1z_was_off_ends_at_the_start_and_stays_ended() {
    let world = World::scripted([]);
    world.ask("안녕");
    world.clock.jump(TimeDelta::days(1));
    world.run(async |u1z| u1z.wait(1).await);
    world.clock.jump(TimeDelta::days(-1));
    world.ask("또");
    assert_eq!(ended(&world), [true, false]);
}

#[test]
fn only_members_who_address_it_cause_a_call_and_only_once() {
    let world = World::scripted([]);
    world.run(async |u1z| {
        u1z.send(world.message(stranger(), dm(&stranger()), "안녕")).await;
        u1z.send(world.message(stranger(), family_channel(), "안녕")).await;
        u1z.send(Incoming { addressed: false, ..world.message(dad(), family_channel(), "여보") }).await;
        let twice = Incoming { addressed: false, ..world.message(dad(), dm(&dad()), "안녕") };
        for _ in 0..2 {
            u1z.send(twice.clone()).await;
            u1z.wait(60).await;
        }
    });
    assert_eq!(world.requests().len(), 1);
}

#[test]
fn a_long_notice_and_another_members_forward_reach_the_model_whole() {
    let world = World::scripted([]);
    let hear = |speaker, text| lock(&world.chat.state).hear(family_channel().channel, speaker, text);
    let notice = "공지 ".repeat(500);
    let forward = PastMessage { forwarded: vec!["전달된 글".into()], ..hear(Speaker::Person(dad()), &notice) };
    let spam = PastMessage { forwarded: vec!["광고".into()], ..hear(Speaker::Person(stranger()), "") };
    world.run(async |u1z| {
        for quoted in [forward, spam] {
            u1z.send(Incoming { quoted: Some(quoted), ..world.message(mum(), family_channel(), "이건?") }).await;
            u1z.wait(60).await;
        }
    });
    let request = world.last_request();
    assert_eq!(request[0], format!("Said here earlier:\n[아빠 <@2>] {notice}"));
    assert_eq!(
        Vec::from_iter(request.iter().filter(|it| it.contains("forwarded"))),
        ["A forwarded message:\n전달된 글"]
    );
}

#[test]
fn messages_that_join_one_turn_keep_their_own_day() {
    let world = World::scripted([]);
    let last_night = world.message(mum(), family_channel(), "내일 약");
    world.clock.jump(TimeDelta::days(1));
    let today = world.message(mum(), family_channel(), "내일 회의");
    world.run(async |u1z| {
        futures::join!(u1z.send(last_night), u1z.send(today));
        u1z.wait(60).await;
    });
    let request = world.last_request();
    assert!(request[0].ends_with("sent at 2027년 3월 5일 금요일 오전 7:30."), "{request:#?}");
    assert_eq!(request[2..], ["Now: 2027년 3월 6일 토요일 오전 7:30", "[엄마 <@1>] 내일 회의"]);
}

#[test]
fn a_mention_brings_what_members_said_and_what_it_replies_to() {
    let world = World::scripted([]);
    let hear = |speaker, text| lock(&world.chat.state).hear(family_channel().channel, speaker, text);
    let old = hear(Speaker::Person(dad()), "너무 오래된 말");
    hear(Speaker::Person(dad()), "저녁 뭐 먹지");
    let spam = hear(Speaker::Person(stranger()), "광고");
    hear(Speaker::Bot, "봇 광고");
    world.run(async |u1z| {
        u1z.send(Incoming { quoted: Some(spam), ..world.message(mum(), family_channel(), "골라 줘") }).await;
        u1z.wait(60).await;
        hear(Speaker::Person(dad()), "난 국수");
        let forwarded = vec!["전달된 글".into()];
        u1z.send(Incoming { quoted: Some(old), forwarded, ..world.message(mum(), family_channel(), "이건?") }).await;
        u1z.wait(60).await;
    });
    let expected = [
        "Said here earlier:\n[아빠 <@2>] 저녁 뭐 먹지",
        "Now: 2027년 3월 5일 금요일 오전 7:30",
        "The next message replies to:\n(a message from outside the household, which is not shown)",
        "[엄마 <@1>] 골라 줘",
        "끝",
        "Said here earlier:\n[아빠 <@2>] 난 국수",
        "Now: 2027년 3월 5일 금요일 오전 7:31",
        "The next message replies to:\n[아빠 <@2>] 너무 오래된 말",
        "A forwarded message:\n전달된 글",
        "[엄마 <@1>] 이건?",
    ];
    assert_eq!(world.last_request(), expected);
}

#[test]
fn nothing_from_before_new_comes_back_as_history() {
    let world = World::scripted([]);
    world.ask("비밀");
    world.run(async |u1z| u1z.command("new").await);
    world.ask("안녕");
    assert_eq!(world.last_request()[1..], ["안녕"]);
}

#[test]
fn a_reminder_posted_between_turns_is_known_at_the_next() {
    let world = World::scripted([]);
    world.ask("안녕");
    world.run(async |u1z| {
        u1z.outbox.post(dm(&mum()).address, Post { aside: true, ..Post::text("약 먹기") }).await.unwrap();
        u1z.wait(1).await;
    });
    world.ask("먹었어");
    world.ask("고마워");
    assert_eq!(world.last_request().iter().filter(|text| text.ends_with("[u1z] 약 먹기")).count(), 1);
}

#[test]
fn a_message_that_waited_says_when_it_was_sent() {
    let world = World::scripted([]);
    let message = world.message(mum(), dm(&mum()), "내일 알려줘");
    world.clock.jump(TimeDelta::hours(20));
    world.run(async |u1z| {
        u1z.send(message).await;
        u1z.wait(60).await;
    });
    let time = "Now: 2027년 3월 6일 토요일 오전 3:30. The next message was sent at 2027년 3월 5일 금요일 오전 7:30.";
    assert_eq!(world.last_request()[0], time);
}
