//! discord/mod
