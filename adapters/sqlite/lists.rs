//! The store of lists.
