//! What a provider's error means for the next move.

use std::time::Duration;

use async_openai::error::OpenAIError;
use reqwest::StatusCode;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use u1z_core::base::text::head;
use u1z_core::models::LlmError;

use crate::http::cause;

// Providers share no codes, so these are looked for in the whole body, in lower case.
const BAD_KEY: &[&str] =
    &["invalid_api_key", "api_key_invalid", "valid api key", "api key expired", "reported as leaked"];
const NO_CREDIT: &[&str] = &[
    "insufficient_quota",
    "credit_balance_exhausted",
    "spend_limit_exceeded",
    "billing_hard_limit",
    "billing_not_active",
    "credits are depleted",
    "spending cap",
];
/// Gemini's, as in `GenerateRequestsPerDayPerProjectPerModel`.
const DAILY_QUOTA: &[&str] = &["perday"];
const RETIRED: &[&str] = &["model_not_found", "no longer available", "is not found for api version"];
const TOO_LONG: &[&str] = &[
    "context_length_exceeded",
    "context length",
    "context size",
    "context window",
    "input token count",
    "prompt is too long",
    "string_above_max_length",
];
const MEDIA: &[&str] = &["image", "multimodal", "mmproj"];
const STALE_REPLAY: &[&str] =
    &["encrypted_content", "encrypted content", "thought signature", "thought_signature", "'rs_", "reasoning_content"];

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    /// `None` if no proper answer came.
    status: Option<StatusCode>,
    /// The connection was made, and broke before the answer was whole.
    is_cut_off: bool,
    retry_after: Option<Duration>,
    message: String,
    /// In lower case.
    body: String,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum ErrorBody {
    /// Gemini's.
    Listed([Wrapped; 1]),
    Wrapped(Wrapped),
    Bare(ErrorDetails),
}

#[derive(Deserialize)]
struct Wrapped {
    error: ErrorDetails,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum ErrorDetails {
    /// Ollama's.
    Text(String),
    Object {
        message: Option<String>,
        details: Option<Vec<RetryInfo>>,
    },
    Unknown(IgnoredAny),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RetryInfo {
    retry_delay: Option<String>,
}

impl Failure {
    pub async fn read(response: reqwest::Response) -> Self {
        let header = response.headers().get("retry-after").and_then(|value| value.to_str().ok());
        let retry_after = header.and_then(seconds);
        let status = response.status();
        let failure = Self::new(status, &response.text().await.unwrap_or_default());
        Self { retry_after: retry_after.or(failure.retry_after), ..failure }
    }

    pub fn new(status: StatusCode, body: &str) -> Self {
        let error = match serde_json::from_str(body) {
            Ok(ErrorBody::Listed([Wrapped { error }]) | ErrorBody::Wrapped(Wrapped { error })) => error,
            Ok(ErrorBody::Bare(error @ ErrorDetails::Object { .. })) => error,
            Ok(ErrorBody::Bare(_)) | Err(_) => ErrorDetails::Unknown(IgnoredAny),
        };
        let (said, details) = match error {
            ErrorDetails::Text(said) => (Some(said), None),
            ErrorDetails::Object { message, details } => (message, details),
            ErrorDetails::Unknown(_) => (None, None),
        };
        let mut delays = details.into_iter().flatten().filter_map(|detail| detail.retry_delay);
        Self {
            status: Some(status),
            is_cut_off: false,
            retry_after: delays.find_map(|delay| seconds(delay.strip_suffix('s')?)),
            message: said
                .map_or_else(|| status.to_string(), |said| format!("{} {}", status.as_u16(), head(&said, 400))),
            body: body.to_lowercase(),
        }
    }

    /// A body that came with a 200, yet holds no answer.
    pub fn in_place_of_answer(body: &Value) -> Self {
        let failure = Self::new(StatusCode::BAD_GATEWAY, &body.to_string());
        match failure.mentions(&["rate_limit_exceeded"]) {
            true => Self { status: Some(StatusCode::TOO_MANY_REQUESTS), ..failure },
            false => failure,
        }
    }

    pub fn wants_alternation(&self) -> bool {
        self.mentions(&["must alternate"])
    }

    pub fn wants_reasoning(&self) -> bool {
        self.mentions(&["reasoning_content"]) && self.mentions(&["missing", "must be passed"])
    }

    pub fn rejects_replay(&self) -> bool {
        self.mentions(STALE_REPLAY)
    }

    pub fn classify(self, has_media: bool) -> LlmError {
        if self.is_cut_off {
            return LlmError::ConnectionLost(self.message);
        }
        let Some(status) = self.status else { return LlmError::Unavailable(self.message) };
        match status.as_u16() {
            401 => LlmError::BadKey,
            402 => LlmError::NoCredit,
            _ if self.mentions(BAD_KEY) => LlmError::BadKey,
            _ if self.mentions(NO_CREDIT) => LlmError::NoCredit,
            429 if self.mentions(DAILY_QUOTA) => LlmError::DailyQuota,
            400 | 403 | 404 | 410 if self.mentions(RETIRED) => LlmError::Retired(self.message),
            // More than the account may send in a minute, which no wait mends.
            429 if self.mentions(&["request too large"]) => LlmError::TooLong,
            429 => LlmError::Throttled { retry_after: self.retry_after },
            _ if self.mentions(TOO_LONG) => LlmError::TooLong,
            // Providers often don't say which part they disliked, and a conversation must not stay stuck on it.
            400 | 413 | 415 | 422 if has_media => LlmError::BadMedia,
            500 if has_media && self.mentions(MEDIA) => LlmError::BadMedia,
            413 => LlmError::TooLong,
            408 | 409 | 500.. => LlmError::Unavailable(self.message),
            _ => LlmError::Rejected(self.message),
        }
    }

    fn mentions(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.body.contains(phrase))
    }
}

impl From<OpenAIError> for Failure {
    fn from(error: OpenAIError) -> Self {
        let is_cut_off = matches!(&error, OpenAIError::Reqwest(error) if !error.is_connect() && !error.is_builder());
        let message = match error {
            OpenAIError::Boxed(boxed) => match boxed.downcast() {
                Ok(failure) => return *failure,
                Err(other) => other.to_string(),
            },
            OpenAIError::JSONDeserialize(..) => "the answer is not JSON; check the server's address".into(),
            other => cause(&other),
        };
        Self { status: None, is_cut_off, retry_after: None, message, body: String::new() }
    }
}

fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.trim().parse().ok()?).ok()
}
