//! The shell and the editor.

use std::sync::Arc;
use u1z_core::files::Overflow;

use super::{Base, Features};

pub async fn wire(_base: &Base, _features: &mut Features) -> anyhow::Result<Option<Arc<dyn Overflow>>> {
    Ok(None)
}
