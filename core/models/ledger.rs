//! The record of every call and its cost.

use async_trait::async_trait;
use chrono::{DateTime, NaiveDate, Utc};

use super::{Purpose, Usage, Usd};
use crate::base::{ConversationId, Scope, StoreResult};
use crate::outbox::Outgoing;

#[async_trait]
pub trait LedgerStore: Send + Sync {
    /// Enters a call that is about to be made, and gives the entry's id.
    async fn record(&self, charge: Charge) -> StoreResult<i64>;

    /// Puts right an entry whose call has ended, or removes it if that cost nothing.
    async fn settle(&self, id: i64, used: Option<(Usage, Usd)>) -> StoreResult<()>;

    /// The day of the charge that was recorded last.
    async fn last_day(&self) -> StoreResult<Option<NaiveDate>>;

    async fn spent(&self, day: NaiveDate) -> StoreResult<Spent>;

    /// A row for each day and model, oldest first.
    async fn spending(&self, span: SpendingPeriod) -> StoreResult<Vec<Spending>>;

    /// Raises that day's limit to `limit`, unless it is that high already.
    async fn extend(&self, day: NaiveDate, limit: Usd) -> StoreResult<()>;

    /// Queues the posts, unless a notice of that name was given that day.
    async fn notify_once(&self, day: NaiveDate, name: String, posts: Vec<Outgoing>) -> StoreResult<()>;

    async fn scope_of(&self, conversation: ConversationId) -> StoreResult<Option<Scope>>;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Charge {
    pub at: DateTime<Utc>,
    /// The household's day whose budget pays for it.
    pub day: NaiveDate,
    pub purpose: Purpose,
    pub model: String,
    /// What the budget counts: an estimate, until the call is settled.
    pub cost: Usd,
    /// Whether the model's price is known, or `cost` is only assumed.
    pub priced: bool,
}

/// What counts against one day's budget.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spent {
    pub all: Usd,
    pub background: Usd,
    pub extended_to: Option<Usd>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpendingPeriod {
    Conversation(ConversationId),
    /// The first and the last.
    Days(NaiveDate, NaiveDate),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spending {
    pub day: NaiveDate,
    pub model: String,
    pub totals: Totals,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub calls: u64,
    pub input: u64,
    pub cached: u64,
    pub output: u64,
    /// Of the calls whose price is known.
    pub cost: Usd,
    /// The other calls.
    pub unpriced: u64,
}

impl Totals {
    pub fn of<'a>(rows: impl IntoIterator<Item = &'a Spending>) -> Self {
        rows.into_iter().fold(Self::default(), |sum, Spending { totals, .. }| Self {
            calls: sum.calls + totals.calls,
            input: sum.input + totals.input,
            cached: sum.cached + totals.cached,
            output: sum.output + totals.output,
            cost: sum.cost + totals.cost,
            unpriced: sum.unpriced + totals.unpriced,
        })
    }

    /// The share of the input that came from the provider's cache.
    pub fn cached_percent(&self) -> u64 {
        (self.cached * 100 + self.input / 2) / self.input.max(1)
    }
}
