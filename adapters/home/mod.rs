//! The files of the home that people edit.

pub mod memory;
mod text_file;

pub use text_file::{read_text, write_atomically};
