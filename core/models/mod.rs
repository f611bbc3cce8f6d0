//! Asking a model: every call passes here.

mod ask;
mod asking;
mod budget;
mod ledger;
mod model_roles;
mod money;
mod port;
mod settings;
#[cfg(test)]
mod tests;
mod usage;

#[cfg(test)]
pub use ask::MockModelGateway;
pub use ask::{Answer, BYTES_PER_TOKEN, FinishReason, ModelError, ModelGateway, Purpose, Recording, Request, Role};
pub use asking::Models;
pub use budget::{Budget, DEFAULT_DAILY_BUDGET};
pub use ledger::{Charge, LedgerStore, Spending, SpendingPeriod, Spent, Totals};
pub use model_roles::{Model, ModelRoles, Provider, Service};
pub use money::{Price, Usage, Usd};
pub use port::{Completion, LlmError, LlmPort, Transcription};
pub use settings::{Api, Effort, ModelSettings};
pub use usage::UsageControls;
