//! Scenarios: memory.
