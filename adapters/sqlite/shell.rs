//! Which conversations are still open.
