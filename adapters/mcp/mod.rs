//! The tools of MCP servers, behind one tool of u1z's.

mod connection;
mod process;
mod server;
mod settings;
mod shown;
mod tool;

pub use server::Server;
pub use settings::McpSettings;
pub use tool::Mcp;
