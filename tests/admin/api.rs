//! `/health`, `/api/`, and the address.

use std::net::{TcpListener, TcpStream};

use serde_json::{Value, json};

use super::{BEARER, Reply, Site, TOKEN, household};
use crate::support::discord::{DAD, GENERAL, KITCHEN, MOM, STRANGER};
use crate::support::household::Household;
use crate::support::model::{Fault, Say};
use crate::support::server::wait_for;

const API: [&str; 5] = ["GET /api/status", "GET /api/usage", "POST /api/notify", "PUT /api/status", "GET /api/other"];

fn notify(site: &Site, body: &Value) -> Reply {
    site.send("POST /api/notify", &[BEARER], &body.to_string())
}

#[test]
fn health_follows_discord_and_a_notice_waits_for_it() {
    let mut house = household();
    house.discord.set_offline(true);
    house.launch();
    let site = Site::of(&house);
    // A caller that says nothing holds nobody up.
    let _silent = TcpStream::connect(&site.0).unwrap();
    assert_eq!(site.get("/health", &[]).status, 503);
    assert_eq!(site.get("/api/status", &[BEARER]).json()["connected"], false);
    assert_eq!(notify(&site, &json!({"channel": GENERAL, "text": "세탁 끝"})).status, 202);
    house.kill();

    house.discord.set_offline(false);
    let site = Site::start(&mut house);
    assert_eq!(house.discord.next_post(GENERAL).text, "세탁 끝");
    assert_eq!(site.get("/health", &[]).status, 200);
    house.discord.set_offline(true);
    wait_for("health to fail", || (site.get("/health", &[]).status == 503).then_some(()));
}

#[test]
fn the_api_needs_the_token_and_is_closed_without_one() {
    let (mut house, mut tokenless) = (household(), Household::new());
    let (site, closed) = (Site::start(&mut house), Site::start(&mut tokenless));
    let (longer, basic) = (format!("{BEARER}0"), format!("Authorization: Basic {TOKEN}"));
    for request in API {
        for header in ["Accept: */*", "Authorization: Bearer ", &BEARER[..BEARER.len() - 1], &longer, &basic] {
            assert_eq!([&site, &closed].map(|site| site.send(request, &[header], "").status), [401; 2], "{header}");
        }
        assert!(closed.send(request, &[BEARER], "").body.contains("U1Z_ADMIN_TOKEN is not set"));
    }
    assert_eq!(API.map(|request| site.send(request, &[BEARER], "").status), [200, 200, 400, 405, 404]);
    assert_eq!(closed.get("/health", &[]).status, 200);
    assert!(closed.get("/", &[]).body.contains("u1z init"));
}

#[test]
fn a_notice_pings_nobody_and_a_bad_one_is_refused_with_its_reason() {
    let mut house = household();
    let site = Site::start(&mut house);
    for (body, status, said) in [
        (json!({"text": "a"}), 400, "missing field `channel`"),
        (json!({"channel": GENERAL, "text": "a", "pings": [MOM]}), 400, "unknown field `pings`"),
        (json!({"channel": "거실", "text": "a"}), 400, "id of a Discord channel"),
        (json!({"channel": "terminal-0", "text": "a"}), 400, "id of a Discord channel"),
        (json!({"channel": 0, "text": "a"}), 400, "id of a Discord channel"),
        (json!({"channel": 4e17, "text": "a"}), 400, "id of a Discord channel"),
        (json!({"channel": format!("@{STRANGER}"), "text": "a"}), 400, "id of a member"),
        (json!({"channel": GENERAL, "text": " \n"}), 400, "1 to 8000"),
        (json!({"channel": GENERAL, "text": "가".repeat(8001)}), 400, "1 to 8000"),
        (json!({"channel": GENERAL, "text": "a".repeat(128 << 10)}), 413, "limit"),
    ] {
        let reply = notify(&site, &body);
        assert!(reply.status == status && reply.body.contains(said), "{} {}", reply.status, reply.body);
    }
    let text = format!("@everyone <@{MOM}> 문이 열렸어요");
    for (channel, arrives_in) in [(GENERAL.to_string(), GENERAL), (format!("@{DAD}"), house.discord.dm(DAD))] {
        assert_eq!(notify(&site, &json!({"channel": channel, "text": text})).status, 202);
        let post = house.discord.next_post(arrives_in);
        assert_eq!((&post.text, post.pings), (&text, vec![]));
    }
    house.discord.delete_channel(KITCHEN);
    notify(&site, &json!({"channel": KITCHEN, "text": "물이 새요"}));
    house.discord.wait_post(house.discord.dm(MOM), "물이 새요");
}

#[test]
fn usage_is_reported_by_day_and_model() {
    let mut house = household();
    let site = Site::start(&mut house);
    house.home.model.script([Say::text("네").usage(4000, 3000, 100)]);
    house.ask(MOM, "안녕");
    let usage = site.get("/api/usage?days=7", &[BEARER]).json();
    let expected = json!({
        "usd": 0.003675, "calls": 1, "unpriced_calls": 0,
        "input_tokens": 4000, "cached_tokens": 3000, "output_tokens": 100, "cached_percent": 75,
    });
    assert_eq!((&usage["total"], &usage["days"][0]["model"]), (&expected, &json!("gpt-5.2")));
    for query in ["days=0", "days=367", "days=x", "day=1"] {
        assert_eq!(site.get(&format!("/api/usage?{query}"), &[BEARER]).status, 400);
    }
}

#[test]
fn errors_say_what_failed_but_quote_nothing_from_a_dm() {
    let mut house = household();
    let site = Site::start(&mut house);
    let quoting = json!({"error": {"message": "Invalid prompt: 깜짝 선물"}}).to_string();
    house.home.model.script([Say::fault(Fault::Exactly(400, quoting)), Say::fault(Fault::BadKey)]);
    house.ask(MOM, "깜짝 선물");
    house.wait_log("깜짝 선물");
    house.wait_log("the key was refused");
    let status = site.get("/api/status", &[BEARER]).body;
    assert!(status.contains(r#""gpt-5.2, try 1""#) && status.contains("the key was refused"), "{status}");
    assert!(!status.contains("선물"), "{status}");
}

#[test]
fn a_bad_or_busy_address_is_explained_and_the_assistant_goes_on() {
    let mut house = household();
    house.home.set("U1Z_HTTP_ADDR", "8321");
    house.start();
    house.wait_log("the admin server is off: U1Z_HTTP_ADDR cannot be `8321`; write an address and a port");
    assert_eq!(house.ask(MOM, "안녕").text, "답: 안녕");

    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    house.home.set("U1Z_HTTP_ADDR", taken.local_addr().unwrap().to_string());
    house.restart();
    house.wait_log("free it, or set another U1Z_HTTP_ADDR");
    assert_eq!(house.ask(DAD, "안녕").text, "답: 안녕");
    drop(taken);
    assert_eq!(Site::of(&house).get("/health", &[]).status, 200);
}
