//! The shell and the editor, used through `u1z chat`.

mod editor;
mod sandboxed;

use serde_json::{Value, json};

use crate::support::home::Home;
use crate::support::model::Say;

/// The working folder at the terminal of a home with no members.
const WORKING: &str = "private/0";

/// What the model is given for each call, all made in one turn.
fn results<const N: usize>(home: &Home, calls: [(&str, Value); N]) -> [String; N] {
    home.model.script(calls.into_iter().map(|(tool, arguments)| Say::call(tool, arguments)).chain([Say::text("끝")]));
    home.chat("부탁해");
    let all = home.model.last().results();
    all[all.len() - N..].to_vec().try_into().unwrap()
}

fn bash(home: &Home, command: &str) -> String {
    let [result] = results(home, [("bash", json!({"command": command}))]);
    result
}

fn working(name: &str) -> String {
    format!("{WORKING}/{name}")
}

#[track_caller]
fn assert_says(result: &str, parts: &[&str]) {
    for part in parts {
        assert!(result.contains(part), "no `{part}` in:\n{result}");
    }
}

#[test]
fn without_a_sandbox_there_is_no_shell_and_the_start_says_why() {
    let mut home = Home::new();
    home.set("PATH", home.outside("nothing"));
    assert_says(&home.run(&["chat", "안녕"]).said(), &["the shell is off", "apt install bubblewrap", "답: "]);
    let tools = home.model.last().tools();
    assert!(tools.contains(&"text_editor".into()) && !tools.contains(&"bash".into()), "{tools:?}");

    home.install("bwrap", "/bin/false".as_ref());
    assert_says(&home.run(&["chat", "안녕"]).said(), &["the shell is off", "user namespaces"]);
}
