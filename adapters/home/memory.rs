//! The memory files.
