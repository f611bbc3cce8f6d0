//! The daily budget.

use std::sync::atomic::Ordering;

use chrono::TimeDelta;
use futures::future::{join, join_all};

use super::*;
use crate::base::{Member, MessageId, within};
use crate::chat::{Controls, Invoker, Post, Press, Pressed};
use crate::testing::{dad, dm, mum};

fn press(world: &World, member: Member, post: &Post) -> Pressed {
    let invoker = Invoker { place: dm(&member), member, at: MessageId(1), conversation: None };
    let action = post.buttons[0].action.split_once(':').unwrap().1.into();
    world.clock.run(world.controls.press(&invoker, &Press { action, ..Press::default() })).unwrap()
}

#[test]
fn cached_and_written_tokens_are_priced_once() {
    let price = Price { cache_write: Some(Usd::dollars(0.125)), ..Price::tokens(0.10, 0.01, 0.50) };
    let usage = Usage { input: 1_000_000, cached: 500_000, cache_writes: 400_000, output: 100_000, seconds: 0 };
    assert_eq!(price.of(usage), Usd::dollars(0.01 + 0.005 + 0.05 + 0.05));
}

#[test]
fn the_owner_is_warned_once_and_then_calls_stop_until_midnight() {
    let world = World::usual();
    assert_eq!(world.ask_until_refused(DADS), 4);
    assert_eq!(world.ask(DADS), Err(ModelError::OverBudget(Words::English.budget_spent("$5"))));
    let told: Vec<_> = world.ledger.told().into_iter().map(|post| post.text).collect();
    assert_eq!(told, [Words::English.budget_near(80, "$4.20", "$5"), Words::English.budget_reached("$5.60", "$5")]);
    world.clock.run(world.clock.sleep_until(seoul("2027-03-05T23:59")));
    assert_eq!(world.ask_until_refused(DADS), 0);
    world.clock.run(world.clock.sleep_until(seoul("2027-03-06T00:00")));
    assert_eq!(world.ask_until_refused(DADS), 4);
}

#[test]
fn only_the_owner_extends_it_once_per_button_and_only_that_day() {
    let world = World::usual();
    world.ask_until_refused(DADS);
    let told = world.ledger.told();
    assert_eq!(press(&world, dad(), &told[1]), Pressed::Private(Words::English.only_owner_extends()));
    assert_eq!(world.ask_until_refused(DADS), 0);
    for post in [&told[1], &told[1], &told[0]] {
        assert_eq!(press(&world, mum(), post), Pressed::Replace(Post::text("Today's budget is now $10.6.")));
    }
    assert_eq!(world.ask_until_refused(DADS), 4);
    world.clock.jump(TimeDelta::days(1));
    assert_eq!(press(&world, mum(), &told[1]), Pressed::Stale);
}

#[test]
fn background_work_stops_at_half_and_members_go_on() {
    let world = World::usual();
    assert_eq!(world.ask_until_refused(Purpose::Background), 2);
    assert_eq!(world.ask_until_refused(DADS), 2);
}

#[test]
fn an_unknown_price_still_stops_and_a_server_at_home_never_does() {
    assert_eq!(World::new(json!({"main": {"name": "gpt-9"}}), BOTH_KEYS).ask_until_refused(DADS), 2);
    assert_eq!(World::new(json!({"main": local()}), &[]).ask_until_refused(DADS), 100);
    let world = World::new(json!({"tiny": local()}), BOTH_KEYS);
    world.ask_until_refused(DADS);
    assert!(world.ask(DADS).unwrap().stand_in.unwrap().contains("qwen3 stood in for this answer. Today's budget"));
}

#[test]
fn calls_at_once_run_side_by_side_yet_spend_no_more_than_one_after_another() {
    let world = World::new(json!({"main": {"name": "gpt-5.2", "max_output": USAGE.output}}), BOTH_KEYS);
    let request = Request::default();
    let answers = world.clock.run(join_all((0..20).map(|_| world.models.ask(Role::Main, DADS, &request))));
    assert_eq!(answers.iter().flatten().count(), 4);
    assert_eq!(world.asked(), ["gpt-5.2@0"; 4].join(" "));
}

#[test]
fn a_stopped_call_is_counted_by_an_estimate_and_gives_back_the_rest_of_its_share() {
    let world = World::usual();
    let request = Request::default();
    for _ in 0..20 {
        let stopped = within(&*world.clock, Duration::from_millis(1), world.models.ask(Role::Main, DADS, &request));
        assert_eq!(world.clock.run(stopped), None);
    }
    assert_eq!(world.ledger.costs(), ["gpt-5.2 $0.0140"; 20]);
    assert_eq!(world.ask_until_refused(DADS), 4);
}

#[test]
fn a_call_that_times_out_is_counted_and_one_that_is_turned_down_is_not() {
    let world = World::usual();
    world.fail([LlmError::TimedOut, LlmError::Unavailable("503".into())]);
    world.ask(DADS).unwrap();
    assert_eq!(world.ledger.costs(), ["gpt-5.2 $0.0140", "gpt-5.2 $1.4000"]);
}

#[test]
fn a_call_whose_connection_breaks_is_counted_and_tried_again() {
    let world = World::usual();
    world.fail([LlmError::ConnectionLost("reset".into())]);
    world.ask(DADS).unwrap();
    assert_eq!(world.ledger.costs(), ["gpt-5.2 $0.0140", "gpt-5.2 $1.4000"]);
}

#[test]
fn the_last_answer_may_be_only_as_long_as_the_money_that_is_left() {
    for (purpose, limits) in
        [(DADS, &[100_000, 100_000, 100_000, 57_142][..]), (Purpose::Background, &[100_000, 78_571])]
    {
        let world = World::new(json!({"main": {"name": "gpt-5.2", "max_output": USAGE.output}}), BOTH_KEYS);
        world.ask_until_refused(purpose);
        assert_eq!(*lock(&world.providers.limits), limits);
    }
}

#[test]
fn a_clock_that_boots_in_the_past_opens_no_other_budget() {
    for days in [1, 5, 57 * 365] {
        let world = World::usual();
        world.ask(DADS).unwrap();
        world.clock.jump(TimeDelta::days(-days));
        assert_eq!(world.ask_until_refused(DADS), 3, "{days}");
        world.clock.jump(TimeDelta::days(days));
        assert_eq!(world.ask_until_refused(DADS), 0, "{days}");
    }
}

#[test]
fn a_clock_that_was_years_ahead_does_not_close_it_for_good() {
    let world = World::usual();
    world.clock.jump(TimeDelta::days(3650));
    world.ask_until_refused(DADS);
    world.clock.jump(TimeDelta::days(-3650));
    assert_eq!(world.ask_until_refused(DADS), 4);
}

#[test]
fn nothing_more_is_spent_while_the_ledger_cannot_be_written() {
    let world = World::usual();
    let request = Request::default();
    let fill = async { world.ledger.full.store(true, Ordering::Relaxed) };
    world.clock.run(join(world.models.ask(Role::Main, DADS, &request), fill)).0.unwrap();
    assert_eq!(world.ask(DADS), Err(ModelError::Failed(Words::English.ledger_failed("the disk is full"))));
    world.ledger.full.store(false, Ordering::Relaxed);
    assert_eq!(world.ask_until_refused(DADS), 3);
}
