//! Memory and the system prompt.

use std::sync::Arc;
use u1z_core::models::Ask;
use u1z_core::prompt::SystemPrompt;

use super::{Base, Features};

pub fn wire(_base: &Base, _models: &Arc<dyn Ask>, _features: &mut Features) -> anyhow::Result<Arc<dyn SystemPrompt>> {
    anyhow::bail!("not built yet")
}
