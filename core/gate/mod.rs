//! The one way from a model's call to a tool.

mod approvals;
mod asked;
mod card;
mod cut_links;
mod host;
mod known;
mod links;
mod notices;
mod output;
mod payment;
mod policy;
mod running;
mod sites;
mod stopwatch;
mod stored_hosts;
#[cfg(test)]
mod tests;
mod turn_memory;
mod waiting;

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use serde::Deserialize;

pub use approvals::Approvals;
pub use asked::Recipients;
pub use cut_links::CutLinks;
pub use host::{BadHost, HostName};
pub use known::{ApprovedHosts, KnownHosts};
pub use output::OutputLimit;
pub use payment::PaymentDomains;
pub use sites::SitesCommand;
pub use turn_memory::TurnMemory;
pub use waiting::{Decisions, Ending, RequestStore, TurnLocks, WaitingChanges, WaitingRequest};

use crate::base::{Caller, Clock, Lifecycle, Place, TurnOutcome};
use crate::secrets::Vault;
use crate::tool::{Effect, Output, Permit, Plan, ToolError, ToolPort, ToolResult, ToolSpec};
use crate::transcript::{Call, Entry};
use running::RunningCall;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GateSettings {
    approval_seconds: NonZeroU32,
}

impl Default for GateSettings {
    fn default() -> Self {
        Self { approval_seconds: const { NonZeroU32::new(600).unwrap() } }
    }
}

impl GateSettings {
    /// How long a question about a password, a connection, a browser's request or an outside service stays open.
    pub fn timeout(&self) -> Duration {
        Duration::from_secs(self.approval_seconds.get().into())
    }
}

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
    pub tools: Vec<Arc<dyn ToolPort>>,
    pub recipients: Recipients,
    pub payment: PaymentDomains,
    pub known: KnownHosts,
    pub cut_links: CutLinks,
    pub vault: Arc<Vault>,
    pub approvals: Arc<Approvals>,
    pub waiting: WaitingChanges,
    pub turns: TurnMemory,
    pub output: OutputLimit,
    pub clock: Arc<dyn Clock>,
}

impl Gate {
    fn plan(&self, caller: &Caller, call: &Call) -> Result<(&dyn ToolPort, Plan), ToolError> {
        let offered = self.tools.iter().find(|tool| tool.name() == call.name && tool.spec(&caller.place).is_some());
        let tool = offered.ok_or_else(|| ToolError(format!("There is no tool named {}.", call.name)))?;
        Ok((tool.as_ref(), tool.plan(caller, &call.arguments)?))
    }

    /// What a call sets out to do. One that cannot run does nothing.
    fn effects(&self, caller: &Caller, call: &Call) -> Vec<Effect> {
        self.plan(caller, call).map(|(_, plan)| plan.proposed.effects).unwrap_or_default()
    }

    async fn attempt(&self, caller: &Caller, permit: &dyn Permit, call: &Call) -> ToolResult {
        let (tool, Plan { proposed, time_limit }) = self.plan(caller, call)?;
        permit.ask(proposed).await?;
        tokio::select! {
            biased;
            done = tool.call(caller, permit, &call.arguments) => done,
            () = permit.ran_for(time_limit) => {
                Err(ToolError(format!("It was stopped after {} seconds, unfinished.", time_limit.as_secs())))
            }
        }
    }
}

#[async_trait]
impl Toolbox for Gate {
    fn specs(&self, place: &Place) -> Vec<ToolSpec> {
        self.tools.iter().filter_map(|tool| tool.spec(place)).collect()
    }

    fn only_reads(&self, caller: &Caller, call: &Call) -> bool {
        let effects = self.effects(caller, call);
        let looks = |effect: &Effect| matches!(effect, Effect::Read | Effect::Browse | Effect::Open(_));
        effects.contains(&Effect::Read) && effects.iter().all(looks)
    }

    async fn run(&self, caller: &Caller, entries: &[Entry], call: &Call) -> Output {
        self.vault.recall().await;
        let running = RunningCall::start(self, caller, entries, call);
        let done = self.attempt(caller, &running, call).await;
        if let Some(told) = running.waiting() {
            return told.into();
        }
        let mut output = done.unwrap_or_else(|error| format!("Error: {error}").into());
        output.outside |= running.has_reached_out();
        if output.text.len() > output::MOST_SHOWN && self.effects(caller, call).iter().any(links::gives_links) {
            self.cut_links.keep(caller.conversation, call, &output.text);
        }
        self.cut_links.keep(caller.conversation, call, &output.source);
        output.text = self.output.apply(caller, output.text).await;
        output
    }
}

#[async_trait]
impl Lifecycle for Gate {
    async fn turn_ended(&self, place: &Place, outcome: TurnOutcome) {
        self.turns.clear(place.channel);
        let asked = match outcome {
            TurnOutcome::Stopped => {
                self.approvals.forget_messages(place.channel);
                self.waiting.drop_gathered(place.channel).await
            }
            TurnOutcome::Answered | TurnOutcome::Failed | TurnOutcome::OverBudget => {
                self.waiting.post_gathered(Some(place.channel)).await
            }
        };
        if let Err(error) = asked {
            tracing::error!("cannot ask for approval until the next turn: {error}");
        }
    }
}
