//! Tavily and YouTube.

use std::sync::Arc;
use u1z_core::models::Ask;

use super::{Base, Features};

pub fn wire(_base: &Base, _models: &Arc<dyn Ask>, _features: &mut Features) -> anyhow::Result<()> {
    Ok(())
}
