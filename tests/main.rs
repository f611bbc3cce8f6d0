//! Whole-program scenarios: the real binary, against stand-ins for Discord and the paid services.

mod support;

mod backup;
mod calendar;
mod conversation;
mod discord;
mod durability;
mod files;
mod hostile;
mod household;
mod memory;
mod models;
mod search;
mod setup;
mod shell;
mod terminal;
mod web;
