//! The store of calendar.
