//! What a tool is. Write one as a [`Tool`]; the gate sees it as a [`ToolPort`].

mod effect;
mod schema;

use std::time::Duration;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[cfg(test)]
pub use effect::MockPermit;
pub use effect::{Effect, Instructions, Permit, ProposedAction, Refusal};

use crate::base::{Caller, Place, StoreError};
use crate::transcript::Media;

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(120);

#[async_trait]
pub trait Tool: Send + Sync {
    const NAME: &'static str;
    /// Sent with every request, like the doc comments of `Args`, so each word is paid for.
    const DESCRIPTION: &'static str;
    type Args: DeserializeOwned + JsonSchema + Send;

    /// Whether a conversation held there is given this tool.
    fn offered(&self, _place: &Place) -> bool {
        true
    }

    /// What the call would do, as far as its arguments tell. It asks `permit` for what it learns later.
    fn plan(&self, caller: &Caller, args: &Self::Args) -> Plan;

    /// It may be dropped at any await, by `/stop` or its time limit, and must leave nothing running.
    async fn call(&self, caller: &Caller, permit: &dyn Permit, args: Self::Args) -> ToolResult;
}

#[cfg_attr(test, mockall::automock)]
#[async_trait]
pub trait ToolPort: Send + Sync {
    fn name(&self) -> &str;

    /// `None` where the tool is not offered.
    fn spec(&self, place: &Place) -> Option<ToolSpec>;

    /// # Errors
    /// The arguments don't fit the schema.
    fn plan(&self, caller: &Caller, arguments: &str) -> Result<Plan, ToolError>;

    /// # Errors
    /// Anything that went wrong, in words that the model can act on.
    #[allow(unused_parens, reason = "mockall needs the bound spelled out")]
    async fn call<'a>(&self, caller: &Caller, permit: &'a (dyn Permit + 'a), arguments: &str) -> ToolResult;
}

#[async_trait]
impl<T: Tool> ToolPort for T {
    fn name(&self) -> &str {
        T::NAME
    }

    fn spec(&self, place: &Place) -> Option<ToolSpec> {
        self.offered(place).then(|| ToolSpec {
            name: T::NAME.into(),
            description: T::DESCRIPTION.into(),
            parameters: schema::of::<T::Args>(),
        })
    }

    fn plan(&self, caller: &Caller, arguments: &str) -> Result<Plan, ToolError> {
        Ok(Tool::plan(self, caller, &schema::decode(arguments)?))
    }

    async fn call<'a>(&self, caller: &Caller, permit: &'a (dyn Permit + 'a), arguments: &str) -> ToolResult {
        Tool::call(self, caller, permit, schema::decode(arguments)?).await
    }
}

/// A tool as the model is told of it. Optional arguments are left out of `required`, so it is not strict.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    pub parameters: serde_json::Value,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    pub proposed: ProposedAction,
    /// Waiting for a member doesn't count.
    pub time_limit: Duration,
}

impl Plan {
    /// A call that only reads, and so may run beside others.
    pub fn read() -> Self {
        Self::of(ProposedAction::new([Effect::Read], ""))
    }

    /// Everyday writing, such as a note or a list item.
    pub fn write() -> Self {
        Self::of(ProposedAction::new([Effect::Write], ""))
    }

    pub fn of(proposed: ProposedAction) -> Self {
        Self { proposed, time_limit: DEFAULT_TIME_LIMIT }
    }

    pub fn within(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }
}

pub type ToolResult = Result<Output, ToolError>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Output {
    pub text: String,
    pub media: Vec<Media>,
    /// Strangers may have written it.
    pub outside: bool,
    /// The web's own words, where `text` is a model's account of them. Links in them count as given.
    pub source: String,
    /// It shows a passing state, such as a web page, and is worth little once a newer one does.
    pub fleeting: bool,
    /// The call changed this conversation's stored prompt or entries, which must be read again.
    pub rewrote_history: bool,
}

impl Output {
    pub fn outside(text: impl Into<String>) -> Self {
        Self { outside: true, ..Self::from(text.into()) }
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
