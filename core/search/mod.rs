//! Finding things in documents, memory and past conversations.

use async_trait::async_trait;

use crate::base::{Scope, Stored};

/// Takes what was forgotten out of the search index.
#[cfg_attr(test, mockall::automock)]
#[async_trait]
pub trait Purge: Send + Sync {
    /// Erases the index's copy of the household's memory, and of this scope's memory and conversations.
    /// Call it once the originals are changed: the next search reads them again.
    async fn purge(&self, scope: Scope) -> Stored<()>;
}
