//! The loop, and the ways in which a turn ends.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::world::{WORDS, World, say, step, text_of};
use crate::base::{Address, ChannelId, Place, lock};
use crate::models::{Answer, FinishReason, ModelError};
use crate::testing::{dad, dm, family_channel, mum};

fn stopped(text: &str, stop: FinishReason) -> Result<Answer, ModelError> {
    say(text).map(|answer| Answer { stop, ..answer })
}

fn check(answers: Vec<Result<Answer, ModelError>>, posted: &str) {
    let world = World::scripted(answers);
    world.ask("안녕");
    world.ask("다시");
    assert_eq!(world.posted(), [posted, "끝"], "the conversation must stay usable");
}

#[test]
fn every_kind_of_answer_ends_in_something_useful() {
    check(vec![say(""), say("네")], "네");
    check(vec![say(" "), say("")], &WORDS.model_said_nothing());
    check(vec![stopped("", FinishReason::Refused)], &WORDS.model_refused());
    check(vec![stopped("도울 수 없어요", FinishReason::Refused)], "도울 수 없어요");
    check(vec![stopped("첫째,", FinishReason::CutOff)], &format!("첫째,\n\n{}", WORDS.answer_cut_off()));
    check(vec![stopped("", FinishReason::CutOff), stopped("", FinishReason::CutOff)], &WORDS.model_ran_out_of_tokens());
    check(vec![Err(ModelError::Failed("키가 틀렸어요".into()))], "키가 틀렸어요");
    check(vec![Err(ModelError::BadMedia), say("사진 없이")], "사진 없이");
    check(vec![say("네").map(|answer| Answer { stand_in: Some("-# 대신".into()), ..answer })], "네\n-# 대신");
    check(vec![say("| 품목 | 값 |\n|---|---|\n| 우유 | 2 |")], "- 품목: **우유** · 값: 2");
}

#[test]
fn each_request_extends_the_one_before_across_a_restart() {
    let world = World::scripted([step("", [("a", "write", "하나")]), say("됐어요")]);
    world.ask("안녕");
    world.ask("또");
    let requests = lock(&world.model.requests);
    assert_eq!(requests.len(), 3);
    assert!(requests.windows(2).all(|pair| pair[0].0 == pair[1].0 && pair[1].1.starts_with(&pair[0].1)));
    drop(requests);
    let (first, second) = ("Now: 2027년 3월 5일 금요일 오전 7:30", "Now: 2027년 3월 5일 금요일 오전 8:00");
    assert_eq!(world.last_request(), [first, "안녕", "", "하나", "됐어요", second, "또"]);
}

#[test]
fn text_beside_a_call_is_posted_at_once_and_silently() {
    let world = World::scripted([step("찾아볼게요", [("a", "write", "")])]);
    world.run(async |u1z| {
        u1z.say("찾아 줘").await;
        u1z.wait(2).await;
        assert_eq!(world.posted(), ["찾아볼게요"]);
        u1z.wait(60).await;
    });
    let silent: Vec<_> = lock(&world.chat.state).posts.iter().map(|(_, post)| post.silent).collect();
    assert_eq!(silent, [true, false]);
}

#[test]
fn reads_run_four_at_a_time_and_never_beside_a_write() {
    let tools = ["read", "read", "read", "read", "read", "write", "read"];
    let ids = ["a", "b", "c", "d", "e", "f", "g"];
    let world = World::scripted([step("", ids.into_iter().zip(tools).map(|(id, tool)| (id, tool, id)))]);
    world.ask("읽어 줘");
    let starts: Vec<_> = lock(&world.tools.runs).iter().map(|(_, second)| *second).collect();
    assert_eq!(starts, [1, 1, 1, 1, 11, 21, 31]);
    assert_eq!(world.last_request()[3..], ids);
}

#[test]
fn at_sixty_steps_it_reports_and_offers_to_go_on() {
    let count = AtomicUsize::new(0);
    let world = World::new(move |_, _| match count.fetch_add(1, Ordering::Relaxed) {
        60 => step("절반쯤 했어요", [("late", "write", "")]),
        62 => say("다 했어요"),
        n => step("", [("a", "write", &*format!("step {n}"))]),
    });
    world.ask("정리해 줘");
    assert_eq!(lock(&world.tools.runs).len(), 60);
    world.ask("계속");
    assert_eq!(world.posted(), [format!("절반쯤 했어요\n\n{}", WORDS.out_of_steps(60)), "다 했어요".into()]);
}

#[test]
fn calls_are_bounded_in_a_step_and_in_a_turn() {
    let world = World::new(|_, entries| {
        let ids: Vec<_> = (0..50).map(|index| format!("call {} {index}", entries.len())).collect();
        step("", ids.iter().map(|id| (&**id, "read", &**id)))
    });
    world.ask("다 찾아 줘");
    assert_eq!((lock(&world.tools.runs).len(), world.posted()), (4 * 30, vec![WORDS.out_of_steps(4)]));
    assert_eq!(world.last_request().iter().filter(|text| text.contains("at most 30 calls")).count(), 4 * 20);
}

#[test]
fn the_same_call_with_the_same_result_five_times_ends_the_turn() {
    let world = World::new(|_, entries| step("", [(&*entries.len().to_string(), "write", "같은 것")]));
    world.ask("해 줘");
    assert_eq!(lock(&world.tools.runs).len(), 5);
    assert_eq!(world.posted(), [WORDS.going_in_circles("write")]);
}

#[test]
fn a_model_that_copies_its_last_step_is_not_stuck_in_the_next_turn() {
    let world = World::new(|_, entries| {
        let id = entries.len().to_string();
        let has_seen = |text: &str| entries.iter().any(|entry| text_of(entry) == text);
        match (has_seen("찾은 것"), has_seen("같은 것"), has_seen("안녕")) {
            (false, ..) => step("", [(&*id, "read", "찾은 것")]),
            (true, false, true) => say("안녕하세요"),
            _ => step("", [(&*id, "write", "같은 것")]),
        }
    });
    world.ask("해 줘");
    world.ask("안녕");
    assert_eq!(world.posted(), [WORDS.going_in_circles("write"), "안녕하세요".into()]);
    assert_eq!(lock(&world.tools.runs).len(), 6);
}

#[test]
fn model_text_pings_members_only() {
    let world = World::scripted([say("@everyone <@&9> <@2> <@77>")]);
    world.ask("불러 줘");
    assert_eq!(lock(&world.chat.state).posts[0].1.pings, [dad().id]);
}

#[test]
fn a_task_has_a_conversation_of_its_own_and_may_say_nothing() {
    let world = World::scripted([step("볼게요", [("a", "read", "")]), say("NOTHING"), say("비가 와요")]);
    let place = Place { channel: ChannelId::Job(1), ..dm(&mum()) };
    world.run(async |u1z| {
        for _ in 0..2 {
            u1z.send(world.message(mum(), place, "비 오면 알려줘")).await;
            u1z.wait(60).await;
        }
    });
    assert_eq!(world.posted(), ["비가 와요"]);
    assert_eq!(world.last_request().len(), 2);
}

#[test]
fn a_closed_channel_blocks_no_other_and_the_owner_hears_of_it_once() {
    let world = World::scripted([say("하나"), say("둘")]);
    lock(&world.chat.state).closed.push(family_channel().address);
    world.run(async |u1z| {
        for text in ["1", "2"] {
            u1z.send(world.message(dad(), family_channel(), text)).await;
            u1z.wait(60).await;
        }
    });
    let to = |member| -> Vec<_> {
        let state = lock(&world.chat.state);
        state.posts.iter().filter(|(to, _)| *to == Address::Member(member)).map(|(_, post)| post.text.clone()).collect()
    };
    assert_eq!(to(dad().id), ["하나", "둘"].map(|text| format!("{}\n{text}", WORDS.rerouted("<#200>"))));
    assert_eq!(to(mum().id), [WORDS.cannot_post("<#200>", "Missing Access")]);
}
