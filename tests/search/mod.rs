//! Scenarios: search.
