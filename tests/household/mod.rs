//! Scenarios: household.
