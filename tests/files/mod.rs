//! Files that members send, and files that u1z sends.

mod notice;
mod receiving;
pub mod samples;
mod sending;
