//! The Chat Completions API, with only the fields that Gemini knows.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::{Map, Value, json};
use u1z_core::models::{Completion, Effort, FinishReason, Model, Provider, Request, Usage};
use u1z_core::tool::ToolSpec;
use u1z_core::transcript::{Call, MediaKind, Raw, Reply};

use super::dialogue::{Content, Dialogue, File, Item, Said, fresh_id};
use super::errors::Failure;
use super::json::{count, list, string};

/// What Gemini takes in place of its own signature, on another model's call.
const UNSIGNED: &str = "skip_thought_signature_validator";

/// `messages` comes last, so that a request's bytes begin with those of the one before.
#[derive(Serialize)]
pub struct Body<'a> {
    model: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_tokens: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_completion_tokens: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning_effort: Option<Effort>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Value>,
    messages: Vec<Value>,
}

impl<'a> Body<'a> {
    pub fn new(model: &'a Model, messages: Vec<Value>) -> Self {
        let openai = model.service.provider == Provider::OpenAi;
        Self {
            model: &model.name,
            max_tokens: (!openai).then_some(model.max_output),
            max_completion_tokens: openai.then_some(model.max_output),
            reasoning_effort: model.reasoning,
            tools: Vec::new(),
            messages,
        }
    }
}

pub fn body<'a>(model: &'a Model, request: &Request, dialogue: &Dialogue) -> Body<'a> {
    let provider = model.service.provider;
    let part = |file: &File| file_part(provider, file);
    let user = |content: &Content| json!({"role": "user", "content": content.parts("text", part)});
    let mut messages = Vec::new();
    if !request.system.is_empty() {
        messages.push(json!({"role": "system", "content": request.system}));
    }
    // A tool message holds only text, so files follow the last result of their step.
    let mut files = Vec::new();
    for (index, item) in dialogue.0.iter().enumerate() {
        messages.push(match item {
            Item::Note(text) => user(&Content::note(text)),
            Item::User(content) => user(content),
            Item::Assistant(said) => assistant(provider, said),
            Item::Result { id, content } => {
                files.extend(content.files.iter().map(part));
                json!({"role": "tool", "tool_call_id": id, "content": content.text})
            }
        });
        if !files.is_empty() && !matches!(dialogue.0.get(index + 1), Some(Item::Result { .. })) {
            files.insert(0, json!({"type": "text", "text": Content::note("The files of those tool results:").text}));
            messages.push(json!({"role": "user", "content": std::mem::take(&mut files)}));
        }
    }
    Body { tools: request.tools.iter().map(tool).collect(), ..Body::new(model, messages) }
}

fn tool(ToolSpec { name, description, parameters }: &ToolSpec) -> Value {
    json!({"type": "function", "function": {"name": name, "description": description, "parameters": parameters}})
}

fn file_part(provider: Provider, File { name, kind, data_url }: &File) -> Value {
    // Gemini has no `file` part, and takes a PDF as it takes an image.
    match *kind == MediaKind::Pdf && provider != Provider::Gemini {
        true => json!({"type": "file", "file": {"filename": name, "file_data": data_url}}),
        false => json!({"type": "image_url", "image_url": {"url": data_url}}),
    }
}

/// The raw form is each call's `extra_content`, where Gemini signs its thoughts.
fn assistant(provider: Provider, said: &Said) -> Value {
    let raw: Value = said.raw.and_then(|raw| serde_json::from_str(raw).ok()).unwrap_or_default();
    let mut extras = list(&raw["extra_content"]).to_vec();
    if provider == Provider::Gemini && extras.is_empty() {
        extras.push(json!({"google": {"thought_signature": UNSIGNED}}));
    }
    let call = |(index, Call { id, name, arguments }): (usize, &Call)| {
        let mut call = json!({"id": id, "type": "function", "function": {"name": name, "arguments": arguments}});
        if let Some(extra) = extras.get(index).filter(|extra| extra.is_object()) {
            call["extra_content"] = extra.clone();
        }
        call
    };
    let mut message = json!({"role": "assistant", "content": (!said.text.is_empty()).then_some(said.text)});
    if !said.calls.is_empty() {
        message["tool_calls"] = said.calls.iter().enumerate().map(call).collect();
    }
    message
}

pub fn read(model: &Model, response: Value) -> Result<Completion, Failure> {
    let usage = usage(&response["usage"]);
    let choice = &response["choices"][0];
    // Gemini answers a prompt that it blocked with its usage alone.
    if choice.is_null() && usage.is_none() || !response["error"].is_null() {
        return Err(Failure::in_place_of_answer(&response));
    }
    let (message, finish) = (&choice["message"], string(&choice["finish_reason"]));
    let refusal = string(&message["refusal"]);
    let stop = match finish {
        "length" => FinishReason::CutOff,
        _ if choice.is_null() || finish.starts_with("content_filter") || !refusal.is_empty() => FinishReason::Refused,
        _ => FinishReason::Done,
    };
    let made = list(&message["tool_calls"]);
    let mut used = HashSet::new();
    let mut calls: Vec<_> = made.iter().map(|made| call(made, &mut used)).collect();
    if stop != FinishReason::Done {
        calls.retain(|call| serde_json::from_str::<Map<_, _>>(&call.arguments).is_ok());
    }
    let extras: Vec<_> = made.iter().map(|made| &made["extra_content"]).collect();
    let signed = extras.iter().any(|extra| extra.is_object());
    let raw = signed.then(|| Raw { model: model.name.clone(), json: json!({"extra_content": extras}).to_string() });
    let text = match &message["content"] {
        Value::String(text) if !text.is_empty() => text.clone(),
        Value::Array(parts) => parts.iter().map(|part| string(&part["text"])).collect(),
        _ => refusal.into(),
    };
    Ok(Completion { reply: Reply { text: text.trim().into(), calls, raw, ..Reply::default() }, stop, usage })
}

fn call(made: &Value, used: &mut HashSet<String>) -> Call {
    let arguments = match &made["function"]["arguments"] {
        object @ Value::Object(_) => object.to_string(),
        text => string(text).into(),
    };
    Call { id: fresh_id(string(&made["id"]), used), name: string(&made["function"]["name"]).into(), arguments }
}

fn usage(usage: &Value) -> Option<Usage> {
    let input = count(usage.get("prompt_tokens")?);
    Some(Usage {
        input,
        cached: count(&usage["prompt_tokens_details"]["cached_tokens"]),
        cache_writes: count(&usage["prompt_tokens_details"]["cache_write_tokens"]),
        // Gemini leaves thinking out of `completion_tokens`, and bills it.
        output: count(&usage["total_tokens"]).saturating_sub(input).max(count(&usage["completion_tokens"])),
        seconds: 0,
    })
}
