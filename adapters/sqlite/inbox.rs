//! The store of inbox.
