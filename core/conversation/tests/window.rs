//! Long conversations in a small window.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::world::{WORDS, World, say, step, text_of};
use crate::base::lock;
use crate::models::{Answer, ModelError, Role};
use crate::transcript::{Cut, Entry};

fn bytes(entries: &[Entry]) -> usize {
    entries.iter().map(|entry| text_of(entry).len()).sum()
}

/// A model that takes `steps` steps of `calls` calls each, and refuses more than `limit` bytes.
fn worker(steps: usize, calls: usize, tool: &'static str, result_bytes: usize, limit: usize) -> World {
    let taken = AtomicUsize::new(0);
    World::new(move |role, entries| {
        if role == Role::Light {
            assert!(tool != "page" || !text_of(&entries[0]).contains("xxx"), "a summary was given outside content");
            return say("요약");
        }
        if bytes(entries) > limit {
            return Err(ModelError::TooLong);
        }
        let n = taken.fetch_add(1, Ordering::Relaxed);
        let (ids, size): (Vec<_>, _) =
            ((0..calls).map(|call| format!("{n}-{call}")).collect(), result_bytes.to_string());
        if n < steps { step("", ids.iter().map(|id| (&**id, tool, &*size))) } else { say("끝") }
    })
}

fn stored(world: &World) -> Vec<Entry> {
    world.store.rows().conversations[0].conversation.input.entries.clone()
}

fn summaries(world: &World) -> usize {
    stored(world).iter().filter(|entry| matches!(entry, Entry::Cut(Cut::Summarise { .. }))).count()
}

#[test]
fn old_output_is_shortened_before_the_window_fills() {
    let world = worker(10, 1, "read", 9000, 60_000);
    *lock(&world.model.window) = 20_000;
    world.ask("읽어 줘");
    assert_eq!((world.posted(), world.requests().len(), summaries(&world)), (vec!["끝".into()], 11, 0));
    assert!(world.last_request().last().unwrap().len() > 9000, "the newest result stays whole");
    assert!(bytes(&stored(&world)) > 90_000, "the stored transcript stays whole");
}

#[test]
fn a_long_turn_is_summarised_as_often_as_it_needs_and_keeps_its_request() {
    for window in [2_000, 100_000] {
        let world = worker(50, 1, "page", 800, 6_000);
        *lock(&world.model.window) = window;
        world.ask("장 봐 줘");
        assert_eq!(world.posted(), ["끝"]);
        assert!((3..15).contains(&summaries(&world)), "{} summaries", summaries(&world));
        assert_eq!(world.last_request()[..2], ["A summary of this conversation so far:\n요약", "장 봐 줘"]);
    }
}

#[test]
fn six_results_that_together_overflow_do_not_end_the_conversation() {
    let world = worker(1, 6, "read", 15_000, 40_000);
    world.ask("읽어 줘");
    assert_eq!(world.posted(), ["끝"]);
}

#[test]
fn a_message_larger_than_the_window_does_not_break_later_ones() {
    let world = worker(0, 0, "read", 0, 20_000);
    world.ask(&"가".repeat(30_000));
    world.ask("안녕");
    assert_eq!(world.posted().last().unwrap(), "끝");
}

#[test]
fn tries_are_bounded_when_nothing_fits() {
    let world = World::new(|_, _| Err(ModelError::TooLong));
    world.ask("안녕");
    assert_eq!((world.posted(), world.requests().len()), (vec![WORDS.too_long_for_model()], 4));
}

#[test]
fn the_providers_own_count_decides_when_to_cut() {
    let world = World::new(|role, _| {
        say(&"답".repeat(300)).map(|answer| Answer { tokens: if role == Role::Main { 95_000 } else { 1 }, ..answer })
    });
    world.ask("하나");
    assert_eq!(summaries(&world), 0);
    world.ask("둘");
    assert_eq!(summaries(&world), 1);
    assert_eq!(world.last_request().last().unwrap(), "둘");
}

#[test]
fn old_pages_fade_in_batches_so_that_most_requests_extend_the_last() {
    let world = worker(40, 1, "page", 4000, usize::MAX);
    world.ask("담아 줘");
    let requests = world.requests();
    assert!(requests.iter().all(|request| bytes(request) < 45_000));
    assert!(requests.windows(2).filter(|pair| pair[1].starts_with(&pair[0])).count() >= 25);
}
