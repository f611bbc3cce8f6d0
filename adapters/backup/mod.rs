//! Archives of the home: a gzipped tar, which any system can open.

mod archive;
mod contents;
mod database;
mod nightly;
mod restore;
#[cfg(test)]
mod tests;
mod unused;

use std::io;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use serde::Deserialize;

pub use archive::{Written, write};
pub use contents::Contents;
pub use nightly::NightlyBackup;
pub use restore::restore;

const MEGABYTE: u64 = 1024 * 1024;
/// What is left free on a disk, so that u1z can go on writing there.
const HEADROOM: u64 = 64 * MEGABYTE;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BackupSettings {
    pub folder: PathBuf,
    /// Zero turns nightly backups off.
    pub keep: usize,
    /// For all nightly backups together.
    pub limit_mb: NonZeroU32,
    /// A missed night waits this long, while u1z answers what it missed and the clock is set.
    pub start_delay_seconds: u32,
}

impl Default for BackupSettings {
    fn default() -> Self {
        let limit_mb = const { NonZeroU32::new(4096).expect("not zero") };
        Self { folder: contents::DEFAULT_FOLDER.into(), keep: 7, limit_mb, start_delay_seconds: 900 }
    }
}

/// How many bytes may still be written on the disk of `folder`.
fn room_in(folder: &Path) -> io::Result<u64> {
    let disk = rustix::fs::statvfs(folder)?;
    Ok(disk.f_bavail.saturating_mul(disk.f_frsize).saturating_sub(HEADROOM))
}
