//! What the real services refuse.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::asked::list;
use super::wire::{ENCRYPTED, SIGNATURE};
use super::{Asked, Provider};
use crate::support::spec::OPENAI;

type Checked = Result<(), String>;

macro_rules! require {
    ($holds:expr, $($why:tt)*) => {
        if !$holds {
            return Err(format!($($why)*));
        }
    };
}

pub fn check(asked: &Asked) -> Checked {
    require!(!asked.model().is_empty(), "the body names no model");
    if asked.path == "/audio/transcriptions" {
        return transcription(asked);
    }
    OPENAI.check("POST", asked.path, &asked.body)?;
    require!(!asked.items().is_empty(), "there is no input");
    require!(asked.body["tools"] != Value::Array(Vec::new()), "`tools` is an empty array");
    let mut names = HashSet::new();
    for name in asked.tools() {
        require!(is_name(&name) && names.insert(name.clone()), "the tool name `{name}` is invalid or used twice");
    }
    for url in asked.media() {
        let kinds = ["image/png", "image/jpeg", "image/webp", "image/gif", "application/pdf"];
        require!(kinds.iter().any(|kind| url.starts_with(&format!("data:{kind};base64,"))), "bad media: {url:.40}");
    }
    if asked.provider != Provider::OpenAi {
        // Gemini would move it to the front, and many chat templates throw.
        let is_order = |item: &Value| item["role"] == "system" || item["role"] == "developer";
        require!(!asked.items()[1..].iter().any(is_order), "a system message must be at the beginning");
    }
    match (asked.path, asked.provider) {
        ("/responses", _) => responses(asked),
        (_, Provider::Gemini) => completions(asked).and_then(|()| gemini(asked)),
        _ => completions(asked),
    }
}

/// As the chat templates of Gemma and Mistral require.
pub fn alternates(asked: &Asked) -> bool {
    let spoken = |item: &&Value| item["role"] == "user" || item["role"] == "assistant" && item["tool_calls"].is_null();
    asked.items().iter().filter(spoken).enumerate().all(|(index, item)| (item["role"] == "user") == (index % 2 == 0))
}

fn transcription(asked: &Asked) -> Checked {
    let extension = asked.body["file"].as_str().and_then(|name| name.rsplit_once('.')).unwrap_or_default().1;
    let formats = ["flac", "m4a", "mp3", "mp4", "mpeg", "mpga", "oga", "ogg", "wav", "webm"];
    require!(formats.contains(&extension) && !asked.bytes.is_empty(), "Invalid file format");
    require!(asked.body["response_format"] == "json", "`response_format` must be json");
    let (takes, refuses) = match asked.model() {
        "gpt-transcribe" => ("languages[]", "language"),
        _ => ("language", "languages[]"),
    };
    require!(asked.body[refuses].is_null(), "this model takes `{takes}`");
    require!(["ko", "en"].iter().any(|code| asked.body[takes] == *code), "the household's language is not given");
    Ok(())
}

fn responses(asked: &Asked) -> Checked {
    require!(asked.body["store"] == false, "the conversation would be stored");
    require!(list(&asked.body["tools"]).iter().all(|tool| tool["strict"].is_boolean()), "`strict` is left to chance");
    require!(asked.body["reasoning"]["effort"] != "minimal", "the effort `minimal` is not supported");
    let mut calls = Calls::default();
    let mut reasoned = false;
    for (index, item) in asked.items().iter().enumerate() {
        let from_model = |item: &Value| item["type"] == "function_call" || item["role"] == "assistant";
        match item["type"].as_str() {
            Some("reasoning") => {
                let own = format!("{ENCRYPTED}{}", asked.model());
                require!(item["encrypted_content"] == own.as_str(), "invalid_encrypted_content");
                let followed = asked.items().get(index + 1).is_some_and(|next| next["id"].is_string());
                require!(followed, "a reasoning item was provided without its required following item");
                reasoned = true;
            }
            Some("function_call") => calls.open(&item["call_id"], &item["name"])?,
            Some("function_call_output") => calls.close(&item["call_id"])?,
            _ => {}
        }
        if from_model(item) && item["id"].is_string() && asked.provider == Provider::OpenAi {
            require!(reasoned, "item {} was provided without its required reasoning item", item["id"]);
        }
        reasoned &= from_model(item) || item["type"] == "reasoning";
    }
    calls.all_answered()
}

fn completions(asked: &Asked) -> Checked {
    let mut calls = Calls::default();
    for message in asked.items() {
        if message["role"] == "tool" {
            require!(message["content"].is_string(), "a tool message holds only text");
            calls.close(&message["tool_call_id"])?;
            continue;
        }
        calls.all_answered()?;
        let silent = message["content"].is_null() || message["content"] == "";
        require!(!silent || message["tool_calls"].is_array(), "a message is empty");
        for call in list(&message["tool_calls"]) {
            let arguments = call["function"]["arguments"].as_str().unwrap_or_default();
            require!(serde_json::from_str::<Map<_, _>>(arguments).is_ok(), "arguments are not an object: {arguments}");
            require!(asked.provider == Provider::Gemini || call["extra_content"].is_null(), "unknown `extra_content`");
            calls.open(&call["id"], &call["function"]["name"])?;
        }
    }
    calls.all_answered()
}

fn gemini(asked: &Asked) -> Checked {
    let known = ["model", "messages", "tools", "tool_choice", "max_tokens", "reasoning_effort", "temperature"];
    for field in asked.body.as_object().into_iter().flat_map(Map::keys) {
        require!(known.contains(&field.as_str()), "Unknown name \"{field}\": Cannot find field.");
    }
    require!(asked.parts().all(|part| part["type"] != "file"), "Invalid content part type: file");
    require!(asked.items().iter().any(|item| item["role"] == "user"), "contents is not specified");
    let this_turn = asked.items().iter().rev().take_while(|message| message["role"] != "user");
    for first in this_turn.filter_map(|message| message["tool_calls"].get(0)) {
        let signature = first["extra_content"]["google"]["thought_signature"].as_str().unwrap_or_default();
        let signed = signature.starts_with(SIGNATURE) || signature == "skip_thought_signature_validator";
        require!(signed, "Function call is missing a thought_signature");
    }
    Ok(())
}

fn is_name(name: &str) -> bool {
    (1..=64).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}

/// Pairs calls with their results.
#[derive(Default)]
struct Calls<'a> {
    seen: HashSet<&'a Value>,
    open: HashSet<&'a Value>,
}

impl<'a> Calls<'a> {
    fn open(&mut self, id: &'a Value, name: &Value) -> Checked {
        require!(id.as_str().is_some_and(is_name) && self.seen.insert(id), "the call id {id} is invalid or used twice");
        require!(name.as_str().is_some_and(is_name), "the function name {name} is invalid");
        self.open.insert(id);
        Ok(())
    }

    fn close(&mut self, id: &Value) -> Checked {
        require!(self.open.remove(id), "No tool call found for the output with id {id}");
        Ok(())
    }

    fn all_answered(&self) -> Checked {
        require!(self.open.is_empty(), "No tool output found for the calls {:?}", self.open);
        Ok(())
    }
}
