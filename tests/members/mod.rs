//! Scenarios: members.
