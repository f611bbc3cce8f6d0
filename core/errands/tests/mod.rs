//! The rules of errands, without a browser.

mod browser_slot;
mod commands;
mod guard;
mod outlines;
mod questions;
mod shop_software;
mod signing_in;
