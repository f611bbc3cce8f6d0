//! The gate and the password store.

use std::sync::Arc;
use u1z_core::files::Overflow;
use u1z_core::gate::{Gate, Toolbox};

use super::{Base, Features};

/// Comes last, because it takes every tool.
pub fn wire(
    base: &Base,
    _overflow: Option<Arc<dyn Overflow>>,
    features: &mut Features,
) -> anyhow::Result<Arc<dyn Toolbox>> {
    Ok(Arc::new(Gate::new(std::mem::take(&mut features.tools), base.clock.clone())))
}
