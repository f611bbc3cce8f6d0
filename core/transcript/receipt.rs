//! u1z's own word to the member that something was changed.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Names a change in the undo record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ChangeId(pub i64);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    /// Short, in the member's language, and fit for the place where the call was made.
    pub text: String,
    /// What its button undoes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub change: Option<ChangeId>,
}

impl Receipt {
    pub fn new(text: impl Into<String>, change: ChangeId) -> Self {
        Self { text: text.into(), change: Some(change) }
    }

    /// For what cannot be put back, such as a message.
    pub fn without_undo(text: impl Into<String>) -> Self {
        Self { text: text.into(), change: None }
    }
}

impl fmt::Display for ChangeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for ChangeId {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        text.parse().map(Self)
    }
}
