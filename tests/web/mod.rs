//! Searching and reading the web, and YouTube.

mod tavily;
mod youtube;

use serde_json::Value;

use crate::support::home::Home;
use crate::support::model::Say;

/// What the model is told when it makes this call, after a member has mentioned the same things.
fn result_of(home: &Home, tool: &str, arguments: Value) -> String {
    home.model.script([Say::call(tool, arguments.clone()), Say::text("끝")]);
    assert_eq!(home.chat(&format!("이것 좀 봐 줘 {arguments}")), "끝");
    home.model.last().last_result()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in: {text}");
    }
}
