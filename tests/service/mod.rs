//! Scenarios: the service.
