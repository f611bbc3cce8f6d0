//! Scenarios: MCP, with the reference server `everything` and a stand-in for Home Assistant.

mod http;
mod lifetime;
mod stdio;

use std::path::Path;

use serde_json::{Value, json};

use crate::support::home::Home;
use crate::support::household::Household;
use crate::support::model::Say;

/// The reference server's script.
fn everything() -> String {
    let script = "target/mcp/node_modules/@modelcontextprotocol/server-everything/dist/index.js";
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join(script);
    assert!(script.exists(), "tests/run installs the reference MCP server");
    script.display().to_string()
}

/// The settings of the reference server, under the name `all`.
fn by_stdio(more: &str) -> String {
    format!("[mcp.all]\ncommand = ['node', '{}']\n{more}", everything())
}

fn call(tool: &str, arguments: Value) -> Say {
    Say::call("mcp", json!({"action": "call", "server": "all", "tool": tool, "arguments": arguments.to_string()}))
}

fn list() -> Say {
    Say::call("mcp", json!({"action": "list", "server": "all"}))
}

/// What the model is given for each of these steps, in one turn of `u1z chat`.
fn results<const N: usize>(home: &Home, steps: [Say; N]) -> [String; N] {
    home.model.script(steps);
    home.chat("해 줘");
    let results = home.model.last().results();
    results[results.len() - N..].to_vec().try_into().unwrap()
}

/// What the model is given for one step in a member's DM, which must need no approval.
fn result_in_dm(house: &Household, member: u64, step: Say) -> String {
    house.home.model.script([step, Say::text("끝")]);
    assert_eq!(house.ask(member, "해 줘").text, "끝");
    house.home.model.last().last_result()
}

#[test]
fn a_mistake_in_the_settings_is_named_with_its_line_and_never_quotes_a_secret() {
    let home = Home::new();
    for (settings, said) in [
        ("about = '조명'", "either url"),
        ("command = []", "either url"),
        ("command = ['a']\nurl = 'http://127.0.0.1:1'", "either url"),
        ("url = 'homeassistant.local'", "must be like http://"),
        ("url = 'http://me:hunter2@127.0.0.1:1'", "must hold no login"),
        ("url = 'http://127.0.0.1:1'\ntoken = 'hunter2'", "put the secret in .u1z/.env"),
        ("url = 'http://127.0.0.1:1'\nsecrets = ['A']", "a url takes a token"),
        ("command = ['a']\ntoken = 'A'", "a command takes secrets"),
        ("command = ['a']\ntrust = 'yes'", "write true, false or a list"),
        ("command = ['a']\ntrusted = true", "did you mean `trust`?"),
        ("command = ['a']\ntimeout_seconds = 0", "nonzero"),
    ] {
        home.config(&format!("[mcp.all]\n{settings}"));
        let failure = home.run(&["chat", "안녕"]).failure();
        assert!(failure.contains(said) && failure.contains(", line ") && !failure.contains("hunter2"), "{failure}");
    }
}
