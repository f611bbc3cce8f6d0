//! MCP servers.

use super::{Base, Features};

pub fn wire(_base: &Base, _features: &mut Features) -> anyhow::Result<()> {
    Ok(())
}
