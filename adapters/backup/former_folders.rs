//! Remembering each folder that backups went to, so that it stays hidden after the setting is changed.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use u1z_core::base::StoreResult;

use super::contents::{Contents, STATE};
use crate::home::write_atomically;

/// In the home. Each path ends in a NUL.
pub(super) const LIST: &str = ".u1z/backup-folders";

/// Adds the present folder to the list, unless it lies where nothing is ever shown.
pub fn remember_folder(Contents { home, backups }: &Contents) -> StoreResult<()> {
    if backups.starts_with(home.join(STATE)) {
        return Ok(());
    }
    let list = read(home);
    if paths_in(&list).any(|known| known == backups) {
        return Ok(());
    }
    write_atomically(&home.join(LIST), &[&list, backups.as_os_str().as_bytes(), b"\0"].concat())
}

pub(crate) fn remembered_folders(home: &Path) -> Vec<PathBuf> {
    paths_in(&read(home)).map(Path::to_owned).collect()
}

fn read(home: &Path) -> Vec<u8> {
    fs::read(home.join(LIST)).unwrap_or_default()
}

fn paths_in(list: &[u8]) -> impl Iterator<Item = &Path> {
    list.split(|byte| *byte == 0).filter(|path| !path.is_empty()).map(|path| Path::new(OsStr::from_bytes(path)))
}
