//! What some models write into an answer's text that is not the answer: their thinking, and calls.

use crate::tool::ToolSpec;

/// How thinking opens and closes.
const THINKING: [(&str, &str); 7] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("[THINK]", "[/THINK]"),
    ("<|channel|>analysis", "<|channel|>final<|message|>"),
    ("<|channel>thought", "<channel|>"),
];
const TURN_ENDS: [&str; 6] = ["<|im_end|>", "<|eot_id|>", "<|end|>", "<|return|>", "<|endoftext|>", "<end_of_turn>"];
/// How the marks begin that chat templates put around calls and their results. None belongs in an answer.
const CALL_MARKS: [&str; 9] =
    ["<tool", "</tool", "<function", "</function", "<invoke", "<|", "<｜", "[TOOL_", "to=functions."];

/// `<think>우유가 없네</think>넣었어요` gives `넣었어요`. Marks quoted as code are part of the answer.
pub fn without_thinking(text: &str) -> String {
    let mut text = text.to_owned();
    for (open, close) in THINKING {
        while let Some(end) = find_outside_code(&text, close).or_else(|| closes_opening(&text, open, close)) {
            // Some templates write the opening mark themselves, so the text begins in mid-thought.
            let start = find_outside_code(&text[..end], open).unwrap_or(0);
            text.replace_range(start..end + close.len(), "");
        }
        // The token limit came before the thought's end.
        if let Some(start) = find_outside_code(&text, open) {
            text.truncate(start);
        }
    }
    let end = TURN_ENDS.iter().filter_map(|mark| find_outside_code(&text, mark)).min();
    text[..end.unwrap_or(text.len())].trim().into()
}

/// Where a thought that opens the text closes, whatever stray backticks it holds.
fn closes_opening(text: &str, open: &str, close: &str) -> Option<usize> {
    text.trim_start().starts_with(open).then(|| text.find(close))?
}

/// Whether the model wrote a call where its answer belongs. Such a call is never run: the text may only quote one.
pub fn holds_a_call(text: &str, tools: &[ToolSpec]) -> bool {
    if CALL_MARKS.iter().any(|mark| find_outside_code(text, mark).is_some()) || text.contains("```tool_c") {
        return true;
    }
    let is_tool = |name: &str| tools.iter().any(|tool| tool.name == name);
    // `list(action="add")` or `list {"action": "add"}`, at the start of a line.
    let is_call_line = |line: &str| {
        let line = line.trim().trim_start_matches(['[', '`']);
        line.split_once(['(', '{']).is_some_and(|(name, rest)| is_tool(name.trim_end()) && rest.contains(['=', '"']))
    };
    // `{"name": "list", "arguments": {…}}`, anywhere. It is not parsed, since weak models botch the JSON too.
    let compact: String = text.split_whitespace().collect::<String>().replace('\'', "\"");
    let has_arguments = ["arguments", "parameters", "args"].iter().any(|key| compact.contains(&format!("\"{key}\":")));
    let is_named =
        |tool: &ToolSpec| ["name", "tool"].iter().any(|key| compact.contains(&format!("\"{key}\":\"{}\"", tool.name)));
    text.lines().any(is_call_line) || (has_arguments && tools.iter().any(is_named))
}

fn find_outside_code(text: &str, mark: &str) -> Option<usize> {
    let mut start = 0;
    for (index, piece) in text.split('`').enumerate() {
        if let Some(at) = piece.find(mark).filter(|_| index % 2 == 0) {
            return Some(start + at);
        }
        start += piece.len() + 1;
    }
    None
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    #[test]
    fn only_the_answer_is_left() {
        for (written, answer) in [
            ("<think>\n우유가 없네\n</think>\n\n넣었어요", "넣었어요"),
            ("우유가 없네</think>넣었어요", "넣었어요"),
            ("<think>a ` tick</think>넣었어요<|im_end|>", "넣었어요"),
            ("<thought>하나</thought>네, <thought>둘</thought>넣었어요", "네, 넣었어요"),
            ("[THINK]음[/THINK]네", "네"),
            ("<|channel|>analysis<|message|>음<|end|><|channel|>final<|message|>네<|return|>", "네"),
            ("<think>끝나지 않는 생각", ""),
            ("`<think>`와 `</think>`는 태그예요", "`<think>`와 `</think>`는 태그예요"),
            ("```\n<think>a</think>\n```", "```\n<think>a</think>\n```"),
        ] {
            assert_eq!(without_thinking(written), answer, "{written}");
        }
    }

    #[test]
    fn a_call_is_told_from_talk_about_one() {
        let tools = [ToolSpec { name: "list".into(), description: String::new(), parameters: Value::Null }];
        for call in [
            r#"<tool_call>{"name": "any", "arguments": {}}</tool_call>"#,
            r#"넣을게요. [TOOL_CALLS]list[ARGS]{"action": "add"}"#,
            "<tool_response>\nError: Bad arguments\n</tool_response>",
            "<|im_start|>user",
            "<function=list><parameter=action>add</parameter></function>",
            "```json\n[{\"name\": \"list\", \"arguments\": {\"action\": \"add\"}}]\n```",
            r#"{"type": "function", "function": {"name": "list", "parameters": {}}}"#,
            r#"{"name": "list", "arguments": {"action": "add", "items": ["우유"#,
            "{'name': 'list', 'arguments': {'action': 'add'}}",
            "```tool_code\nprint(default_api.list())\n```",
            r#"[list(action="add", items=["우유"])]"#,
        ] {
            assert!(holds_a_call(call, &tools), "{call}");
        }
        for talk in ["`<tool_call>`은 태그예요", r#"{"name": "민준", "arguments": 2}"#, "list(목록)에 넣었어요", "a {b"]
        {
            assert!(!holds_a_call(talk, &tools), "{talk}");
        }
    }
}
