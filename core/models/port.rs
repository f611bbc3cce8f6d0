//! One try at one model.

use std::time::Duration;

use async_trait::async_trait;

use super::{FinishReason, Model, Recording, Request, Usage};
use crate::transcript::Reply;

/// It neither retries nor gives up waiting: [`super::Models`] does both.
#[cfg_attr(test, mockall::automock)]
#[async_trait]
pub trait LlmPort: Send + Sync {
    /// # Errors
    /// [`LlmError`] says what to do next.
    async fn complete<'a>(&self, model: &Model, request: &Request<'a>) -> Result<Completion, LlmError>;

    /// # Errors
    /// Likewise.
    async fn transcribe(&self, model: &Model, recording: &Recording) -> Result<Transcription, LlmError>;
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completion {
    pub reply: Reply,
    pub stop: FinishReason,
    /// `None` if the server didn't say.
    pub usage: Option<Usage>,
    /// The model tried to make a call, and its server could not read that.
    pub malformed_call: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Transcription {
    pub text: String,
    pub usage: Option<Usage>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LlmError {
    /// Try again.
    #[error("throttled")]
    Throttled { retry_after: Option<Duration> },
    /// Try again. It was unreachable, or failed on its side.
    #[error("{0}")]
    Unavailable(String),
    /// Try again. The request was sent and no whole answer came, so it may be billed.
    #[error("{0}")]
    ConnectionLost(String),
    /// Try again.
    #[error("no answer in time")]
    TimedOut,
    /// Ask another model until the provider's day is over. The account's other models have quotas of their own.
    #[error("the day's quota is used up")]
    DailyQuota,
    /// Ask its successor. It is retired, or closed to this account. The text is the provider's.
    #[error("{0}")]
    Retired(String),
    /// Only the owner can mend it.
    #[error("the key was refused")]
    BadKey,
    /// Only the owner can mend it.
    #[error("the account is spent")]
    NoCredit,
    /// Send less.
    #[error("the request is too long")]
    TooLong,
    /// Send it without its images and files.
    #[error("an image or file was rejected")]
    BadMedia,
    /// Ask another model. The text is the provider's.
    #[error("{0}")]
    Rejected(String),
}
