//! Asking a model: every call passes here.

mod budget;
mod catalogue;
mod failover;
mod gateway;
mod ledger;
mod model_roles;
mod money;
mod paid_calls;
mod port;
mod reply_text;
mod settings;
#[cfg(test)]
mod tests;
mod usage;

pub use budget::{Budget, DEFAULT_DAILY_BUDGET};
pub use failover::Models;
#[cfg(test)]
pub use gateway::MockModelGateway;
pub use gateway::{Answer, BYTES_PER_TOKEN, FinishReason, ModelError, ModelGateway, Purpose, Recording, Request, Role};
pub use ledger::{Charge, LedgerStore, Spending, SpendingPeriod, Spent, Totals};
pub use model_roles::{Model, ModelRoles, Provider, Service};
pub use money::{Price, Usage, Usd};
pub use paid_calls::{WEB_SERVICE, WebCredits};
pub use port::{Completion, LlmError, LlmPort, Transcription};
pub use settings::{Api, Effort, ModelSettings};
pub use usage::UsageControls;
