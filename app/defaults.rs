//! The files that a new home starts with.

use std::path::Path;

/// Writes those that are missing.
pub fn install(home: &Path) -> anyhow::Result<()> {
    Ok(std::fs::create_dir_all(home.join(".u1z"))?)
}
