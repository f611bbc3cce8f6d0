//! A recorded request, read the same way whichever API it used.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use axum::body::Bytes;
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provider {
    OpenAi,
    Gemini,
    Local,
    /// A local server whose chat template insists that user and assistant take turns.
    Alternating,
}

impl Provider {
    pub(super) const ALL: [Self; 4] = [Self::OpenAi, Self::Gemini, Self::Local, Self::Alternating];

    pub(super) fn folder(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Conversation,
    /// It offers no tools: memory, a summary, a video.
    Light,
    Voice,
}

#[derive(Clone, Debug)]
pub struct Asked {
    pub provider: Provider,
    /// `/responses`, `/chat/completions` or `/audio/transcriptions`.
    pub path: &'static str,
    /// As sent; for a transcription, the file.
    pub bytes: Bytes,
    /// For a transcription, the form's fields, with the file's name as `file`.
    pub body: Arc<Value>,
    pub at: Instant,
    /// When its answer left.
    pub answered: Arc<OnceLock<Instant>>,
}

impl Asked {
    pub fn kind(&self) -> Kind {
        if self.path == "/audio/transcriptions" || self.parts().any(|part| part["type"] == "input_audio") {
            Kind::Voice
        } else if self.body["tools"].is_array() || self.model() == "gpt-5.2" {
            Kind::Conversation
        } else {
            Kind::Light
        }
    }

    pub fn model(&self) -> &str {
        self.body["model"].as_str().unwrap_or_default()
    }

    pub fn system(&self) -> String {
        let message = self.items().first().filter(|item| item["role"] == "system");
        text(message.map_or(&self.body["instructions"], |message| &message["content"]))
    }

    /// The names of the tools on offer.
    pub fn tools(&self) -> Vec<String> {
        list(&self.body["tools"]).iter().map(|tool| text(&tool.get("function").unwrap_or(tool)["name"])).collect()
    }

    /// `input` or `messages`.
    pub fn items(&self) -> &[Value] {
        list(self.body.get("input").unwrap_or(&self.body["messages"]))
    }

    pub fn user_texts(&self) -> Vec<String> {
        self.items().iter().filter(|item| item["role"] == "user").map(|item| text(&item["content"])).collect()
    }

    pub fn last_user_text(&self) -> String {
        self.user_texts().pop().unwrap_or_default()
    }

    /// The text of each tool result, oldest first.
    pub fn results(&self) -> Vec<String> {
        self.items().iter().filter(|item| is_result(item)).map(|item| text(content(item))).collect()
    }

    #[track_caller]
    pub fn last_result(&self) -> String {
        self.results().pop().expect("the request holds a tool result")
    }

    /// Whether it ends with tool results, rather than with something said.
    pub fn follows_call(&self) -> bool {
        self.items().last().is_some_and(is_result)
    }

    /// The data URL of each image and PDF.
    pub fn media(&self) -> Vec<String> {
        let url = |part: &Value| {
            let places = ["/image_url", "/image_url/url", "/file_data", "/file/file_data"];
            places.iter().find_map(|place| Some(part.pointer(place)?.as_str()?.to_owned()))
        };
        self.parts().filter_map(url).collect()
    }

    /// Everything that the model reads but the tools: the prompt, messages, arguments and results.
    pub fn text(&self) -> String {
        let mut lines = vec![text(&self.body["instructions"])];
        for item in self.items() {
            lines.extend([text(content(item)), text(&item["arguments"])]);
            lines.extend(list(&item["tool_calls"]).iter().map(|call| text(&call["function"]["arguments"])));
        }
        lines.retain(|line| !line.is_empty());
        lines.join("\n")
    }

    /// Whether it begins with `earlier`, byte for byte, but for the brackets that close that one.
    pub fn extends(&self, earlier: &Self) -> bool {
        earlier.bytes.strip_suffix(b"]}").is_some_and(|prefix| self.bytes.starts_with(prefix))
    }

    pub(super) fn parts(&self) -> impl Iterator<Item = &Value> {
        self.items().iter().flat_map(|item| list(content(item)))
    }
}

pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn is_result(item: &Value) -> bool {
    item["role"] == "tool" || item["type"] == "function_call_output"
}

fn content(item: &Value) -> &Value {
    item.get("output").unwrap_or(&item["content"])
}

fn text(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        parts => list(parts).iter().filter_map(|part| part["text"].as_str()).collect::<Vec<_>>().join("\n"),
    }
}
