//! Scenarios: mcp.
