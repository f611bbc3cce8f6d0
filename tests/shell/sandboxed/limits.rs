//! Hogs, each bounded so that a failed guard harms nothing.

use serde_json::json;

use super::{assert_says, bash, in_namespaces, is_running, unique_seconds};
use crate::support::discord::{DAD, MOM};
use crate::support::home::Home;
use crate::support::household::Household;
use crate::support::model::Say;

/// A process that holds this much memory for a while.
fn holding(megabytes: u32, seconds: u32) -> String {
    format!("perl -e 'vec($a, {megabytes} << 20, 8) = 1; sleep {seconds}'")
}

#[test]
fn a_fork_bomb_is_ended() {
    let (home, seconds) = (Home::new(), unique_seconds());
    home.config("[shell]\nprocesses = 40");
    let bomb = format!("f() {{ if [ $1 -gt 0 ]; then f $(($1 - 1)) & f $(($1 - 1)); else sleep {seconds}; fi; }}; f 7");
    assert_says(&bash(&home, &bomb), &["over 40 processes"]);
    assert!(!is_running(&seconds));
    assert_eq!(bash(&home, "for i in $(seq 20); do sleep 0.2 & done; wait"), "[exit code 0]");
}

#[test]
fn endless_output_is_ended() {
    let result = bash(&Home::new(), "yes 끝없이 | head -c 400M");
    assert!(result.len() < 17_000 && result.ends_with("it printed over 200 MB.]"), "{result}");
}

#[test]
fn processes_and_scratch_files_share_one_budget_of_memory() {
    let home = Home::new();
    home.config("[shell]\nmemory_mb = 100");
    assert_eq!(bash(&home, &holding(60, 1)), "[exit code 0]");
    assert_says(&bash(&home, &format!("{0} & {0}", holding(60, 60))), &["100 MB of memory"]);
    assert_says(&bash(&home, &format!("head -c 60M /dev/zero > /tmp/a; {}", holding(60, 60))), &["100 MB of memory"]);
}

#[test]
fn of_two_conversations_that_together_eat_memory_the_larger_is_stopped() {
    let mut house = Household::new();
    house.home.config("[shell]\nmemory_mb = 100");
    house.home.model.respond(|asked| {
        let wait = "cd $U1Z_HOME/doc; until [ -e done ]; do sleep 0.1; done";
        let hog = holding(if asked.last_user_text().contains("크게") { 80 } else { 40 }, 100);
        Some(match asked.follows_call() {
            true => Say::text(asked.last_result()),
            false => Say::call("bash", json!({"command": format!("{hog} & {wait}")})),
        })
    });
    house.start();
    house.discord.say(DAD, house.discord.dm(DAD), "작게");
    assert_says(&house.ask(MOM, "크게").text, &["100 MB of memory"]);
    house.home.write("doc/done", "");
    assert_says(&house.discord.next_post(house.discord.dm(DAD)).text, &["exit code 0"]);
}

#[test]
fn a_disk_is_not_filled_and_can_be_tidied() {
    // The home is a 256 MB disk in a mount namespace of its own.
    let home = Home::new();
    let mount = "mkdir -p $U1Z_HOME && mount -t tmpfs -o size=256m disk $U1Z_HOME && mkdir $U1Z_HOME/.u1z && \
        printf '[shell]\\nkeep_free_mb = 200' > $U1Z_HOME/.u1z/config.toml";
    let commands = [
        "for i in $(seq 250); do head -c 1M /dev/zero > part$i; sleep 0.01; done",
        "fallocate -l 100M big",
        "df -m --output=avail . | tail -1",
        "rm part* && rm -r --for-good .trash/* && echo 됐다 > a && cat a",
    ];
    home.model.script(commands.map(|command| Say::call("bash", json!({"command": command}))));
    in_namespaces(&home, "--mount", &format!("{mount} && $U1Z chat 부탁해"));
    let [filling, at_once, left, tidied] = home.model.last().results().try_into().unwrap();
    assert_says(&filling, &["filling the disk"]);
    assert_says(&at_once, &["not supported"]);
    assert!(left.split_whitespace().next().unwrap().parse::<u32>().unwrap() > 100, "{left}");
    assert_says(&tidied, &["됐다\n[exit code 0]"]);
}
