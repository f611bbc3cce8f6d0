//! Words of lists and reminders.
