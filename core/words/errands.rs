//! Words of errands.
