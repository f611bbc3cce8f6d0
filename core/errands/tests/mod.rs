//! The rules of errands, without a browser.

mod commands;
mod guard;
mod keeping;
mod outlines;
mod signing_in;
