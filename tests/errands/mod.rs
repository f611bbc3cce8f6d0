//! Scenarios: errands.
