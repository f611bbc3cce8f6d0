//! A home that a restore may fill: one that holds nothing of the family's, and on which no u1z runs.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::contents::{DATABASE, STATE, is_left_out};
use super::label::is_archive;
use super::{database, former_folders};
use crate::home::locks;
use crate::sqlite::HOME_ID;

const CONFIG: &str = ".u1z/config.toml";
pub const INDEX: &str = ".u1z/index.db";

pub struct EmptyHome<'a> {
    home: &'a Path,
    defaults: &'a [PathBuf],
    _locks: Vec<File>,
}

impl<'a> EmptyHome<'a> {
    /// `defaults` are the files, by their paths in the home, that are still as u1z wrote them.
    pub fn claim(home: &'a Path, defaults: &'a [PathBuf]) -> io::Result<Self> {
        let unused = Self { home, defaults, _locks: lock_out_u1z(home)? };
        match unused.first_belonging() {
            None => Ok(unused),
            Some(path) => Err(io::Error::other(format!(
                "{} is not empty (it has {}); move that home aside, or set U1Z_HOME to a new folder",
                home.display(),
                path.display()
            ))),
        }
    }

    /// Removes what would stand in the backup's way. Settings that were changed, as by `u1z init`, get another name.
    pub fn clear(&self) -> io::Result<()> {
        let made_by_a_start = [Path::new(STATE).join(HOME_ID), former_folders::LIST.into()];
        for file in
            made_by_a_start.iter().chain(&sqlite_files(DATABASE)).chain(&sqlite_files(INDEX)).chain(self.defaults)
        {
            unless_missing(fs::remove_file(self.home.join(file)))?;
        }
        let config = self.home.join(CONFIG);
        if config.exists() {
            let aside = config.with_added_extension("before-restore");
            fs::rename(&config, &aside)?;
            tracing::warn!("the settings that were here are now in {}", aside.display());
        }
        Ok(())
    }

    fn first_belonging(&self) -> Option<PathBuf> {
        let database = self.home.join(DATABASE);
        if database.exists() && !database::is_unused(&database) {
            return Some(database);
        }
        let written_by_u1z = [PathBuf::from(CONFIG), Path::new(STATE).join(HOME_ID), former_folders::LIST.into()];
        let is_own = |path: &Path| is_left_out(path) || written_by_u1z.iter().chain(self.defaults).any(|it| it == path);
        let entries = WalkDir::new(self.home).min_depth(1).into_iter();
        let others = entries.filter_entry(|entry| !entry.path().strip_prefix(self.home).is_ok_and(is_own)).flatten();
        let mut files = others.filter(|entry| !entry.file_type().is_dir()).map(walkdir::DirEntry::into_path);
        files.find(|path| !path.is_file() || !is_archive(path))
    }
}

/// The locks that keep a u1z from starting for as long as they are held.
pub fn lock_out_u1z(home: &Path) -> io::Result<Vec<File>> {
    let running = || io::Error::other(format!("u1z is running on {}; stop it first", home.display()));
    locks::try_take_all(&home.join(STATE))?.ok_or_else(running)
}

/// A database's log first, which must never be left beside another database.
pub fn sqlite_files(database: &str) -> [PathBuf; 3] {
    ["-wal", "-shm", ""].map(|end| format!("{database}{end}").into())
}

pub fn unless_missing(done: io::Result<()>) -> io::Result<()> {
    done.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
