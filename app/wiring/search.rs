//! Search.

use std::sync::Arc;

use u1z_adapters::index::SearchIndex;
use u1z_core::search::Purge;

use super::{Base, Features};

pub fn purge(_base: &Base) -> Arc<dyn Purge> {
    Arc::new(SearchIndex)
}

pub fn wire(_base: &Base, _features: &mut Features) -> anyhow::Result<()> {
    Ok(())
}
