//! The files of the home that people edit.

pub mod locks;
pub mod memory;
mod text_file;

pub use text_file::{read_text, write_atomically, write_through_link};
