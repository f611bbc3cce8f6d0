//! The Responses API.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use u1z_core::models::{Completion, FinishReason, Model, Provider, Request};
use u1z_core::tool::ToolSpec;
use u1z_core::transcript::{Call, MediaKind, Raw, Reply};

use super::dialogue::{AssistantMessage, Content, Dialogue, File, Item, fresh_id};
use super::errors::Failure;
use super::token_counts::TokenCounts;

/// One for all conversations, which begin with the same tools, instructions and household memory. A key for each
/// room would pay for that beginning in each, and pays off only above about 15 requests a minute.
const CACHE_KEY: &str = "u1z";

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
            Item::Assistant(reply) => input.extend(replay(reply).unwrap_or_else(|| restate(reply))),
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
        prompt_cache_key: if openai { CACHE_KEY } else { "" },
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
fn replay(reply: &AssistantMessage) -> Option<Vec<Value>> {
    let items: Vec<OutputItem> = serde_json::from_str(reply.raw?).ok()?;
    let calls = calls(&items);
    let is_unchanged = text(&items, !calls.is_empty()) == reply.text && calls == reply.calls;
    serde_json::from_str(reply.raw?).ok().filter(|_| is_unchanged)
}

fn restate(reply: &AssistantMessage) -> Vec<Value> {
    let mut items = Vec::new();
    if !reply.text.is_empty() {
        items.push(json!({"type": "message", "role": "assistant", "content": reply.text}));
    }
    for Call { id, name, arguments } in &reply.calls {
        items.push(json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments}));
    }
    items
}

/// Every server leaves out something else, so only the output is required.
#[derive(Deserialize)]
struct Response {
    /// As it came, to be replayed.
    output: Value,
    status: Option<String>,
    error: Option<Value>,
    incomplete_details: Option<Incomplete>,
    usage: Option<TokenCounts>,
}

#[derive(Deserialize)]
struct Incomplete {
    reason: Option<String>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum OutputItem {
    Message {
        phase: Option<String>,
        content: Option<Vec<Part>>,
    },
    FunctionCall {
        call_id: Option<String>,
        name: Option<String>,
        arguments: Option<String>,
    },
    Reasoning {
        encrypted_content: Option<String>,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Part {
    text: Option<String>,
    refusal: Option<String>,
}

pub fn read(model: &Model, body: Value) -> Result<Completion, Failure> {
    let no_answer = || Failure::in_place_of_answer(&body);
    let response = Response::deserialize(&body).map_err(|_| no_answer())?;
    let items = Vec::<OutputItem>::deserialize(&response.output).map_err(|_| no_answer())?;
    if response.error.is_some() || response.status.as_deref() == Some("failed") {
        return Err(no_answer());
    }
    let stop = finish_reason(model, &response, &items);
    let mut calls = calls(&items);
    if stop != FinishReason::Done && matches!(items.last(), Some(OutputItem::FunctionCall { .. })) {
        calls.pop();
    }
    let is_replayable = stop == FinishReason::Done && has_whole_reasoning(&items);
    let raw = is_replayable.then(|| Raw { model: model.name.clone(), json: response.output.to_string() });
    Ok(Completion {
        reply: Reply { text: text(&items, !calls.is_empty()), calls, raw, ..Reply::default() },
        stop,
        usage: response.usage.and_then(|counts| counts.usage()),
        malformed_call: false,
    })
}

fn finish_reason(model: &Model, response: &Response, items: &[OutputItem]) -> FinishReason {
    let reason = response.incomplete_details.as_ref().and_then(|details| details.reason.as_deref());
    let refuses = |item: &OutputItem| match item {
        OutputItem::Message { content, .. } => content.iter().flatten().any(|part| part.refusal.is_some()),
        _ => false,
    };
    // llama.cpp calls every response completed.
    let took_every_token = response.usage.as_ref().is_some_and(|counts| counts.output() == model.max_output);
    if reason == Some("content_filter") || items.iter().any(refuses) {
        FinishReason::Refused
    } else if response.status.as_deref() == Some("incomplete") || took_every_token {
        FinishReason::CutOff
    } else {
        FinishReason::Done
    }
}

/// Nothing is stored at the provider, so reasoning can only be replayed whole, and with what followed it.
fn has_whole_reasoning(items: &[OutputItem]) -> bool {
    let is_whole = |item: &OutputItem| match item {
        OutputItem::Reasoning { encrypted_content } => encrypted_content.as_ref().is_some_and(|it| !it.is_empty()),
        _ => true,
    };
    !matches!(items.last(), None | Some(OutputItem::Reasoning { .. })) && items.iter().all(is_whole)
}

/// Commentary is progress beside a call, and never the answer.
fn text(items: &[OutputItem], with_commentary: bool) -> String {
    let mut messages: Vec<String> = Vec::new();
    for item in items {
        if let OutputItem::Message { phase, content } = item
            && (with_commentary || phase.as_deref() != Some("commentary"))
        {
            let parts = content.iter().flatten();
            messages.push(parts.filter_map(|part| part.refusal.as_deref().or(part.text.as_deref())).collect());
        }
    }
    messages.join("\n\n").trim().into()
}

fn calls(items: &[OutputItem]) -> Vec<Call> {
    let mut used = HashSet::new();
    let call = |item: &OutputItem| match item {
        OutputItem::FunctionCall { call_id, name, arguments } => Some(Call {
            id: fresh_id(call_id.as_deref().unwrap_or_default(), &mut used),
            name: name.clone().unwrap_or_default(),
            arguments: arguments.clone().unwrap_or_default(),
        }),
        _ => None,
    };
    items.iter().filter_map(call).collect()
}
