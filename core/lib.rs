//! The rules of u1z, and the ports through which they reach the world.
//!
//! Nothing here touches a socket, file, process, environment or system clock.
//! Each module uses only those declared before it.

pub mod base;
pub mod words;

pub mod chat;
pub mod files;
pub mod members;
pub mod secrets;
pub mod tool;
pub mod transcript;

pub mod outbox;

pub mod gate;
pub mod models;

pub mod attachments;
pub mod search;
pub mod shell;
pub mod turn;

pub mod memory;

pub mod prompt;

pub mod conversation;

pub mod calendar;
pub mod errands;
pub mod lists;
pub mod schedule;

pub mod router;

#[cfg(test)]
mod testing;
