//! How much of a disk a backup may take.

use std::io;
use std::path::Path;

pub const MEGABYTE: u64 = 1 << 20;
/// What is left free on a disk, so that u1z can go on writing there.
const HEADROOM: u64 = 64 * MEGABYTE;
/// What the shell wants free by default.
const NIGHTLY_HEADROOM: u64 = 1024 * MEGABYTE;

/// How many bytes may still be written on the disk of `folder`.
pub fn free_space_in(folder: &Path) -> io::Result<u64> {
    let disk = rustix::fs::statvfs(folder)?;
    Ok(disk.f_bavail.saturating_mul(disk.f_frsize).saturating_sub(HEADROOM))
}

/// The same for backups that stay. They leave a tenth of the disk, or as much as the shell needs.
pub fn lasting_free_space_in(folder: &Path) -> io::Result<u64> {
    let disk = rustix::fs::statvfs(folder)?;
    let headroom = (disk.f_blocks.saturating_mul(disk.f_frsize) / 10).clamp(HEADROOM, NIGHTLY_HEADROOM);
    Ok(disk.f_bavail.saturating_mul(disk.f_frsize).saturating_sub(headroom))
}
