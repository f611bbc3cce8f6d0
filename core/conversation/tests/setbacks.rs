//! Who bears the blame for a crash, and what a full disk or a dead network costs.

use std::time::Duration;

use super::world::{WORDS, World, say, step, text_of};
use crate::base::{Clock, lock};
use crate::models::ModelError;
use crate::testing::{dad, dm, mum};

/// A run of u1z in which mum says `texts`, and which dies after so many milliseconds.
fn live(world: &World, texts: &[&str], millis: u64) {
    world.run(async |u1z| {
        for text in texts {
            u1z.say(text).await;
        }
        world.clock.sleep(Duration::from_millis(millis)).await;
    });
}

#[test]
fn another_channel_is_answered_whichever_of_the_two_kills_u1z() {
    for texts in [["저주", "안녕"], ["안녕", "저주"]] {
        let world = World::scripted([]);
        let curses = || world.requests().iter().flatten().filter(|entry| text_of(entry) == "저주").count();
        for run in 0..3 {
            world.run(async |u1z| {
                for (member, text) in [mum(), dad()].into_iter().zip(texts).filter(|_| run == 0) {
                    u1z.send(world.message(member.clone(), dm(&member), text)).await;
                }
                while curses() == run {
                    world.clock.sleep(Duration::from_millis(100)).await;
                }
            });
        }
        live(&world, &[], 60_000);
        let posted = world.posted();
        assert!(posted.contains(&"끝".into()) && posted.contains(&WORDS.message_set_aside()), "{posted:?}");
        assert_eq!((curses(), posted.len()), (3, 2));
    }
}

#[test]
fn a_message_that_joined_a_doomed_turn_gets_one_of_its_own() {
    let world = World::scripted([]);
    for texts in [&["저주"][..], &["안녕"], &[]] {
        live(&world, texts, 500);
    }
    live(&world, &[], 60_000);
    assert_eq!(world.posted(), [WORDS.message_set_aside(), "끝".into()]);
    assert_eq!(world.last_request().last().unwrap(), "안녕");
}

#[test]
fn a_turn_that_gets_further_between_crashes_is_finished() {
    let world = World::scripted(["a", "b", "c", "d"].map(|id| step("", [(id, "write", id)])));
    for texts in [&["긴 일"][..], &[], &[], &[]] {
        live(&world, texts, 11_500);
    }
    live(&world, &[], 60_000);
    assert_eq!(world.posted(), ["끝"]);
}

#[test]
fn a_model_that_keeps_making_the_fatal_call_gets_no_more_than_three() {
    let world = World::scripted(["a", "b", "c", "d"].map(|id| step("", [(id, "write", id)])));
    for texts in [&["저주"][..], &[], &[], &[]] {
        live(&world, texts, 5000);
    }
    assert_eq!((world.posted(), lock(&world.tools.runs).len()), (vec![WORDS.message_set_aside()], 3));
}

#[test]
fn runs_that_die_before_they_reach_a_message_do_not_count_against_it() {
    let world = World::scripted([]);
    live(&world, &["안녕"], 500);
    for _ in 0..5 {
        world.clock.run(crate::conversation::InboxStore::resume(&*world.store, vec![dm(&mum()).channel])).unwrap();
    }
    live(&world, &[], 60_000);
    assert_eq!(world.posted(), ["끝"]);
}

#[test]
fn a_full_disk_costs_no_second_call_and_no_result() {
    // While the model thinks, while the tool runs, and while the model writes its answer.
    for millis in [500, 5000, 11_500] {
        let world = World::scripted([step("", [("a", "write", "샀어요")])]);
        world.run(async |u1z| {
            u1z.say("우유").await;
            world.clock.sleep(Duration::from_millis(millis)).await;
            for full in [true, false] {
                world.store.rows().full = full;
                u1z.wait(900).await;
            }
        });
        assert_eq!(world.posted(), [WORDS.cannot_store("the disk is full"), "끝".into()]);
        assert_eq!((world.requests().len(), &*world.last_request()[3]), (2, "샀어요"));
    }
}

#[test]
fn a_turn_waits_for_the_network_without_asking_and_not_for_ever() {
    let down = || Err(ModelError::Failed("연결할 수 없어요".into()));
    for (failures, answer) in [(1, "네"), (4, "연결할 수 없어요")] {
        let world = World::scripted((0..failures).map(|_| down()).chain([say("네")]));
        world.run(async |u1z| {
            u1z.say("안녕").await;
            for asked in 1..=failures {
                while world.requests().len() < asked {
                    world.clock.sleep(Duration::from_millis(100)).await;
                }
                lock(&world.chat.state).unreachable = true;
                u1z.wait(600).await;
                assert_eq!(world.requests().len(), asked);
                lock(&world.chat.state).unreachable = false;
            }
            u1z.wait(120).await;
        });
        assert_eq!(world.posted(), [answer]);
    }
}
