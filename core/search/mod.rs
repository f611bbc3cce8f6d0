//! Finding things in documents, memory and past conversations.

mod bm25;
mod document;
mod english;
mod findings;
mod korean;
mod period;
mod query;
mod rank;
mod scope;
mod terms;
#[cfg(test)]
mod tests;
mod tool;
mod words;

use async_trait::async_trait;

pub use bm25::{Count, TermStats};
pub use document::{Source, sections, spoken};
pub use findings::{Findings, Hit, Said};
pub use period::Period;
pub use query::Query;
pub use rank::{Candidate, rank};
pub use scope::{Collection, SearchScope};
pub use terms::{TERMS_VERSION, terms};
pub use tool::SearchDoc;

use crate::base::{Scope, StoreResult};

#[cfg_attr(test, mockall::automock)]
#[async_trait]
pub trait Index: Send + Sync {
    /// Searches things as they are now, whoever changed them.
    ///
    /// # Errors
    /// The index cannot be written, as on a full disk.
    async fn search(&self, scope: SearchScope, query: Query, limit: usize) -> StoreResult<Findings>;

    /// The first `limit` things that members and u1z said to each other in the period, oldest first.
    async fn said(&self, scope: SearchScope, period: Period, limit: usize) -> StoreResult<Vec<Said>>;

    /// Erases what the index still holds of text that has gone from the household's memory,
    /// or from this scope's memory and conversations. Call it once the originals are changed.
    async fn purge(&self, scope: Scope) -> StoreResult<()>;
}
