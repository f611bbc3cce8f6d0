//! Asking a model: every call passes here.

mod asking;
mod budget;
mod failover;
mod gateway;
mod known_models;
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

pub use asking::Models;
pub use budget::{Budget, DEFAULT_DAILY_BUDGET};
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
