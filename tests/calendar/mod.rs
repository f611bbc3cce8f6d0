//! Scenarios: calendar.
