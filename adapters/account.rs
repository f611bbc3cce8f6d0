//! System accounts.
