//! The rules of u1z, and the ports through which they reach the world.
//!
//! Nothing here touches a socket, file, process, environment or system clock.
//! Each module uses only those in the groups above its own.

pub mod base;
pub mod retention;
pub mod words;

pub mod chat;
pub mod transcript;

pub mod tool;

pub mod attachments;
pub mod secrets;

pub mod outbox;

pub mod members;

pub mod files;

pub mod gate;
pub mod glance;
pub mod notes;
pub mod search;

pub mod undo;

pub mod errands;
pub mod lists;
pub mod models;
pub mod outbox_sender;
pub mod shell;
pub mod storage_alarm;
pub mod weather;

pub mod calendar;
pub mod turn;

pub mod memory;
pub mod schedule;

pub mod prompt;

pub mod conversation;

pub mod router;

#[cfg(test)]
mod testing;
