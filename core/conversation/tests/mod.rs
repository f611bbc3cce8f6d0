//! Conversations from the router to the chat, with every port faked and no real waiting.

mod context;
mod fakes;
mod household;
mod interruptions;
mod ports;
mod setbacks;
mod simulation;
mod store;
mod store_contract;
mod turns;
mod window;
mod world;

use crate as domain;

#[test]
fn the_fake_store_keeps_the_contract() {
    let fresh = || store::FakeStore::new(world::World::scripted([]).luck);
    futures::executor::block_on(store_contract::check(fresh));
}
