//! The password store.
