//! `[models]` in `config.toml`.

use std::num::NonZeroU32;

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use url::Url;

use super::{Price, Usd};
use crate::base::is_web;

const SMALLEST_CONTEXT: u64 = 2048;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelSettings {
    pub(super) main: Option<ModelEntry>,
    pub(super) light: Option<ModelEntry>,
    pub(super) tiny: Option<ModelEntry>,
    pub(super) voice: Option<ModelEntry>,
    /// How long one try may take.
    pub(super) timeout_seconds: Option<NonZeroU32>,
    /// The wait before the second try. That before the third is twice as long.
    pub(super) retry_wait_ms: Option<u16>,
}

impl ModelSettings {
    /// Whether it names no model to talk with.
    pub fn is_empty(&self) -> bool {
        self.main.is_none() && self.light.is_none() && self.tiny.is_none()
    }
}

/// A model as the owner names it. What is left out comes from what u1z knows of that name.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ModelEntry {
    #[serde(deserialize_with = "name")]
    pub name: String,
    /// Of a server other than OpenAI's and Gemini's.
    #[serde(default, deserialize_with = "url")]
    pub url: Option<Url>,
    /// The variable that holds the key.
    #[serde(default, deserialize_with = "variable")]
    pub key: Option<String>,
    pub api: Option<Api>,
    #[serde(default, deserialize_with = "context")]
    pub context: Option<u64>,
    pub max_output: Option<NonZeroU32>,
    pub reasoning: Option<Effort>,
    pub price: Option<Price>,
    pub price_per_minute: Option<Usd>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Api {
    Responses,
    ChatCompletions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Effort {
    None,
    Minimal,
    Low,
    Medium,
    High,
    XHigh,
}

/// What comes before `/chat/completions`.
pub(super) fn base_url(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text).ok().filter(|url| is_web(url) && url.query().is_none());
    url.ok_or("write the whole address, such as http://localhost:11434/v1")
}

fn name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    match String::deserialize(deserializer)?.trim() {
        "" => Err(D::Error::custom("the model's name is empty")),
        name => Ok(name.into()),
    }
}

fn url<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Url>, D::Error> {
    base_url(&String::deserialize(deserializer)?).map(Some).map_err(D::Error::custom)
}

/// The ending is what has the value kept out of logs and answers. A pasted key is refused without being shown.
fn variable<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    match String::deserialize(deserializer)? {
        name if name.ends_with("_KEY") || name.ends_with("_TOKEN") => Ok(Some(name)),
        _ => Err(D::Error::custom(
            "`key` names a variable that ends in _KEY or _TOKEN, such as OPENROUTER_API_KEY; the key itself goes in .u1z/.env",
        )),
    }
}

fn context<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u64>, D::Error> {
    match u64::deserialize(deserializer)? {
        ..SMALLEST_CONTEXT => Err(D::Error::custom(format!("`context` is in tokens, at least {SMALLEST_CONTEXT}"))),
        tokens => Ok(Some(tokens)),
    }
}
