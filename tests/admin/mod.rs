//! Scenarios: admin.
