//! Scenarios: conversation.
