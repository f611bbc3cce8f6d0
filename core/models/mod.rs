//! Asking a model: every call passes here.

mod ask;
mod asking;
mod budget;
mod ledger;
mod lineup;
mod money;
mod port;
mod settings;
#[cfg(test)]
mod tests;
mod usage;

#[cfg(test)]
pub use ask::MockAsk;
pub use ask::{Answer, Ask, AskError, BYTES_PER_TOKEN, Purpose, Recording, Request, Role, Stop};
pub use asking::Models;
pub use budget::{Budget, DEFAULT_DAILY_BUDGET};
pub use ledger::{Charge, LedgerStore, Span, Spending, Spent, Totals};
pub use lineup::{Lineup, Model, Provider, Service};
pub use money::{Price, Usage, Usd};
pub use port::{Completion, LlmError, LlmPort, Transcription};
pub use settings::{Api, Effort, ModelSettings};
pub use usage::UsageControls;
