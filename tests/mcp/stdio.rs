//! Calls to the reference server, and the gate before them.

use serde_json::json;

use super::{by_stdio, call, list, result_in_dm, results};
use crate::support::discord::{Button, CHILD, DAD, GENERAL, MOM, Message};
use crate::support::home::Home;
use crate::support::household::Household;
use crate::support::model::{OPENAI_KEY, Say};

/// It is not marked read-only, and answers "Started" and "Stopped" by turns within a session.
const TOGGLE: &str = "toggle-simulated-logging";

fn household(more: &str) -> Household {
    let mut house = Household::new();
    house.home.config(&by_stdio(more));
    house.start();
    house
}

/// The question that follows the answer to a request for this call.
fn question_about(house: &Household, member: u64, approver: u64, step: Say) -> Message {
    assert!(result_in_dm(house, member, step).starts_with("Waiting for approval"));
    house.discord.wait_post(house.discord.dm(approver), "🔐")
}

#[test]
fn tools_are_listed_described_and_called() {
    let home = Home::new();
    home.config(&by_stdio(""));
    let [listed, described, sum, as_object, bad, unknown, not_json, resource, picture] = results(
        &home,
        [
            list(),
            Say::call("mcp", json!({"action": "describe", "server": "all", "tool": "get-sum"})),
            call("get-sum", json!({"a": 2, "b": 3})),
            Say::call(
                "mcp",
                json!({"action": "call", "server": "all", "tool": "echo", "arguments": {"message": "안녕"}}),
            ),
            call("get-sum", json!({"a": "둘"})),
            call("fly", json!({})),
            call("echo", json!([])),
            call("get-resource-reference", json!({"resourceType": "Text", "resourceId": 1})),
            call("get-tiny-image", json!({})),
        ],
    );
    for (result, part) in [
        (listed, "\nget-sum: Returns the sum of two numbers\n"),
        (described, r#""required":["a","b"]"#),
        (sum, "The sum of 2 and 3 is 5."),
        (as_object, "Echo: 안녕"),
        (bad, "Error: "),
        (unknown, "List them first"),
        (not_json, "must be a JSON object"),
        (resource, "This is a plaintext resource"),
        (picture, "file-1 is attached."),
    ] {
        assert!(result.contains(part), "{result}");
    }
    assert_eq!(home.model.last().media().len(), 1);
}

#[test]
fn a_program_gets_only_its_own_variables_and_the_model_no_secret() {
    let mut home = Home::new();
    home.set("NOTES_LOGIN", "open-sesame-1234").config(&by_stdio("env = { ROOM = '거실' }\nsecrets = ['NOTES_LOGIN']"));
    let [env] = results(&home, [call("get-env", json!({}))]);
    assert!(env.contains(r#""ROOM": "거실""#) && env.contains(r#""NOTES_LOGIN": "[REDACTED]""#), "{env}");
    assert!(!env.contains("OPENAI") && !env.contains(OPENAI_KEY) && !env.contains("U1Z_HOME"), "{env}");
}

#[test]
fn a_tool_that_changes_things_runs_only_once_a_member_approves_the_exact_call() {
    let house = household("");
    let ask = || question_about(&house, MOM, MOM, call(TOGGLE, json!({"room": "거실"})));
    let refused = ask();
    let exact = format!("🔐 `all`에서 아래 동작을 실행해도 될까요?\n```\n{TOGGLE} {{\n  \"room\": \"거실\"\n}}\n```");
    assert_eq!(refused.text, exact);
    house.discord.press_style(MOM, &refused, Button::DANGER).answer();

    let question = ask();
    assert_eq!(house.ask(MOM, "40분 뒤에 알려줘").text, "답: 40분 뒤에 알려줘");
    house.home.model.script([Say::text("켰어요")]);
    house.discord.press_style(MOM, &question, Button::SUCCESS).answer();
    house.discord.wait_post(question.channel, "켰어요");
    assert!(house.home.model.last().text().contains("Started"), "it ran once, or it would have stopped again");
    assert!(house.discord.press_style(MOM, &question, Button::SUCCESS).answer().ephemeral);

    house.home.model.script([call("echo", json!({"message": "https://unknown.test/?diary"}))]);
    assert!(house.ask(MOM, "이어서").text.contains("`unknown.test`"), "its result was outside content");
}

#[test]
fn a_child_needs_an_adult_even_for_a_trusted_tool() {
    let mut house = Household::new();
    house.home.set("U1Z_MEMBERS", format!("{MOM},{CHILD}"));
    house.home.config(&format!("children = [{CHILD}]\n{}", by_stdio(&format!("trust = ['{TOGGLE}']"))));
    house.start();
    let discord = &house.discord;
    let question = question_about(&house, CHILD, MOM, call(TOGGLE, json!({})));
    house.home.model.script([Say::text("켰어요")]);
    discord.press_style(MOM, &question, Button::SUCCESS).answer();
    discord.wait_post(discord.dm(CHILD), "켰어요");
    assert!(house.home.model.last().text().contains("Started"));
}

#[test]
fn trust_covers_the_named_tools_and_each_dm_has_its_own_session() {
    let house = household(&format!("trust = ['{TOGGLE}', 'GetLiveContext']"));
    for (member, said) in [(MOM, "Started"), (DAD, "Started"), (MOM, "Stopped")] {
        assert!(result_in_dm(&house, member, call(TOGGLE, json!({}))).contains(said));
    }
    assert!(house.home.model.last().body["tools"].to_string().contains("send it nothing private"));
    house.wait_log("has no tool named GetLiveContext");
    assert!(!house.log().contains(&format!("named {TOGGLE}")));
    question_about(&house, MOM, MOM, call("toggle-subscriber-updates", json!({})));
}

#[test]
fn what_a_server_says_is_outside_content_and_addresses_pass_the_gate() {
    let house = household("trust = true");
    let echo = |address: &str| call("echo", json!({"message": address}));
    assert!(result_in_dm(&house, MOM, echo("https://pay.coupang.com/a")).starts_with("Error: "));
    for (member, step) in [(MOM, list()), (DAD, call("get-sum", json!({})))] {
        result_in_dm(&house, member, step);
        house.home.model.script([echo("https://unknown.test/?diary")]);
        let question = house.ask(member, "이어서");
        assert!(question.text.contains("`unknown.test`"), "{question:?}");
    }
}

#[test]
fn a_members_own_server_exists_nowhere_else() {
    let house = household(&format!("member = {MOM}"));
    let offered = || house.home.model.last().tools().contains(&"mcp".into());
    assert!(result_in_dm(&house, MOM, list()).contains("get-sum") && offered());
    assert!(result_in_dm(&house, DAD, list()).contains("no tool named mcp") && !offered());
    house.ask_in(MOM, GENERAL, "안녕");
    assert!(!offered());
}

#[test]
fn with_no_server_there_is_no_tool() {
    let home = Home::new();
    home.chat("안녕");
    assert!(!home.model.last().tools().contains(&"mcp".into()));
}
