//! Arguments that a tool doesn't know or wouldn't use.

use serde_json::json;

use crate::support::discord::MOM;
use crate::support::household::Household;
use crate::support::model::Say;

#[test]
fn every_tool_refuses_an_argument_that_it_does_not_know() {
    let house = Household::running();
    house.ask(MOM, "안녕");
    let tools = house.home.model.last().tools();
    let step = tools.iter().fold(Say::default(), |step, tool| step.and_call(tool, json!({"until": "2027-03-05"})));
    house.home.model.script([step]);
    house.ask(MOM, "해 줘");
    for (tool, result) in tools.iter().zip(house.home.model.last().results()) {
        assert!(result.contains(&format!("{tool} has no `until`")), "{result}");
    }
}

#[test]
fn an_argument_that_the_action_would_ignore_changes_nothing_unless_it_is_empty() {
    let house = Household::running();
    let calls = [
        ("calendar", json!({"action": "remove", "id": "1", "to": "2099-03-05"}), "to"),
        ("schedule", json!({"action": "cancel", "id": 1, "nag": "30m"}), "nag"),
        ("list", json!({"action": "remove", "items": ["우유"], "text": "두유"}), "text"),
        ("memory", json!({"action": "remember", "text": "두유", "old": "우유"}), "old"),
        ("text_editor", json!({"command": "create", "path": "a", "file_text": "b", "old_str": "c"}), "old_str"),
    ];
    for (tool, arguments, unused) in calls {
        house.home.model.script([Say::call(tool, arguments), Say::text("안 됐어요")]);
        assert_eq!(house.ask(MOM, "해 줘").text, "안 됐어요");
        let result = house.home.model.last().last_result();
        assert!(result.contains(&format!("would ignore `{unused}`")), "{tool}: {result}");
    }
    let filled_in =
        json!({"action": "add", "name": "", "items": "[\"우유\"]", "text": "", "who": null, "due": "", "last": true});
    house.home.model.script([Say::call("list", filled_in)]);
    assert!(house.ask(MOM, "우유").text.contains("우유"));
}
