//! The files of the home that people edit.

pub mod locks;
pub mod memory;
mod skills;
mod text_file;

pub use skills::SkillFiles;
pub use text_file::{read_text, write_atomically, write_through_link};
