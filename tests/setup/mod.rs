//! Scenarios: setup.
