//! Knowing a file again by its content, wherever it has been moved.

use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fingerprint {
    /// It rules out nearly every other file, without that being read.
    pub bytes: u64,
    /// SHA-256, in hexadecimal.
    pub digest: String,
}

impl Fingerprint {
    /// It blocks, and reads the whole file.
    pub fn of(mut file: &File) -> io::Result<Self> {
        let mut hasher = Sha256::new();
        file.rewind()?;
        let bytes = io::copy(&mut file, &mut hasher)?;
        Ok(Self { bytes, digest: format!("{:x}", hasher.finalize()) })
    }
}

/// The files below `folder`, with their sizes. The trash and other hidden names are left out.
pub fn files_with_sizes(folder: &Path) -> impl Iterator<Item = (PathBuf, u64)> + use<> {
    let is_shown = |entry: &walkdir::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let files = WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_shown).flatten();
    files.filter(|entry| entry.file_type().is_file()).filter_map(|file| {
        let bytes = file.metadata().ok()?.len();
        Some((file.into_path(), bytes))
    })
}
