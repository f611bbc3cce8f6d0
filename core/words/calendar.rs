//! Words of the calendar.
