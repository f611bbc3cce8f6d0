//! Scenarios: backup.
