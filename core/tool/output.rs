//! What a call comes to: its output, or its error.

use super::Refusal;
use crate::base::StoreError;
use crate::transcript::{Media, Receipt};

pub type ToolResult = Result<Output, ToolError>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Output {
    /// For the model.
    pub text: String,
    pub media: Vec<Media>,
    /// For the member, under the turn's answer.
    pub receipt: Option<Receipt>,
    pub next: Next,
    /// Strangers may have written it.
    pub outside: bool,
    /// The web's own words, where `text` is a model's account of them. Links in them count as given.
    pub source: String,
    /// It shows a passing state, such as a web page, and is worth little once a newer one does.
    pub fleeting: bool,
    /// The call changed this conversation's stored prompt or entries, which must be read again.
    pub rewrote_history: bool,
}

/// Whether the model has to read an output before the turn can end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Next {
    /// It does: this is what it asked for, or there is something to remark on.
    #[default]
    AskModel,
    /// The receipt says it all, but the model has not said that it is finished.
    AskUnlessLast,
    /// The receipt says it all, and the call had `last`.
    EndTurn,
}

impl Output {
    pub fn outside(text: impl Into<String>) -> Self {
        Self { outside: true, ..Self::from(text.into()) }
    }

    /// A change that went just as it was asked for.
    pub fn changed(text: impl Into<String>, receipt: Receipt) -> Self {
        Self { receipt: Some(receipt), next: Next::AskUnlessLast, ..Self::from(text.into()) }
    }

    /// Adds what the model must hear of even after `last`: a clash, an ambiguity, a change of who sees something.
    pub fn with_remark(self, remark: impl AsRef<str>) -> Self {
        Self { text: format!("{}\n{}", self.text, remark.as_ref()), next: Next::AskModel, ..self }
    }
}

impl From<String> for Output {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl From<&str> for Output {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

/// What went wrong, for the model. It counts as u1z's own words, so it holds no outside content.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ToolError(pub String);

impl ToolError {
    pub fn new(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }
}

impl From<StoreError> for ToolError {
    fn from(error: StoreError) -> Self {
        Self(error.0)
    }
}

impl From<Refusal> for ToolError {
    fn from(refusal: Refusal) -> Self {
        Self(refusal.0)
    }
}
