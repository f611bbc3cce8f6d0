//! What models other than the default ones put into their answers, or want back.

use serde_json::json;

use super::{look_up, use_local};
use crate::support::home::Home;
use crate::support::model::{Fault, Provider, Say};

const CALL: &str = r#"<tool_call>{"name": "web_search", "arguments": {"query": "우유"}}</tool_call>"#;

fn local_home() -> Home {
    let mut home = Home::new();
    use_local(&mut home, Provider::Local, "");
    home
}

#[test]
fn thinking_is_neither_posted_nor_memorised() {
    let home = local_home();
    home.model.script([Say::text("<think>속생각</think>\n치과는 3시예요")]);
    home.model.script_light([Say::text("<think>속생각</think>- 치과는 3시")]);
    assert_eq!(home.chat("내일 치과 가는 거 기억해"), "치과는 3시예요");
    home.chat("/new");
    let memory = home.chat("/memory");
    assert!(memory.contains("치과는 3시") && !memory.contains("속생각"), "{memory}");
}

#[test]
fn a_call_written_as_text_is_asked_for_again_and_never_run_or_posted() {
    let home = local_home();
    home.model.script([Say::text(CALL), Say::malformed_call(), Say::text("없어요")]);
    assert_eq!(home.chat("우유 찾아 줘"), "없어요");
    assert!(home.model.last().last_user_text().contains("Make a real call"));

    home.model.script([CALL; 3].map(Say::text));
    let said = home.run(&["chat", "다시"]).said();
    assert!(said.contains("도구를 제대로 부르지 못해서") && !said.contains("tool_call"), "{said}");
    assert!(home.tavily.requests().is_empty());
    assert_eq!(home.chat("안녕"), "답: 안녕");
}

#[test]
fn a_server_that_wants_its_reasoning_back_gets_it() {
    let home = local_home();
    // A reply without any, as another model's is.
    home.chat("안녕");
    home.model.respond(|asked| {
        let lacks = asked.items().iter().any(|item| item["role"] == "assistant" && item["reasoning_content"].is_null());
        let refusal = json!({"error": {"message": "Missing `reasoning_content` field in the assistant message"}});
        lacks.then(|| Say::fault(Fault::Exactly(400, refusal.to_string())))
    });
    home.model.script([look_up().reasoning("찾아봐야겠다"), Say::text("있어요")]);
    assert_eq!(home.chat("우유는?"), "있어요");
    assert!(home.model.last().items().iter().any(|item| item["reasoning_content"] == "찾아봐야겠다"));
}
