//! Wi-Fi that drops in the middle of a turn.

use crate::support::discord::MOM;
use crate::support::household::Household;
use crate::support::model::{Fault, Kind, Latch, Say};

#[test]
fn a_turn_that_loses_the_network_is_answered_when_it_is_back() {
    let mut house = Household::new();
    house.home.unset("OPENAI_API_KEY").config("[models]\nretry_wait_ms = 0");
    house.start();
    let (dm, dropped) = (house.discord.dm(MOM), Latch::default());
    // Three tries at Flash, and three at Flash-Lite.
    house.home.model.script([(); 6].map(|()| Say::fault(Fault::Overloaded).when(&dropped)));
    house.discord.say(MOM, dm, "우유");
    house.home.model.wait_for(Kind::Conversation, 1);
    house.discord.set_offline(true);
    dropped.open();
    house.wait_log("waits for the network");
    house.discord.set_offline(false);
    assert_eq!(house.discord.next_post(dm).text, "답: 우유");
}
