//! The family's calendar account.
