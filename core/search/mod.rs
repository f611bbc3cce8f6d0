//! Finding things in documents, memory and past conversations.

mod bm25;
mod document;
mod english;
mod findings;
mod korean;
mod query;
mod rank;
mod reach;
mod terms;
#[cfg(test)]
mod tests;
mod tool;
mod words;

use async_trait::async_trait;

pub use bm25::{Count, Posting, TermStats, rough_scores};
pub use document::{SECTION_BYTES, Source, sections, spoken};
pub use findings::{Findings, Hit};
pub use query::Query;
pub use rank::{Candidate, rank};
pub use reach::{Collection, SearchScope};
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
    async fn search(&self, reach: SearchScope, query: Query, limit: usize) -> StoreResult<Findings>;
}

/// Takes what was forgotten out of the search index.
#[cfg_attr(test, mockall::automock)]
#[async_trait]
pub trait Purge: Send + Sync {
    /// Erases the index's copy of the household's memory, and of this scope's memory and conversations.
    /// Call it once the originals are changed: the next search reads them again.
    async fn purge(&self, scope: Scope) -> StoreResult<()>;
}
