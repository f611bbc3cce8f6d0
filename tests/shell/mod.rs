//! Scenarios: shell.
