//! The browser and MCP servers.

use super::{Base, Features};

pub async fn wire(_base: &Base, _features: &mut Features) -> anyhow::Result<()> {
    Ok(())
}
