//! Finding the backups in a folder, and the one to restore.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use chrono::NaiveDate;
use flate2::read::GzDecoder;
use u1z_core::files::BACKUPS_ON_A_DISK;

use super::restic::{REPOSITORY, Repository, Snapshot};
use super::settings::DEFAULT_FOLDER;
use crate::account::as_caller;

/// How u1z 0.1 named its nightly backups, which were archives.
const ARCHIVE_NAME: &str = "u1z-%Y-%m-%d.tar.gz";

pub enum Source {
    Archive(PathBuf),
    Night(Repository, Snapshot),
}

impl Source {
    /// It as a tar, which holds at least the folder `wanted` of a snapshot.
    pub(super) fn open(&self, wanted: &Path) -> io::Result<Box<dyn Read>> {
        Ok(match self {
            Self::Archive(file) => Box::new(GzDecoder::new(as_caller(|| File::open(file))?)),
            Self::Night(repository, snapshot) => Box::new(repository.dump(snapshot, wanted)?),
        })
    }
}

pub struct BackupFolder {
    repository: Option<Repository>,
    /// In the order of their making.
    pub snapshots: Vec<Snapshot>,
    /// By night.
    pub archives: Vec<(NaiveDate, PathBuf)>,
}

impl BackupFolder {
    /// `named` is the folder, or the disk or home that has it under its usual name. `path` is written like `PATH`.
    pub fn open(named: &Path, path: &OsStr) -> io::Result<Self> {
        let mut folders = [named.into(), named.join(BACKUPS_ON_A_DISK), named.join(DEFAULT_FOLDER)].into_iter();
        as_caller(|| {
            let folder = folders.find(|folder: &PathBuf| holds_backups(folder));
            let folder = folder.ok_or_else(|| io::Error::other("it holds no nightly backup"))?;
            let repository =
                has_repository(&folder).then(|| Repository::at(folder.join(REPOSITORY), path)).transpose()?;
            let snapshots = repository.as_ref().map(Repository::snapshots).transpose()?.unwrap_or_default();
            Ok(Self { repository, snapshots, archives: nightly_archives(&folder) })
        })
    }

    /// The one of that `number`, or else the last made: by the home of that id, if it has made any.
    pub fn choose(mut self, number: Option<u64>, home: Option<&str>, today: NaiveDate) -> io::Result<Source> {
        match (number, home) {
            (Some(number), _) => self.snapshots.retain(|snapshot| snapshot.number == number),
            (None, Some(home)) if self.snapshots.iter().any(|snapshot| snapshot.home == home) => {
                self.snapshots.retain(|snapshot| snapshot.home == home);
            }
            (None, _) => {}
        }
        // A new Pi may have backed up its own empty home there before anyone came to restore the old one.
        if self.snapshots.iter().map(|snapshot| &snapshot.home).collect::<BTreeSet<_>>().len() > 1 {
            return Err(io::Error::other("it holds backups of several homes; see --list, and choose one by --number"));
        }
        if let Some((repository, snapshot)) = self.repository.zip(self.snapshots.pop()) {
            return Ok(Source::Night(repository, snapshot));
        }
        let believable = self.archives.iter().rfind(|(night, _)| *night <= today).or(self.archives.last());
        let archive = believable.filter(|_| number.is_none()).map(|(_, file)| Source::Archive(file.clone()));
        archive.ok_or_else(|| io::Error::other("it has no such backup; see --list"))
    }
}

pub(crate) fn holds_backups(folder: &Path) -> bool {
    has_repository(folder) || !nightly_archives(folder).is_empty()
}

fn has_repository(folder: &Path) -> bool {
    folder.join(REPOSITORY).is_dir()
}

/// By night.
pub(super) fn nightly_archives(folder: &Path) -> Vec<(NaiveDate, PathBuf)> {
    let dated = |entry: fs::DirEntry| {
        let night = NaiveDate::parse_from_str(entry.file_name().to_str()?, ARCHIVE_NAME).ok()?;
        Some((night, entry.path()))
    };
    let mut archives: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().filter_map(dated).collect();
    archives.sort();
    archives
}
