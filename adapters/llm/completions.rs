//! The Chat Completions API, with only the fields that Gemini knows.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use u1z_core::models::{Completion, Effort, FinishReason, Model, Provider, Request};
use u1z_core::tool::ToolSpec;
use u1z_core::transcript::{Call, MediaKind, Raw, Reply};

use super::dialogue::{AssistantMessage, Content, Dialogue, File, Item, fresh_id};
use super::errors::Failure;
use super::token_counts::TokenCounts;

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

pub fn body<'a>(model: &'a Model, request: &Request, dialogue: &Dialogue, wants_reasoning: bool) -> Body<'a> {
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
            Item::Assistant(reply) => assistant(provider, reply, wants_reasoning),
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

/// What a model wants back with its own reply. It is stored as that reply's raw form.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Replay {
    /// One for each call. Gemini signs its thoughts there.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    extra_content: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning_content: Option<String>,
    /// OpenRouter's form of both.
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning_details: Option<Value>,
}

fn assistant(provider: Provider, reply: &AssistantMessage, wants_reasoning: bool) -> Value {
    let replay: Replay = reply.raw.and_then(|raw| serde_json::from_str(raw).ok()).unwrap_or_default();
    let mut extras = replay.extra_content;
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
    let mut message = json!({"role": "assistant", "content": (!reply.text.is_empty()).then_some(reply.text)});
    if !reply.calls.is_empty() {
        message["tool_calls"] = reply.calls.iter().enumerate().map(call).collect();
    }
    if let Some(reasoning) = replay.reasoning_content.or(wants_reasoning.then(String::new)) {
        message["reasoning_content"] = reasoning.into();
    }
    if let Some(details) = replay.reasoning_details {
        message["reasoning_details"] = details;
    }
    message
}

/// Every server leaves out something else, so all of it is optional.
#[derive(Deserialize)]
struct Response {
    choices: Option<Vec<Choice>>,
    usage: Option<TokenCounts>,
    error: Option<Value>,
}

#[derive(Deserialize)]
struct Choice {
    message: Option<Message>,
    finish_reason: Option<String>,
}

#[derive(Default, Deserialize)]
struct Message {
    content: Option<MessageContent>,
    refusal: Option<String>,
    tool_calls: Option<Vec<ToolCall>>,
    reasoning_content: Option<String>,
    reasoning_details: Option<Value>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum MessageContent {
    Text(String),
    Parts(Vec<TextPart>),
}

#[derive(Deserialize)]
struct TextPart {
    text: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ToolCall {
    id: Option<String>,
    function: Function,
    extra_content: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Function {
    name: Option<String>,
    /// JSON in a string, or from some servers the object itself.
    arguments: Value,
}

pub fn read(model: &Model, body: Value) -> Result<Completion, Failure> {
    let response = Response::deserialize(&body).ok().filter(|response| response.error.is_none());
    let response = response.ok_or_else(|| Failure::in_place_of_answer(&body))?;
    let usage = response.usage.and_then(|counts| counts.usage());
    let Some(choice) = response.choices.into_iter().flatten().next() else {
        // Gemini answers a prompt that it blocked with its usage alone.
        usage.ok_or_else(|| Failure::in_place_of_answer(&body))?;
        return Ok(Completion { stop: FinishReason::Refused, usage, ..Completion::default() });
    };
    let message = choice.message.unwrap_or_default();
    let finish = choice.finish_reason.unwrap_or_default().to_lowercase();
    let refusal = message.refusal.unwrap_or_default();
    let stop = if finish == "length" {
        FinishReason::CutOff
    } else if finish.starts_with("content_filter") || !refusal.is_empty() {
        FinishReason::Refused
    } else {
        FinishReason::Done
    };
    let made = message.tool_calls.unwrap_or_default();
    let mut used = HashSet::new();
    let mut calls: Vec<_> = made.iter().map(|made| call(made, &mut used)).collect();
    if stop != FinishReason::Done {
        calls.retain(|call| serde_json::from_str::<Map<_, _>>(&call.arguments).is_ok());
    }
    let text = match message.content {
        Some(MessageContent::Text(text)) if !text.is_empty() => text,
        Some(MessageContent::Parts(parts)) => parts.into_iter().filter_map(|part| part.text).collect(),
        _ => refusal,
    };
    let is_signed = made.iter().any(|made| made.extra_content.is_object());
    let replay = Replay {
        extra_content: made.into_iter().filter(|_| is_signed).map(|made| made.extra_content).collect(),
        reasoning_content: message.reasoning_content.filter(|reasoning| !reasoning.is_empty()),
        reasoning_details: message.reasoning_details,
    };
    let json = serde_json::to_string(&replay).ok().filter(|json| json != "{}");
    let raw = json.map(|json| Raw { model: model.name.clone(), json });
    let reply = Reply { text: text.trim().into(), calls, raw, ..Reply::default() };
    Ok(Completion { reply, stop, usage, malformed_call: finish.contains("malformed_function_call") })
}

fn call(made: &ToolCall, used: &mut HashSet<String>) -> Call {
    let arguments = match &made.function.arguments {
        Value::String(json) => json.clone(),
        Value::Null => String::new(),
        object => object.to_string(),
    };
    let id = fresh_id(made.id.as_deref().unwrap_or_default(), used);
    Call { id, name: made.function.name.clone().unwrap_or_default(), arguments }
}
