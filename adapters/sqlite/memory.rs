//! The store of memory.
