//! The database, with a file for each store.

pub mod approvals;
pub mod calendar;
pub mod columns;
pub mod conversations;
mod database;
pub mod discord;
mod handover;
mod health;
pub mod inbox;
pub mod ledger;
pub mod lists;
pub mod members;
pub mod memory;
mod migrate;
pub mod outbox;
pub mod schedule;
mod shell;

pub use database::Database;
pub use health::examine;
pub use migrate::FORMAT_VERSION;

#[cfg(test)]
mod tests;
