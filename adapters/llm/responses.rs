//! The Responses API.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::{Value, json};
use u1z_core::models::{Completion, FinishReason, Model, Provider, Request, Usage};
use u1z_core::tool::ToolSpec;
use u1z_core::transcript::{Call, MediaKind, Raw, Reply};

use super::dialogue::{Content, Dialogue, File, Item, Said, fresh_id};
use super::errors::Failure;
use super::json::{count, list, string};

/// `input` comes last, so that a request's bytes begin with those of the one before.
#[derive(Serialize)]
pub struct Body<'a> {
    model: &'a str,
    store: bool,
    max_output_tokens: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    include: Option<[&'static str; 1]>,
    #[serde(skip_serializing_if = "str::is_empty")]
    prompt_cache_key: &'a str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Value>,
    #[serde(skip_serializing_if = "str::is_empty")]
    instructions: &'a str,
    input: Vec<Value>,
}

pub fn body<'a>(model: &'a Model, request: &Request<'a>, dialogue: &Dialogue) -> Body<'a> {
    let openai = model.service.provider == Provider::OpenAi;
    let user = |content: &Content| json!({"role": "user", "content": parts(content)});
    let mut input = Vec::new();
    for item in &dialogue.0 {
        match item {
            Item::Note(text) if openai => input.push(json!({"role": "developer", "content": text})),
            Item::Note(text) => input.push(user(&Content::note(text))),
            Item::User(content) => input.push(user(content)),
            Item::Assistant(said) => input.extend(replay(said).unwrap_or_else(|| restate(said))),
            Item::Result { id, content } => {
                input.push(json!({"type": "function_call_output", "call_id": id, "output": parts(content)}));
            }
        }
    }
    Body {
        model: &model.name,
        store: false,
        max_output_tokens: model.max_output,
        reasoning: model.reasoning.map(|effort| json!({"effort": effort})),
        include: model.reasoning.filter(|_| openai).map(|_| ["reasoning.encrypted_content"]),
        prompt_cache_key: if openai { request.cache_key } else { "" },
        tools: request.tools.iter().map(tool).collect(),
        instructions: request.system,
        input,
    }
}

fn tool(ToolSpec { name, description, parameters }: &ToolSpec) -> Value {
    json!({"type": "function", "name": name, "description": description, "parameters": parameters, "strict": false})
}

fn parts(content: &Content) -> Value {
    content.parts("input_text", |File { name, kind, data_url }| match kind {
        MediaKind::Pdf => json!({"type": "input_file", "filename": name, "file_data": data_url}),
        MediaKind::Jpeg | MediaKind::Png => json!({"type": "input_image", "image_url": data_url, "detail": "auto"}),
    })
}

/// The model's own items, unless the reply has been changed since, as by forgetting.
fn replay(said: &Said) -> Option<Vec<Value>> {
    let items: Vec<Value> = serde_json::from_str(said.raw?).ok()?;
    let calls = calls(&items);
    (text(&items, !calls.is_empty()) == said.text && calls == said.calls).then_some(items)
}

fn restate(said: &Said) -> Vec<Value> {
    let mut items = Vec::new();
    if !said.text.is_empty() {
        items.push(json!({"type": "message", "role": "assistant", "content": said.text}));
    }
    for Call { id, name, arguments } in &said.calls {
        items.push(json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments}));
    }
    items
}

pub fn read(model: &Model, response: Value) -> Result<Completion, Failure> {
    if !response["output"].is_array() || !response["error"].is_null() || response["status"] == "failed" {
        return Err(Failure::in_place_of_answer(&response));
    }
    let items = list(&response["output"]);
    let refused = items.iter().flat_map(|item| list(&item["content"])).any(|part| part["type"] == "refusal");
    let usage = &response["usage"];
    let stop = match string(&response["incomplete_details"]["reason"]) {
        "content_filter" => FinishReason::Refused,
        _ if refused => FinishReason::Refused,
        _ if response["status"] == "incomplete" => FinishReason::CutOff,
        // llama.cpp calls every response completed.
        _ if count(&usage["output_tokens"]) == model.max_output => FinishReason::CutOff,
        _ => FinishReason::Done,
    };
    let mut calls = calls(items);
    if stop != FinishReason::Done && items.last().is_some_and(|item| item["type"] == "function_call") {
        calls.pop();
    }
    // Nothing is stored at the provider, so reasoning can only be replayed whole, and with what followed it.
    let is_reasoning = |item: &Value| item["type"] == "reasoning";
    let replayable = stop == FinishReason::Done
        && items.last().is_some_and(|item| !is_reasoning(item))
        && items.iter().all(|item| !is_reasoning(item) || !string(&item["encrypted_content"]).is_empty());
    let raw = replayable.then(|| Raw { model: model.name.clone(), json: response["output"].to_string() });
    Ok(Completion {
        reply: Reply { text: text(items, !calls.is_empty()), calls, raw, ..Reply::default() },
        stop,
        usage: usage["input_tokens"].is_u64().then(|| Usage {
            input: count(&usage["input_tokens"]),
            cached: count(&usage["input_tokens_details"]["cached_tokens"]),
            cache_writes: count(&usage["input_tokens_details"]["cache_write_tokens"]),
            output: count(&usage["output_tokens"]),
            seconds: 0,
        }),
    })
}

/// Commentary is progress beside a call, and never the answer.
fn text(items: &[Value], with_commentary: bool) -> String {
    let shown = |item: &&Value| item["type"] == "message" && (with_commentary || item["phase"] != "commentary");
    let words = |item: &Value| -> String {
        list(&item["content"]).iter().map(|part| string(part.get("refusal").unwrap_or(&part["text"]))).collect()
    };
    items.iter().filter(shown).map(words).collect::<Vec<_>>().join("\n\n").trim().into()
}

fn calls(items: &[Value]) -> Vec<Call> {
    let mut used = HashSet::new();
    let call = |item: &Value| Call {
        id: fresh_id(string(&item["call_id"]), &mut used),
        name: string(&item["name"]).into(),
        arguments: string(&item["arguments"]).into(),
    };
    items.iter().filter(|item| item["type"] == "function_call").map(call).collect()
}
