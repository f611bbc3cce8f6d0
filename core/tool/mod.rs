//! What a tool is. Write one as a [`Tool`]; the gate sees it as a [`ToolPort`].

mod arguments;
mod effect;
mod output;
mod schema;

use std::time::Duration;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use arguments::{DecodedArguments, decode, decode_stored, says_last};
#[cfg(test)]
pub use effect::MockPermit;
pub use effect::{Effect, Instructions, Permit, ProposedAction, Refusal};
pub use output::{Next, Output, ToolError, ToolResult};

pub use crate::transcript::Receipt;

use crate::base::{Caller, Place};

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(120);

#[async_trait]
pub trait Tool: Send + Sync {
    const NAME: &'static str;
    /// Sent with every request, like the doc comments of `Args`, so each word is paid for.
    const DESCRIPTION: &'static str;
    /// It is given the argument `last`, with which a receipt can end the turn.
    const TAKES_LAST: bool = false;
    /// Names that models are known to write for an argument, each with the name that they mean.
    const SYNONYMS: &'static [(&'static str, &'static str)] = &[];
    /// The arguments for which `""` is a value. For any other it means that the argument is left out.
    const MAY_BE_EMPTY: &'static [&'static str] = &[];
    type Args: DeserializeOwned + JsonSchema + Send;

    /// The arguments that this call makes use of, if not all. Any other is refused rather than ignored.
    fn uses(&self, _args: &Self::Args) -> Option<&'static [&'static str]> {
        None
    }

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
            parameters: schema::of::<T>(),
        })
    }

    fn plan(&self, caller: &Caller, arguments: &str) -> Result<Plan, ToolError> {
        Ok(Tool::plan(self, caller, &decode(self, arguments)?.args))
    }

    async fn call<'a>(&self, caller: &Caller, permit: &'a (dyn Permit + 'a), arguments: &str) -> ToolResult {
        let DecodedArguments { args, last } = decode(self, arguments)?;
        let mut output = Tool::call(self, caller, permit, args).await?;
        if last && output.next == Next::AskUnlessLast {
            output.next = Next::EndTurn;
        }
        Ok(output)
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
