//! Getting connected, and knowing when not to try.

use super::settle;
use crate::support::discord::*;
use crate::support::household::Household;

#[test]
fn a_bad_token_stops_it_with_the_fix() {
    for token in ["wrong", "토큰을\n여기에"] {
        let mut house = Household::new();
        house.home.set("DISCORD_TOKEN", token);
        assert!(house.home.run(&["server"]).failure().contains("Reset Token"));
        assert_eq!(house.discord.identifies(), 0);
    }
}

#[test]
fn a_final_close_code_stops_it_with_the_fix_and_no_second_try() {
    for (code, fix) in [(4004, "DISCORD_TOKEN"), (4013, "Message Content Intent"), (4014, "Message Content Intent")] {
        let house = Household::new();
        house.discord.set_handshake(Handshake::Close(code));
        assert!(house.home.run(&["server"]).failure().contains(fix));
        assert_eq!(house.discord.identifies(), 1);
    }
}

#[test]
fn it_starts_with_the_network_down_and_waits() {
    let mut house = Household::new();
    house.discord.set_offline(true);
    house.launch();
    house.discord.wait_request("GET /gateway", 2);
    house.discord.set_offline(false);
    house.discord.wait_handshakes(1);
    settle(&house);
    assert_eq!(house.log().matches("not connected to Discord").count(), 1);
}

#[test]
fn a_handshake_that_never_ends_is_tried_afresh() {
    let mut house = Household::new();
    house.home.config("[discord]\ntimeout_seconds = 2");
    house.discord.set_handshake(Handshake::NeverReady);
    house.launch();
    house.discord.wait_handshakes(1);
    house.discord.say(MOM, house.discord.dm(MOM), "그동안");
    house.discord.set_handshake(Handshake::Accept);
    house.discord.wait_post(house.discord.dm(MOM), "그동안");
    house.wait_log("the handshake timed out");
}

#[test]
fn a_resume_that_never_ends_is_given_up_for_a_new_session() {
    let mut house = Household::new();
    house.home.config("[discord]\ntimeout_seconds = 2");
    house.discord.set_heartbeat(1000);
    house.start();
    settle(&house);
    let handshakes = house.discord.identifies();
    house.discord.set_handshake(Handshake::NeverReady);
    house.discord.drop_connection();
    house.discord.wait_handshakes(handshakes + 1);
    house.discord.set_handshake(Handshake::Accept);
    settle(&house);
    assert!(house.discord.identifies() > handshakes);
}

#[test]
fn a_broken_connection_is_resumed_without_an_identify() {
    let house = Household::running();
    // Or catching up might find the next message before the gateway brings it.
    settle(&house);
    house.discord.drop_connection();
    assert_eq!(house.ask(MOM, "하나").text, "답: 하나");
    house.discord.close_connection(4000);
    assert_eq!(house.ask(MOM, "둘").text, "답: 둘");
    assert_eq!((house.discord.identifies(), house.discord.resumes()), (1, 2));
}

#[test]
fn an_invalid_session_is_resumed_if_discord_says_that_it_can_be() {
    let house = Household::running();
    for (may_resume, handshakes) in [(true, (1, 1)), (false, (2, 1))] {
        settle(&house);
        house.discord.invalidate_session(may_resume);
        assert_eq!(house.ask(MOM, "하나").text, "답: 하나");
        assert_eq!((house.discord.identifies(), house.discord.resumes()), handshakes);
    }
}

#[test]
fn a_crash_loop_is_slowed_down_but_a_restart_is_not() {
    let mut house = Household::new();
    house.home.config("[discord]\nquick_connections = 3");
    for _ in 0..3 {
        house.start();
        house.kill();
    }
    house.launch();
    house.wait_log("to spare the token");
    house.stop();
    assert_eq!(house.discord.identifies(), 3);
    house.discord.pass_time(std::time::Duration::from_secs(150));
    house.start();
}
