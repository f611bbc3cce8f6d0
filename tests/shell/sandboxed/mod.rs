//! `bash` in real bubblewrap.

mod files;
mod firewall;
mod limits;
mod network;
mod trash;

use serde_json::json;

use super::{assert_says, bash, results, working};
use crate::support::discord::MOM;
use crate::support::home::Home;
use crate::support::household::Household;
use crate::support::model::Say;
use crate::support::server::wait_for;

/// Whether any process on this machine has `marker` in its command line.
fn is_running(marker: &str) -> bool {
    let mut lines =
        std::fs::read_dir("/proc").unwrap().flatten().flat_map(|entry| std::fs::read(entry.path().join("cmdline")));
    lines.any(|line| String::from_utf8_lossy(&line).contains(marker))
}

/// Runs a script as the root of new namespaces, with `$U1Z` for the binary, and gives what it printed.
fn in_namespaces(home: &Home, kinds: &str, script: &str) -> String {
    let u1z = home.command(&[]);
    let mut unshare = std::process::Command::new("unshare");
    unshare.env_clear().envs(u1z.get_envs().filter_map(|(name, value)| Some((name, value?))));
    unshare.env("U1Z", u1z.get_program()).env("PATH", "/usr/sbin:/usr/bin").current_dir(home.outside(""));
    let output = unshare.arg("--map-root-user").args(kinds.split(' ')).args(["sh", "-ec", script]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// A time to sleep that no other test uses.
fn unique_seconds() -> String {
    format!("600.{}", fastrand::u64(1 << 40..))
}

#[test]
fn a_command_gives_its_output_errors_and_exit_code() {
    let home = Home::new();
    let result = bash(&home, "echo 우유 > a.txt; cat a.txt; printf 이런 >&2; exit 3");
    assert!(result.starts_with("우유\n[stderr]\n이런\n[exit code 3]"), "{result}");
    assert_eq!(home.read(working("a.txt")), "우유\n");
}

#[test]
fn it_sees_its_folders_at_their_own_paths_and_the_households_time() {
    let home = Home::new();
    home.write("private/7/diary.md", "비밀");
    let result = bash(&home, "pwd; date +%Z; cd $U1Z_HOME; echo * .u1z/* private/*; cat");
    let expected =
        format!("{}\nKST\ndoc private .u1z/skills private/0\n[exit code 0]", home.path("private/0").display());
    assert_eq!(result, expected);
}

#[test]
fn a_command_has_a_lower_priority_than_its_supervisor() {
    let result = bash(&Home::new(), "echo $(nice) $(cut -d ' ' -f 19 /proc/1/stat)");
    let own = rustix::process::getpriority_process(None).unwrap();
    assert_eq!(result, format!("{} {own}\n[exit code 0]", (own + 15).min(19)));
}

#[test]
fn a_key_in_the_users_environment_is_not_in_the_shell() {
    let mut home = Home::new();
    home.set("MY_BANK", "exported-in-profile");
    let result =
        bash(&home, "env; cat /proc/*/environ /proc/*/cmdline | tr '\\0' ' '; echo; echo open: $(ls /proc/self/fd)");
    assert!(!result.contains("MY_BANK") && !result.contains("API_KEY"), "{result}");
    assert_says(&result, &["U1Z_HOME=", "open: 0 1 2 3\n"]);
}

#[test]
fn nothing_outlives_a_command_but_its_files() {
    let (home, seconds) = (Home::new(), unique_seconds());
    let commands = [&format!("echo a > /tmp/left; setsid sleep {seconds} & echo 시작"), "cat /tmp/left"];
    let [first, second] = results(&home, commands.map(|command| ("bash", json!({"command": command}))));
    assert_eq!(first, "시작\n[exit code 0]");
    assert_says(&second, &["No such file"]);
    wait_for("the child to end", || (!is_running(&seconds)).then_some(()));
    wait_for("the spare sandbox to end", || (!is_running(home.root().to_str().unwrap())).then_some(()));
}

#[test]
fn a_timeout_keeps_the_output_so_far_and_leaves_no_child() {
    let (home, seconds) = (Home::new(), unique_seconds());
    let command = format!("echo 절반; trap '' TERM; setsid sleep {seconds} & sleep {seconds}");
    let [result] = results(&home, [("bash", json!({"command": command, "timeout": 3}))]);
    assert_eq!(result, "절반\n[Stopped, with all its processes: it timed out after 3 s.]");
    assert!(!is_running(&seconds));
}

#[test]
fn a_command_ends_with_stop_and_with_a_killed_server() {
    let mut house = Household::running();
    let endings: [fn(&mut Household); 2] =
        [|house| drop(house.discord.command(MOM, house.discord.dm(MOM), "stop", &[]).answer()), Household::kill];
    for end in endings {
        let seconds = unique_seconds();
        house.home.model.script([Say::call("bash", json!({"command": format!("setsid sleep {seconds} & wait")}))]);
        house.discord.say(MOM, house.discord.dm(MOM), "기다려");
        wait_for("the command to start", || is_running(&format!("sleep\0{seconds}")).then_some(()));
        end(&mut house);
        wait_for("the command to end", || (!is_running(&seconds)).then_some(()));
    }
}

#[test]
fn skills_are_read_only_and_the_refusal_points_to_the_editor() {
    let home = Home::new();
    home.write(".u1z/skills/tea/SKILL.md", "차");
    let result = bash(&home, "cd $U1Z_HOME/.u1z/skills; cat tea/*; echo 커피 > tea/SKILL.md; rm -r tea");
    assert_says(&result, &["차", "text_editor"]);
    assert_eq!(home.read(".u1z/skills/tea/SKILL.md"), "차");
}

#[test]
fn long_output_can_be_read_whole_until_the_conversation_ends() {
    let home = Home::new();
    let cut = bash(&home, "seq 100000");
    assert!(cut.len() < 17_000 && cut.starts_with("1\n2\n") && cut.ends_with("100000\n[exit code 0]"), "{cut}");
    let start = cut.find(home.root().to_str().unwrap()).expect("it says where the rest is");
    let path = &cut[start..start + cut[start..].find(".txt").unwrap() + 4];
    let [by_shell, by_editor] = results(
        &home,
        [
            ("bash", json!({"command": format!("sed -n 50000p {path}")})),
            ("text_editor", json!({"command": "view", "path": path, "view_range": [50001, 50001]})),
        ],
    );
    assert_says(&by_shell, &["50000\n"]);
    assert_says(&by_editor, &["50001\t50001"]);
    home.model.script_light([Say::text("")]);
    home.chat("/new");
    assert!(!std::path::Path::new(path).exists());
}
