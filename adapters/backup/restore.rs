//! Bringing a backup back, whole or not at all.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::contents::{DATABASE, STATE, UNFINISHED};
use super::database;
use super::empty_home::{EmptyHome, INDEX, lock_out_u1z, sqlite_files, unless_missing};
use super::source::Source;
use super::staging::STAGING;
use super::unpack::unpack;
use crate::sqlite;

/// Fills an unused home. `defaults` are the files, by their paths in the home, that are still as u1z wrote them.
///
/// # Errors
/// The home is in use, or the backup is not sound. The home is left as it was.
pub fn restore(source: &Source, home: &Path, defaults: &[PathBuf], now: DateTime<Utc>) -> io::Result<()> {
    let unused = EmptyHome::claim(home, defaults)?;
    let tar = source.open(Path::new(""))?;
    let (_unfinished, unpacked) = unfinished_home_in(home)?;
    unpack(tar, &unpacked, |_| true)?;
    if unpacked.join(DATABASE).exists() {
        database::settle(&unpacked.join(DATABASE), now)?;
    }
    let disk = File::open(home)?;
    rustix::fs::syncfs(&disk)?;
    unused.clear()?;
    move_into(&unpacked, home)?;
    Ok(rustix::fs::syncfs(&disk)?)
}

/// Replaces a damaged database, and leaves the home's newer files as they are. It gives where the damaged one went.
///
/// # Errors
/// u1z is running, its database is sound, or the backup is not. The home is left as it was.
pub fn restore_database(source: &Source, home: &Path, now: DateTime<Utc>) -> io::Result<PathBuf> {
    let _locks = lock_out_u1z(home)?;
    if !sqlite::is_damaged(&home.join(DATABASE)) {
        return Err(io::Error::other("this home's database is not damaged, and is newer than any backup"));
    }
    let tar = source.open(Path::new(STAGING))?;
    let (_unfinished, unpacked) = unfinished_home_in(home)?;
    unpack(tar, &unpacked, |path| path == Path::new(STATE) || path == Path::new(DATABASE))?;
    database::settle(&unpacked.join(DATABASE), now)?;
    let disk = File::open(home)?;
    rustix::fs::syncfs(&disk)?;

    let aside = home.join(format!("{DATABASE}.damaged-{}", now.format("%Y%m%dT%H%M%S")));
    fs::create_dir_all(&aside)?;
    for file in sqlite_files(DATABASE) {
        unless_missing(fs::rename(home.join(&file), aside.join(file.file_name().unwrap_or_default())))?;
    }
    for file in sqlite_files(INDEX) {
        unless_missing(fs::remove_file(home.join(file)))?;
    }
    fs::rename(unpacked.join(DATABASE), home.join(DATABASE))?;
    rustix::fs::syncfs(&disk)?;
    Ok(aside)
}

/// A private folder to unpack into, and what removes it when it is dropped.
fn unfinished_home_in(home: &Path) -> io::Result<(TempDir, PathBuf)> {
    fs::create_dir_all(home)?;
    remove_unfinished(home)?;
    let unfinished = tempfile::Builder::new().prefix(UNFINISHED).tempdir_in(home)?;
    let unpacked = unfinished.path().join("home");
    DirBuilder::new().mode(0o700).create(&unpacked)?;
    Ok((unfinished, unpacked))
}

/// What a restore that was interrupted has left, which may be as large as the home.
fn remove_unfinished(home: &Path) -> io::Result<()> {
    let top = WalkDir::new(home).min_depth(1).max_depth(1).into_iter().flatten();
    top.filter(|entry| is_unfinished(entry) && entry.file_type().is_dir())
        .try_for_each(|entry| fs::remove_dir_all(entry.path()))
}

fn is_unfinished(entry: &walkdir::DirEntry) -> bool {
    entry.file_name().to_string_lossy().starts_with(UNFINISHED)
}

/// Moves what is in `from` to `to`, which may have some of its folders already. It replaces nothing.
fn move_into(from: &Path, to: &Path) -> io::Result<()> {
    let mut entries = fs::read_dir(from)?.collect::<io::Result<Vec<_>>>()?;
    // The state comes last, so that a home that has it has its documents too.
    entries.sort_by_key(|entry| entry.file_name() == STATE);
    for entry in entries {
        let target = to.join(entry.file_name());
        match fs::symlink_metadata(&target) {
            Ok(there) if there.is_dir() && entry.file_type()?.is_dir() => move_into(&entry.path(), &target)?,
            Ok(_) => tracing::warn!("{} is there already, and is kept", target.display()),
            Err(_) => fs::rename(entry.path(), target)?,
        }
    }
    Ok(())
}
