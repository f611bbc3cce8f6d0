//! Scenarios: terminal.
