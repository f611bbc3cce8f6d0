//! When a server's program runs, and that nothing of it is left.

use std::fs;

use serde_json::json;

use super::{call, everything, list, result_in_dm, results};
use crate::support::discord::MOM;
use crate::support::home::Home;
use crate::support::household::Household;
use crate::support::server::wait_for;

/// The server is `script`, with a child that ignores SIGTERM and writes its id to the file `child`.
fn household(script: &str, more: &str) -> Household {
    let mut house = Household::new();
    house.home.write("server.sh", format!("(trap '' TERM; exec sleep 600) >&- 2>&- &\necho $! >child\n{script}"));
    house.home.config(&format!("[mcp.all]\ncommand = ['sh', 'server.sh']\n{more}"));
    house.start();
    house
}

fn working() -> String {
    format!("exec node '{}'", everything())
}

fn child(home: &Home) -> u32 {
    wait_for("the server to start", || fs::read_to_string(home.path("child")).ok()?.trim().parse().ok())
}

fn wait_until_gone(child: u32) {
    let runs = || fs::read(format!("/proc/{child}/cmdline")).is_ok_and(|line| !line.is_empty());
    wait_for("the server's child to end", || (!runs()).then_some(()));
}

#[test]
fn it_starts_at_first_use_ends_when_idle_and_starts_again() {
    let house = household(&working(), "idle_seconds = 1");
    house.ask(MOM, "안녕");
    assert!(!house.home.path("child").exists());
    for _ in 0..2 {
        assert!(result_in_dm(&house, MOM, list()).contains("get-sum"));
        wait_until_gone(child(&house.home));
    }
}

#[test]
fn it_ends_with_u1z_even_if_that_is_killed() {
    for end in [Household::stop, Household::kill] {
        let mut house = household(&working(), "");
        result_in_dm(&house, MOM, list());
        end(&mut house);
        wait_until_gone(child(&house.home));
    }
}

#[test]
fn one_that_hangs_is_given_up_and_ended() {
    let house = household("exec sleep 600", "timeout_seconds = 2");
    assert!(result_in_dm(&house, MOM, list()).contains("all is not working now: no answer in 2 s"));
    wait_until_gone(child(&house.home));
}

#[test]
fn stopping_a_turn_ends_the_server_that_it_waits_for() {
    let house = household(&working(), "timeout_seconds = 600");
    house.home.model.script([call("trigger-long-running-operation", json!({"duration": 600}))]);
    let dm = house.discord.dm(MOM);
    house.discord.say(MOM, dm, "오래 걸리는 일");
    let child = child(&house.home);
    house.discord.command(MOM, dm, "stop", &[]).answer();
    wait_until_gone(child);
}

#[test]
fn one_that_cannot_start_says_why() {
    let home = Home::new();
    for (settings, said) in [
        ("command = ['no-such-program']", "cannot start no-such-program: No such file"),
        ("command = ['sh', '-c', 'echo the vault is locked >&2']", "the vault is locked"),
        ("command = ['sh']\nsecrets = ['NOTES_KEY']", "NOTES_KEY is not set; add it to .u1z/.env"),
    ] {
        home.config(&format!("[mcp.all]\n{settings}"));
        let [result] = results(&home, [list()]);
        assert!(result.contains(said), "{result}");
    }
}
