//! Scenarios: hostile.
