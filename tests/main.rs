//! Whole-program scenarios: the real binary, against stand-ins for Discord and the paid services.

mod support;

mod admin;
mod backup;
mod calendar;
mod conversation;
mod discord;
mod durability;
mod errands;
mod files;
mod hostile;
mod household;
mod mcp;
mod members;
mod memory;
mod models;
mod search;
mod service;
mod setup;
mod shell;
mod terminal;
mod web;
