//! Promises in which the call to a port is itself the point: when expiry wakes, and how often the chat is asked.

use std::sync::Arc;
use std::time::Duration;

use chrono::TimeDelta;
use futures::FutureExt;
use mockall::predicate::{always, eq};

use super::world::World;
use crate::base::{Clock, Lifecycle, MessageId, MockClock, Wakeup};
use crate::chat::MockChatPort;
use crate::conversation::{ChannelContext, ChannelHistory, Expiry};
use crate::members::ListeningChannels;
use crate::testing::{dm, family, family_channel, mum};

const IDLE: TimeDelta = TimeDelta::hours(1);

#[test]
fn expiry_sleeps_until_the_silence_is_long_enough_rather_than_polling() {
    let world = World::scripted([]);
    world.ask("안녕");
    let last_message_at = world.store.rows().conversations[0].conversation.last_message_at;
    let wakeup = Wakeup::default();

    let (mut clock, mut order) = (MockClock::new(), mockall::Sequence::new());
    let due = last_message_at + IDLE;
    clock.expect_now().once().in_sequence(&mut order).return_const(last_message_at + TimeDelta::minutes(10));
    clock.expect_sleep_until().with(eq(due)).once().in_sequence(&mut order).return_const(());
    clock.expect_now().once().in_sequence(&mut order).return_const(due);
    let listeners = Arc::new(Vec::<Arc<dyn Lifecycle>>::new());
    let expiry = Expiry { store: world.store.clone(), listeners, clock: Arc::new(clock), idle: IDLE, wakeup };

    expiry.sweep_and_sleep().now_or_never().unwrap().unwrap();
    assert!(!world.store.rows().conversations[0].ended);
    assert_eq!(expiry.sweep().now_or_never(), Some(Ok(due + IDLE)));
    assert!(world.store.rows().conversations[0].ended);
}

#[test]
fn history_is_loaded_once_where_every_message_is_heard_and_from_the_last_mention_elsewhere() {
    let world = World::scripted([]);
    let (direct, shared) = (world.message(mum(), dm(&mum()), "안녕"), world.message(mum(), family_channel(), "안녕"));
    let last = Some(MessageId(0));
    let mut chat = MockChatPort::new();
    let (in_dm, in_channel) = (eq(direct.place.channel), eq(shared.place.channel));
    chat.expect_history().with(in_dm, eq(None), eq(direct.id), eq(20)).once().returning(|_, _, _, _| Ok(Vec::new()));
    chat.expect_history().with(in_channel, eq(last), always(), always()).once().returning(|_, _, _, _| Ok(Vec::new()));
    let channel_history = ChannelHistory {
        store: world.store.clone(),
        chat: Arc::new(chat),
        members: family(),
        listening: ListeningChannels::default(),
        clock: world.clock.clone(),
        history_limit: 20,
    };
    for (message, last) in [(&direct, None), (&direct, last), (&shared, last)] {
        let entries = world.clock.run(channel_history.before(message, &ChannelContext::default(), last, None, &[]));
        assert_eq!(entries, Ok(Vec::new()));
    }
    assert_eq!(world.clock.uptime(), Duration::ZERO);
}
