//! Scenarios: models.
