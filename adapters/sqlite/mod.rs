//! The database, with a file for each store.

mod approvals;
pub mod calendar;
mod channels;
pub mod columns;
mod connect;
mod conversations;
mod database;
mod discord;
mod errors;
mod free_pages;
mod handover;
mod health;
mod inbox;
mod ledger;
pub mod lists;
mod members;
mod memory;
mod migrate;
mod notes;
mod outbox;
mod pruning;
pub mod schedule;
mod undo;
mod weather;

pub use database::{CloseOnDrop, Database};
pub(crate) use health::{HOME_ID, refuse_vanished, version_and_soundness};
pub use health::{examine, home_id, is_damaged};
pub use migrate::FORMAT_VERSION;

#[cfg(test)]
mod tests;
