//! The store of conversations.
