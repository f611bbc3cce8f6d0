//! Where removed and overwritten files wait: `.trash/<day>/<their own path>`, at the top of their folder or disk.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use cap_std::fs::{Dir, OpenOptions};
use chrono::NaiveDate;

use super::view::enter;

pub const NAME: &str = ".trash";

/// Moves what lies at `path` below `top` into the trash of `top`, and gives its new path below `top`.
pub fn put(top: &Dir, path: &Path, today: NaiveDate) -> io::Result<PathBuf> {
    place(top, path, today, |from, name, to| from.rename(name, to, name))
}

/// Like [`put`], but the file stays. The copy is on the disk when this returns.
pub fn put_copy(top: &Dir, path: &Path, today: NaiveDate) -> io::Result<PathBuf> {
    place(top, path, today, |from, name, to| copy_file(&from.open(name)?.into_std(), to, name))
}

/// Like [`put`], but an empty file takes its place. For a file that is about to be emptied, this spares the copy.
pub fn put_and_leave_empty(top: &Dir, path: &Path, today: NaiveDate) -> io::Result<PathBuf> {
    let moved = place(top, path, today, |from, name, to| {
        let permissions = from.symlink_metadata(name)?.permissions();
        from.rename(name, to, name)?;
        let empty = from.open_with(name, OpenOptions::new().write(true).create(true));
        let empty = empty.or_else(|error| to.rename(name, from, name).and(Err(error)))?;
        // A FAT disk has no modes, and refuses.
        let _ = empty.set_permissions(permissions);
        Ok(())
    });
    // A file may be writable in a folder that is not.
    moved.or_else(|_| put_copy(top, path, today))
}

/// Writes a durable copy under a name that is free, whole or not at all.
pub(super) fn copy_file(mut original: &File, to: &Dir, name: &OsStr) -> io::Result<()> {
    let temporary = temporary_name()?;
    let mut copy = to.open_with(&temporary, OpenOptions::new().write(true).create_new(true))?.into_std();
    let found = original.metadata()?;
    let written = io::copy(&mut original, &mut copy).and_then(|_| {
        // A FAT disk has no modes, and refuses.
        let _ = copy.set_permissions(found.permissions());
        let _ = copy.set_modified(found.modified()?);
        copy.sync_all()?;
        to.rename(&temporary, to, name)
    });
    written.inspect_err(|_| drop(to.remove_file(&temporary)))
}

pub(super) fn temporary_name() -> io::Result<String> {
    Ok(format!(".u1z-{:x}.tmp", getrandom::u64().map_err(io::Error::other)?))
}

/// A second version on one day goes under `<day>~2`, so that each keeps its name.
fn place(
    top: &Dir,
    path: &Path,
    today: NaiveDate,
    transfer: impl FnOnce(&Dir, &OsStr, &Dir) -> io::Result<()>,
) -> io::Result<PathBuf> {
    let (parent, name) = path.parent().zip(path.file_name()).ok_or(ErrorKind::InvalidInput)?;
    let from = descend(top, parent, false)?;
    let trash = enter(top, OsStr::new(NAME), true)?;
    let mut version = 1;
    loop {
        let day = PathBuf::from(if version == 1 { today.to_string() } else { format!("{today}~{version}") });
        match descend(&trash, &day.join(parent), true) {
            Ok(to) if to.symlink_metadata(name).is_err() => {
                transfer(&from, name, &to)?;
                return Ok(Path::new(NAME).join(day).join(path));
            }
            Err(error) if error.kind() != ErrorKind::NotADirectory => return Err(error),
            _ => version += 1,
        }
    }
}

/// The day of a folder in a trash.
pub(super) fn day_of(name: &OsStr) -> Option<NaiveDate> {
    name.to_str()?.split('~').next()?.parse().ok()
}

fn descend(top: &Dir, path: &Path, make: bool) -> io::Result<Dir> {
    path.iter().try_fold(top.try_clone()?, |dir, name| enter(&dir, name, make))
}
