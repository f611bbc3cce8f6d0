//! People in a hurry, and power cuts.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;

use super::world::{WORDS, World, say, step};
use crate::base::{Clock, ConversationId, Ending, Lifecycle, Place, lock};
use crate::testing::{FakeClock, dad, dm};

fn busy_world() -> World {
    World::scripted([step("", [("a", "write", "우유"), ("b", "write", "빵")])])
}

#[test]
fn messages_sent_during_a_turn_join_it_in_order() {
    let world = busy_world();
    world.run(async |u1z| {
        for text in ["우유 사 줘", "아", "우유 말고", "두유", "두 개"] {
            u1z.say(text).await;
            u1z.wait(2).await;
        }
        u1z.wait(60).await;
    });
    assert_eq!(world.posted(), ["끝"]);
    assert_eq!(world.last_request()[6..], ["아", "우유 말고", "두유", "두 개"]);
}

#[test]
fn stop_ends_the_turn_at_once_and_the_next_message_works() {
    let world = busy_world();
    world.run(async |u1z| {
        assert_eq!(u1z.command("stop").await, WORDS.nothing_to_stop());
        u1z.say("우유 사 줘").await;
        u1z.wait(5).await;
        u1z.say("빵도").await;
        assert_eq!(u1z.command("stop").await, WORDS.turn_stopped());
        assert_eq!(world.clock.uptime().as_secs(), 5);
        u1z.wait(60).await;
    });
    assert_eq!((world.posted().len(), lock(&world.tools.runs).len()), (0, 1));
    world.ask("안녕");
    let request = world.last_request();
    assert!(request[3].contains("outcome is unknown") && request[4].contains("was not run"), "{request:?}");
    assert_eq!(world.posted(), ["끝"]);
}

#[test]
fn stop_does_not_sit_out_a_turn_that_was_waiting_for_new() {
    struct SlowMemory(Arc<FakeClock>);
    #[async_trait]
    impl Lifecycle for SlowMemory {
        async fn conversation_ended(&self, _: ConversationId, _: &Place, _: Ending) {
            self.0.sleep(Duration::from_secs(5)).await;
        }
    }
    let world = World::scripted([say("네"), step("", [("a", "write", "우유")])]);
    world.ask("안녕");
    world.run_with(vec![Arc::new(SlowMemory(world.clock.clone()))], std::future::pending(), async |u1z| {
        let stop = async {
            u1z.wait(1).await;
            u1z.say("우유 사 줘").await;
            u1z.wait(1).await;
            u1z.command("stop").await
        };
        assert_eq!(futures::join!(u1z.command("new"), stop).1, WORDS.turn_stopped());
    });
    assert!(lock(&world.tools.runs).is_empty());
}

#[test]
fn a_slow_turn_delays_no_other_channel() {
    let world = busy_world();
    world.run(async |u1z| {
        u1z.say("우유 사 줘").await;
        u1z.wait(2).await;
        u1z.send(world.message(dad(), dm(&dad()), "안녕")).await;
        u1z.wait(2).await;
    });
    assert_eq!(lock(&world.chat.state).posts.iter().map(|(to, _)| *to).collect::<Vec<_>>(), [dm(&dad()).address]);
}

#[test]
fn new_lets_a_quick_turn_finish_and_stops_a_slow_one() {
    let world = World::scripted([say("네"), step("", [("a", "write", ""), ("b", "write", "")])]);
    world.run(async |u1z| {
        u1z.say("안녕").await;
        assert_eq!(u1z.command("new").await, WORDS.starting_afresh());
        u1z.say("오래 걸리는 일").await;
        assert_eq!(u1z.command("new").await, format!("{} {}", WORDS.turn_stopped(), WORDS.starting_afresh()));
    });
    assert_eq!(world.posted(), ["네"]);
    assert!(world.store.rows().conversations.iter().map(|row| row.ended).eq([true, true]));
}

#[test]
fn a_call_cut_off_by_a_crash_is_not_run_again() {
    let world = busy_world();
    world.run(async |u1z| {
        u1z.say("우유 사 줘").await;
        u1z.wait(5).await;
    });
    world.run(async |u1z| u1z.wait(60).await);
    assert!(lock(&world.tools.runs).iter().map(|(id, _)| id).eq(["a", "b"]));
    assert!(world.last_request()[3].contains("outcome is unknown"));
    assert_eq!(world.posted(), ["끝"]);
}

#[test]
fn three_crashes_set_a_message_aside_but_three_clean_stops_do_not() {
    for (clean, answer) in [(false, WORDS.message_set_aside()), (true, "끝".into())] {
        let world = World::scripted([]);
        for run in 0..3 {
            world.run(async |u1z| {
                if run == 0 {
                    u1z.say("안녕").await;
                }
                world.clock.sleep(Duration::from_millis(500)).await;
                if clean {
                    u1z.workers.pause().await.unwrap();
                }
            });
        }
        world.run(async |u1z| u1z.wait(60).await);
        world.ask("다시");
        assert_eq!(world.posted(), [answer, "끝".into()]);
    }
}
