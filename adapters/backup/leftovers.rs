//! Removing the files that an upgrade or a power cut has left behind.

use std::fs;
use std::io;
use std::path::Path;
use std::time::Duration;

use super::contents::{STATE, UNFINISHED};

/// An unfinished file that is older is not one that `u1z backup` is writing.
const ABANDONED: Duration = Duration::from_hours(6);

/// They rotate out like backups, or they would hold for good what members have had forgotten.
pub fn remove_upgrade_copies(home: &Path, kept_days: usize) -> io::Result<()> {
    let kept = Duration::from_hours(24).saturating_mul(kept_days.try_into().unwrap_or(u32::MAX));
    for entry in fs::read_dir(home.join(STATE))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let version = name.strip_prefix("u1z.db.v").and_then(|rest| rest.strip_suffix(".bak"));
        if version.is_some_and(|version| version.parse::<u32>().is_ok()) && is_older(&entry.path(), kept) {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

pub fn remove_unfinished(backups: &Path) -> io::Result<()> {
    for entry in fs::read_dir(backups)? {
        let entry = entry?;
        if entry.file_name().to_string_lossy().starts_with(UNFINISHED) && is_older(&entry.path(), ABANDONED) {
            if entry.file_type()?.is_dir() { fs::remove_dir_all(entry.path()) } else { fs::remove_file(entry.path()) }?;
        }
    }
    Ok(())
}

fn is_older(path: &Path, limit: Duration) -> bool {
    let written = fs::metadata(path).and_then(|found| found.modified());
    written.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > limit))
}
