//! Words that only the terminal needs.
