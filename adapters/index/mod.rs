//! The search index.

use async_trait::async_trait;
use u1z_core::base::{Scope, Stored};
use u1z_core::search::Purge;

/// Not built yet, so it holds nothing to purge.
pub struct SearchIndex;

#[async_trait]
impl Purge for SearchIndex {
    async fn purge(&self, _scope: Scope) -> Stored<()> {
        Ok(())
    }
}
