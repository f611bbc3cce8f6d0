//! The home's `.u1z` as it is at one instant, for restic to read at its own pace.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use u1z_core::memory::MemoryLock;

use super::contents::{Contents, DATABASE, Found, STATE};
use super::database;
use crate::home::memory::wait_for;

/// In the home, and so in every snapshot. It holds a `.u1z`.
pub const STAGING: &str = ".u1z/run/nightly";

/// It is removed when dropped.
pub struct Staging(PathBuf);

impl Staging {
    /// Only the database is copied. u1z replaces its other files whole, so a hard link keeps them as they are.
    pub fn make(contents: &Contents) -> io::Result<Self> {
        let home = &contents.home;
        let staging = Self(home.join(STAGING));
        // Memory and the database must agree on what is memorised and what is forgotten.
        let _writing = wait_for(&home.join(STATE), MemoryLock::Writing).map_err(io::Error::other)?;
        contents.walk_state(&mut |path, found| match found {
            Found::Entry(entry) if entry.is_dir() => fs::create_dir_all(staging.0.join(path)),
            Found::Entry(_) => link_or_copy(&home.join(path), &staging.0.join(path)),
            Found::LeftOut | Found::Unreadable(_) => Ok(()),
        })?;
        if database::is_expected(&home.join(DATABASE))? {
            database::snapshot(&home.join(DATABASE), &staging.0.join(DATABASE))?;
        }
        Ok(staging)
    }

    /// What a crash has left would keep what members have had forgotten since.
    pub fn remove_leftover(home: &Path) {
        drop(Self(home.join(STAGING)));
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        match fs::remove_dir_all(&self.0) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                tracing::warn!("cannot remove {}: {error}", self.0.display());
            }
            _ => {}
        }
    }
}

fn link_or_copy(file: &Path, to: &Path) -> io::Result<()> {
    let kept = file.canonicalize().and_then(|real| fs::hard_link(&real, to).or_else(|_| fs::copy(real, to).map(drop)));
    kept.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
