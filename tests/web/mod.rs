//! Scenarios: web.
