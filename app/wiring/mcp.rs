//! MCP servers.

use std::sync::Arc;

use u1z_adapters::mcp::{Mcp, Server};

use super::{Base, Features, files};

pub fn wire(base: &Base, features: &mut Features) {
    let Base { settings, redactor, .. } = base;
    let servers = settings.config.mcp.iter().map(|(name, server)| {
        Server::new(name, server, &settings.home, |variable| settings.env.secret(variable), redactor)
    });
    features.tools.push(Arc::new(Mcp::new(servers.collect(), files::viewer(base))));
}
