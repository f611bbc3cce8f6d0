//! Bringing an archive back into an unused home, whole or not at all.

use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, symlink};
use std::path::{Component, Path, PathBuf};

use chrono::{DateTime, Utc};
use flate2::read::GzDecoder;
use tar::{Archive, EntryType};
use u1z_core::base::{StoreError, StoreResult};
use walkdir::WalkDir;

use super::contents::{DATABASE, STATE, UNFINISHED, is_left_out, is_structure};
use super::unused::EmptyHome;
use super::{database, room_in};
use crate::account::as_caller;

/// `defaults` are the files, by their paths in the home, that are still as u1z wrote them.
///
/// # Errors
/// The home is in use, or the archive is not a sound backup. The home is left as it was.
pub fn restore(file: &Path, home: &Path, defaults: &[PathBuf], now: DateTime<Utc>) -> StoreResult<()> {
    let restore = || {
        let archive = as_caller(|| File::open(file))?;
        let unused = EmptyHome::claim(home, defaults)?;
        fs::create_dir_all(home)?;
        remove_unfinished(home)?;
        let staging = tempfile::Builder::new().prefix(UNFINISHED).tempdir_in(home)?;
        let unpacked = staging.path().join("home");
        DirBuilder::new().mode(0o700).create(&unpacked)?;
        unpack(archive, &unpacked)?;
        if unpacked.join(DATABASE).exists() {
            database::settle(&unpacked.join(DATABASE), now)?;
        }
        let disk = File::open(home)?;
        rustix::fs::syncfs(&disk)?;
        unused.clear()?;
        move_into(&unpacked, home)?;
        io::Result::Ok(rustix::fs::syncfs(&disk)?)
    };
    restore().map_err(|error| StoreError(format!("cannot restore {}: {error}", file.display())))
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

fn unpack(file: File, root: &Path) -> io::Result<()> {
    let mut archive = Archive::new(GzDecoder::new(file));
    let mut links = Vec::new();
    for entry in archive.entries().map_err(unsound)? {
        let mut entry = entry.map_err(unsound)?;
        let path = inside(&entry.path()?)?;
        if is_left_out(&path) && path != Path::new(DATABASE) {
            continue;
        }
        let target = root.join(&path);
        match entry.header().entry_type() {
            EntryType::Directory => {
                DirBuilder::new().recursive(true).mode(entry.header().mode()? & 0o777 | 0o700).create(target)?;
            }
            EntryType::Regular if entry.size() > room_in(root)? => return Err(ErrorKind::StorageFull.into()),
            EntryType::Regular => drop(entry.unpack_in(root).map_err(unsound)?),
            EntryType::Symlink if !is_structure(&path) => {
                fs::create_dir_all(target.parent().unwrap_or(root))?;
                links.push((entry.link_name()?.unwrap_or_default().into_owned(), target));
            }
            _ => return Err(foreign(&path)),
        }
    }
    // The checksum is at the very end.
    io::copy(&mut archive.into_inner(), &mut io::sink()).map_err(unsound)?;
    if !root.join(STATE).is_dir() {
        return Err(io::Error::other("it is not a backup of u1z: it has no .u1z folder"));
    }
    // Links come last, when every folder is a real one, so that nothing is written through them.
    links.into_iter().try_for_each(|(original, link)| symlink(original, link))
}

fn inside(path: &Path) -> io::Result<PathBuf> {
    let parts = path.components().filter(|part| *part != Component::CurDir);
    parts.map(|part| if matches!(part, Component::Normal(_)) { Ok(part) } else { Err(foreign(path)) }).collect()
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

fn foreign(path: &Path) -> io::Error {
    io::Error::other(format!("it holds {path:?} in a form that no backup of u1z does; use another backup"))
}

fn unsound(error: io::Error) -> io::Error {
    let cause = crate::http::cause(&error);
    io::Error::other(format!("it is damaged or not a backup of u1z ({cause}); try an earlier backup"))
}
