//! What the rest of u1z knows of models: roles, requests and answers.

use async_trait::async_trait;

use crate::base::{Caller, ConversationId};
use crate::tool::ToolSpec;
use crate::transcript::{Entry, Reply};

/// For estimates: cautious for English, and about right for Korean.
pub const BYTES_PER_TOKEN: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Main,
    Light,
    /// It only stands in for the others.
    Tiny,
}

/// What a call is paid for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A member is waiting.
    Conversation(ConversationId),
    /// Memory and scheduled tasks, which share half the budget.
    Background,
}

impl Purpose {
    pub fn of(caller: &Caller) -> Self {
        if caller.place.is_job() { Self::Background } else { Self::Conversation(caller.conversation) }
    }
}

/// The same request always gives the same bytes, and more entries only add to them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Request<'a> {
    pub system: &'a str,
    pub tools: &'a [ToolSpec],
    /// With cuts applied: no `Started` or `Cut`, and each reply's calls are followed by their results.
    pub entries: Vec<&'a Entry>,
}

impl Request<'_> {
    /// An estimate, for before the provider has counted.
    pub fn tokens(&self) -> usize {
        let tools = self.tools.iter().map(|tool| tool.description.len() + tool.parameters.to_string().len());
        let entries = self.entries.iter().map(|entry| entry.size());
        (self.system.len() + tools.chain(entries).sum::<usize>()) / BYTES_PER_TOKEN
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answer {
    pub reply: Reply,
    pub stop: FinishReason,
    /// The size of the request and the reply together, as the provider counted it.
    pub tokens: u64,
    /// If another model stood in for the role's own: a line that tells members which, and why.
    pub stand_in: Option<String>,
}

/// Speech to write down.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recording {
    /// With the extension that tells its format, as in `voice-message.ogg`.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Recording {
    /// A guess at its length, by the lowest rate that is usual for its format.
    pub(super) fn seconds(&self) -> u64 {
        let bytes_a_second = match self.name.rsplit('.').next().unwrap_or_default().to_lowercase().as_str() {
            "wav" => 32_000,
            "flac" => 16_000,
            "mp3" | "m4a" => 8000,
            _ => 3000,
        };
        self.bytes.len().div_ceil(bytes_a_second) as u64
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FinishReason {
    #[default]
    Done,
    /// It reached the token limit. A call that was cut off is not in the reply.
    CutOff,
    /// The model or a filter declined. The reply has its words, if there were any.
    Refused,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    /// Send less.
    #[error("the request is too long for the model")]
    TooLong,
    /// Send it without its images and files.
    #[error("the provider rejected an image or file")]
    BadMedia,
    /// The day's budget is spent, which is nobody's fault. The text is for members.
    #[error("{0}")]
    OverBudget(String),
    /// Nothing more can be done now. The text is for members, in their language.
    #[error("{0}")]
    Failed(String),
}

#[cfg_attr(test, mockall::automock)]
#[async_trait]
pub trait ModelGateway: Send + Sync {
    /// Checks the budget, retries, lets other roles stand in, and keeps the ledger.
    async fn ask<'a>(&self, role: Role, purpose: Purpose, request: &Request<'a>) -> Result<Answer, ModelError>;

    /// What is said in a recording, under the same budget and ledger. Its errors are for members.
    async fn transcribe(&self, purpose: Purpose, recording: &Recording) -> Result<String, ModelError>;

    /// The name of the model that fills `role`, if any does.
    fn model(&self, role: Role) -> Option<String>;

    /// How many tokens a request to `role` may hold.
    fn window(&self, role: Role) -> u64;
}
