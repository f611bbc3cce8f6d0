//! Models and their ledger.

use std::sync::Arc;
use u1z_core::models::Ask;

use super::{Base, Features};

pub fn wire(_base: &Base, _features: &mut Features) -> anyhow::Result<Arc<dyn Ask>> {
    anyhow::bail!("not built yet")
}
