//! The arguments of the `memory` tool, as the model gives them and as transcripts keep them.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::transcript::Call;

pub(super) const TOOL_NAME: &str = "memory";

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    pub(super) action: Action,
    pub(super) text: String,
    pub(super) old: Option<String>,
    /// For the whole family, not only this chat
    #[serde(default)]
    pub(super) household: bool,
}

// Stored calls are read with these names too, so a name that changes needs an alias.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Action {
    Remember,
    Replace,
    Forget,
}

/// A call of the tool in a transcript.
pub(super) struct MemoryCall {
    pub action: Action,
    pub text: String,
}

impl MemoryCall {
    /// `None` for another tool's call. Calls are stored as the model wrote them, so this is as lenient as the tool.
    pub fn of(call: &Call) -> Option<Self> {
        if call.name != TOOL_NAME {
            return None;
        }
        let Args { action, text, .. } = crate::tool::decode_stored(&call.arguments)?;
        Some(Self { action, text })
    }
}
