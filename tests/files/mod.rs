//! Scenarios: files.
