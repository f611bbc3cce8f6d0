//! The rules of u1z, and the ports through which they reach the world.
//!
//! Nothing here touches a socket, file, process, environment or system clock.
//! Each module uses only those in the groups above its own.

pub mod base;
pub mod words;

pub mod chat;
pub mod transcript;

pub mod tool;

pub mod attachments;
pub mod files;
pub mod secrets;

pub mod outbox;
pub mod search;

pub mod gate;
pub mod members;

pub mod calendar;
pub mod courier;
pub mod errands;
pub mod lists;
pub mod models;
pub mod shell;

pub mod memory;
pub mod schedule;
pub mod turn;

pub mod prompt;

pub mod conversation;

pub mod router;

#[cfg(test)]
mod testing;
