//! A Pi that boots with the wrong time and then jumps. libfaketime shifts the wall clock for the server alone.

use std::fs;

use chrono::{TimeDelta, Utc};
use serde_json::json;

use crate::support::discord::MOM;
use crate::support::household::Household;
use crate::support::model::Say;

/// Sets how far the server's clock is from the truth, as in `-3d`.
pub fn shift_clock(house: &Household, offset: &str) {
    let next = house.home.outside("next-offset");
    fs::write(&next, offset).and_then(|()| fs::rename(next, house.home.outside("offset"))).unwrap();
}

/// It is not started yet, and its clock is right.
pub fn with_shiftable_clock() -> Household {
    let mut house = Household::new();
    let offset = house.home.outside("offset");
    house.home.set("LD_PRELOAD", "/usr/$LIB/faketime/libfaketimeMT.so.1").set("FAKETIME_TIMESTAMP_FILE", offset);
    house.home.set("FAKETIME_NO_CACHE", "1").set("FAKETIME_DONT_FAKE_MONOTONIC", "1").set("NO_FAKE_STAT", "1");
    shift_clock(&house, "+0");
    house
}

#[test]
fn nothing_is_lost_or_done_twice_when_the_clock_jumps() {
    let mut house = with_shiftable_clock();
    house.home.config("time_zone = 'UTC'");
    house.start();
    let (dm, at) = (house.discord.dm(MOM), (Utc::now() + TimeDelta::hours(2)).format("%Y-%m-%dT%H:%M").to_string());
    house.home.model.script([Say::call("schedule", json!({"action": "add", "text": "약", "at": at})), Say::text("네")]);
    house.ask(MOM, "두 시간 뒤에 알려 줘");
    house.stop();

    house.discord.say(MOM, dm, "꺼진 동안");
    shift_clock(&house, "-3d");
    house.start();
    assert_eq!(house.discord.next_post(dm).text, "답: 꺼진 동안");
    shift_clock(&house, "+3h");
    assert!(house.discord.next_post(dm).text.contains('약'), "is libfaketime installed?");
    for offset in ["+0", "+3h"] {
        shift_clock(&house, offset);
        house.restart();
        assert_eq!(house.ask(MOM, offset).text, format!("답: {offset}"));
    }
    assert_eq!(house.discord.posts(dm).len(), 5);
}
