//! Scenarios: durability.
