//! Telling an archive of u1z's from any other file.

use std::fs::File;
use std::path::Path;

use flate2::read::GzDecoder;

/// What the gzip comment of every archive begins with.
pub const LABEL: &str = "u1z backup ";

pub fn is_archive(file: &Path) -> bool {
    let Ok(file) = File::open(file) else { return false };
    let start = GzDecoder::new(file);
    start.header().and_then(|header| header.comment()).is_some_and(|comment| comment.starts_with(LABEL.as_bytes()))
}
