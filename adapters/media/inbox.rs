//! Saving a sent file in `inbox/`: whole or not at all, and over nothing.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use cap_std::fs::{Dir, OpenOptions};
use rustix::fs::{RenameFlags, renameat_with};
use u1z_core::attachments::{INBOX, numbered_names};

use super::fingerprint::Fingerprint;
use crate::workspace::View;

/// A file under a hidden name, which is removed unless it is kept.
pub struct PartialFile {
    folder: PathBuf,
    dir: Dir,
    hidden_name: String,
    file: File,
}

impl PartialFile {
    /// `key` should be the same after a crash, so that the next try clears what that left.
    pub fn create(view: &View, key: &str) -> io::Result<Self> {
        Self::create_in(view, Path::new(INBOX), key)
    }

    pub(super) fn create_in(view: &View, inbox: &Path, key: &str) -> io::Result<Self> {
        let (folder, dir) = view.make_folder(inbox)?;
        let hidden_name = format!(".arriving-{key}");
        let _ = dir.remove_file(&hidden_name);
        let file = dir.open_with(&hidden_name, OpenOptions::new().read(true).write(true).create_new(true))?;
        Ok(Self { folder, dir, hidden_name, file: file.into_std() })
    }

    pub fn file(&self) -> io::Result<File> {
        self.file.try_clone()
    }

    /// Gives it `name`, numbered if that is taken. A file that is there already, as when quoted, is not doubled.
    pub fn keep(self, view: &View, name: &str) -> io::Result<PathBuf> {
        self.file.sync_all()?;
        for name in numbered_names(name) {
            let path = self.folder.join(&name);
            let moved = renameat_with(&self.dir, &self.hidden_name, &self.dir, &name, RenameFlags::NOREPLACE);
            match moved.map_err(io::Error::from) {
                Ok(()) => return rustix::fs::fsync(&self.dir).map(|()| path).map_err(Into::into),
                Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
                Err(_) if view.open(&path).and_then(|(_, there)| is_same(&there, &self.file)).unwrap_or(false) => {
                    return Ok(path);
                }
                Err(_) => {}
            }
        }
        Err(ErrorKind::AlreadyExists.into())
    }
}

impl Drop for PartialFile {
    fn drop(&mut self) {
        // It is gone already if it was kept.
        let _ = self.dir.remove_file(&self.hidden_name);
    }
}

fn is_same(one: &File, other: &File) -> io::Result<bool> {
    Ok(one.metadata()?.len() == other.metadata()?.len() && Fingerprint::of(one)? == Fingerprint::of(other)?)
}
