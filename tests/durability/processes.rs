//! Stopping the server, and running others beside it.

use std::time::Duration;

use crate::support::discord::{Fault, GENERAL, MOM};
use crate::support::household::Household;
use crate::support::model::{Kind, Say};
use crate::support::server::wait_for;

#[test]
fn sigterm_does_not_wait_for_a_turn_and_is_no_crash() {
    let mut house = Household::running();
    let dm = house.discord.dm(MOM);
    house.home.model.script((0..4).map(|_| Say::hang()));
    house.discord.say(MOM, dm, "우유");
    for stop in 1..=4 {
        house.home.model.wait_for(Kind::Conversation, stop);
        house.restart();
    }
    assert_eq!(house.discord.next_post(dm).text, "답: 우유");
}

#[test]
fn sigterm_does_not_wait_for_discord() {
    let mut house = Household::new();
    house.home.config("[discord]\ntimeout_seconds = 3600");
    house.discord.fail_request("GET /gateway", Fault::Silence);
    house.launch();
    house.discord.wait_request("GET /gateway", 1);
    house.stop();
}

#[test]
fn a_second_server_on_one_home_is_refused() {
    let house = Household::running();
    assert!(house.home.run(&["server"]).failure().contains("already running"));
    assert_eq!(house.ask(MOM, "안녕").text, "답: 안녕");
    assert_eq!(house.discord.identifies(), 1);
}

#[test]
fn chat_works_beside_the_server_and_a_conversation_is_memorised_once() {
    let mut house = Household::new();
    house.home.config("[conversation]\nidle_seconds = 1");
    house.start();
    assert_eq!(house.home.chat("터미널"), "답: 터미널");
    house.home.model.wait_for(Kind::Light, 1);
    assert_eq!(house.ask(MOM, "디스코드").text, "답: 디스코드");
    assert!(house.home.model.wait_for(Kind::Light, 2).text().contains("디스코드"));
    assert_eq!(house.discord.texts(house.discord.dm(MOM)), ["답: 디스코드"]);
}

#[test]
fn an_ignored_message_and_idleness_write_nothing() {
    let house = Household::running();
    let discord = &house.discord;
    let post = house.ask_in(MOM, GENERAL, "안녕");
    let database = house.home.database();
    let number = |query| database.query_row(query, [], |row| row.get::<_, i64>(0)).unwrap();
    wait_for("the delivery", || (number("SELECT count(*) FROM outbox") == 0).then_some(()));
    let before = number("PRAGMA data_version");
    discord.say(MOM, post.channel, "혼잣말");
    std::thread::sleep(Duration::from_secs(2));
    assert_eq!(number("PRAGMA data_version"), before);
}
