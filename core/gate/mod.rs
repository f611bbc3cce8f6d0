//! The one way from a model's call to a tool.

mod host;
mod payment;

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use serde::Deserialize;

pub use host::{BadHost, HostName};
pub use payment::PaymentDomains;

use crate::base::{Caller, Clock, Place, within};
use crate::tool::{Deed, Effect, Output, Permit, Refusal, ToolError, ToolPort, ToolResult, ToolSpec};
use crate::transcript::{Call, Entry};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GateSettings {}

/// What a turn needs of its tools.
#[async_trait]
pub trait Toolbox: Send + Sync {
    /// The tools that a conversation held there is given, always in the same order.
    fn specs(&self, place: &Place) -> Vec<ToolSpec>;

    /// Whether the call may run beside others.
    fn only_reads(&self, caller: &Caller, call: &Call) -> bool;

    /// Judges and runs a call made after `entries`. A failure or refusal is an output too.
    async fn run(&self, caller: &Caller, entries: &[Entry], call: &Call) -> Output;
}

pub struct Gate {
    tools: Vec<Arc<dyn ToolPort>>,
    clock: Arc<dyn Clock>,
}

impl Gate {
    pub fn new(tools: Vec<Arc<dyn ToolPort>>, clock: Arc<dyn Clock>) -> Self {
        Self { tools, clock }
    }

    fn tool(&self, name: &str) -> Result<&dyn ToolPort, ToolError> {
        let found = self.tools.iter().find(|tool| tool.name() == name);
        found.map(Arc::as_ref).ok_or_else(|| ToolError(format!("There is no tool named {name}.")))
    }

    async fn try_run(&self, caller: &Caller, call: &Call) -> ToolResult {
        let tool = self.tool(&call.name)?;
        let plan = tool.plan(caller, &call.arguments)?;
        self.ask(plan.deed).await?;
        let done = within(&*self.clock, plan.time_limit, tool.call(caller, self, &call.arguments)).await;
        done.unwrap_or_else(|| Err(ToolError::new("It ran out of time.")))
    }
}

#[async_trait]
impl Permit for Gate {
    async fn ask(&self, deed: Deed) -> Result<(), Refusal> {
        match deed.effects.iter().all(|effect| matches!(effect, Effect::Read | Effect::Write | Effect::Open(_))) {
            true => Ok(()),
            false => Err(Refusal("That is not allowed.".into())),
        }
    }

    async fn ran_for(&self, limit: Duration) {
        self.clock.sleep(limit).await;
    }
}

#[async_trait]
impl Toolbox for Gate {
    fn specs(&self, place: &Place) -> Vec<ToolSpec> {
        self.tools.iter().filter_map(|tool| tool.spec(place)).collect()
    }

    fn only_reads(&self, caller: &Caller, call: &Call) -> bool {
        let plan = self.tool(&call.name).and_then(|tool| tool.plan(caller, &call.arguments));
        plan.is_ok_and(|plan| plan.deed.effects.contains(&Effect::Read) && !plan.deed.effects.contains(&Effect::Write))
    }

    async fn run(&self, caller: &Caller, _entries: &[Entry], call: &Call) -> Output {
        self.try_run(caller, call).await.unwrap_or_else(|error| format!("Error: {error}").into())
    }
}
