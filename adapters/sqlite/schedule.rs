//! The store of schedule.
