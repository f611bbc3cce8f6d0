//! Which files hold outside content though they lie in no `inbox/`, so that a later conversation knows it too.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind, Read};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use super::{Layout, unfinished};

/// In the home. Each path ends in a NUL, and is relative to the home if it can be, since a home may be moved.
const LIST: &str = ".u1z/downloads";

/// Those that the layout's scope reaches. It blocks.
pub fn seen_in(layout: &Layout) -> io::Result<BTreeSet<PathBuf>> {
    add_those_of_unfinished_commands(&layout.home);
    let list = match File::open(layout.home.join(LIST)) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(BTreeSet::new()),
        opened => opened?,
    };
    list.lock_shared()?;
    let mut paths = read(&list, &layout.home)?;
    paths.retain(|path| layout.reaches(path));
    Ok(paths)
}

/// Adds `new`, and drops the scope's files that are gone.
pub(super) fn add(layout: &Layout, new: Vec<PathBuf>) -> io::Result<()> {
    if new.is_empty() {
        return Ok(());
    }
    change(&layout.home, |paths| {
        paths.retain(|path| !layout.reaches(path) || path.exists());
        paths.extend(new);
    })
}

/// Nobody knows what such a command read, so all that it may have written counts. It blocks.
pub(super) fn add_those_of_unfinished_commands(home: &Path) {
    // It must not fail: on a full disk, a command is how room is made.
    let warn = |error| tracing::warn!("cannot note a download: {error}");
    unfinished::settle(home, |new| change(home, |paths| paths.extend(new)).unwrap_or_else(warn)).unwrap_or_else(warn);
}

/// For a file that is about to be moved: if `old` is outside content, so is `new`.
pub(crate) fn carry_over(home: &Path, old: &Path, new: &Path) -> io::Result<()> {
    change(home, |paths| paths.extend(paths.contains(old).then(|| new.to_owned())))
}

fn change(home: &Path, change: impl FnOnce(&mut BTreeSet<PathBuf>)) -> io::Result<()> {
    let mut options = OpenOptions::new();
    let list = options.read(true).write(true).create(true).truncate(false).mode(0o600).open(home.join(LIST))?;
    list.lock()?;
    let mut paths = read(&list, home)?;
    change(&mut paths);
    let mut bytes = Vec::new();
    for path in &paths {
        bytes.extend(path.strip_prefix(home).unwrap_or(path).as_os_str().as_bytes());
        bytes.push(0);
    }
    list.write_all_at(&bytes, 0)?;
    list.set_len(bytes.len() as u64)?;
    list.sync_data()
}

fn read(mut list: &File, home: &Path) -> io::Result<BTreeSet<PathBuf>> {
    let mut bytes = Vec::new();
    list.read_to_end(&mut bytes)?;
    let paths = bytes.split(|byte| *byte == 0).filter(|path| !path.is_empty());
    Ok(paths.map(|path| home.join(OsStr::from_bytes(path))).collect())
}
