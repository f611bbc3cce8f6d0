//! Putting a file in the trash for a command, or refusing the call that would destroy it.

use std::collections::BTreeSet;
use std::fs::Metadata;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use cap_std::ambient_authority;
use cap_std::fs::Dir;
use chrono::NaiveDate;
use rustix::fs::statvfs;
use rustix::io::Errno;
use rustix::process::{Resource, getrlimit};
use serde::{Deserialize, Serialize};

use crate::workspace::trash;

#[derive(Default, Serialize, Deserialize)]
pub struct TrashRules {
    pub today: NaiveDate,
    /// The bytes that keeping a file must leave free, by the number of the disk.
    pub least_free: Vec<(u64, u64)>,
}

/// Why a call was refused, which its error number alone doesn't tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Refused {
    InTrash,
    NameTaken,
    NoRoom,
    TrashClosed,
}

pub struct Keeper {
    rules: TrashRules,
    pub refused: BTreeSet<Refused>,
}

/// One of the ways of [`trash`] to keep a file.
type Put = fn(&Dir, &Path, NaiveDate) -> io::Result<PathBuf>;

impl Keeper {
    pub fn new(rules: TrashRules) -> Self {
        Self { rules, refused: BTreeSet::new() }
    }

    /// Gives its path in the trash of `top`.
    pub fn move_to_trash(&mut self, top: &Path, path: &Path) -> io::Result<PathBuf> {
        self.refuse_in_trash(top, path)?;
        self.keep(top, path, trash::put)
    }

    /// Keeps the old version of a file that is about to be written to, and gives its path in the trash of `top`.
    pub fn keep_old_version(&mut self, top: &Path, path: &Path, file: &Metadata, put: Put) -> io::Result<PathBuf> {
        self.refuse_in_trash(top, path)?;
        self.refuse_without_room(top, file)?;
        self.keep(top, path, put)
    }

    /// `find -delete` and its like come upon the trash too, and upon what they have just put there.
    pub fn refuse_in_trash(&mut self, top: &Path, path: &Path) -> io::Result<()> {
        if is_in_trash(top, path) { Err(self.refuse(Refused::InTrash, Errno::PERM)) } else { Ok(()) }
    }

    /// Notes the reason for the model, and gives the error for the command.
    pub fn refuse(&mut self, why: Refused, error: Errno) -> io::Error {
        self.refused.insert(why);
        error.into()
    }

    /// The old version and the new must both fit, and the new one is taken to be as large.
    fn refuse_without_room(&mut self, top: &Path, file: &Metadata) -> io::Result<()> {
        let disk = statvfs(top)?;
        let least_free = self.rules.least_free.iter().find(|(number, _)| *number == file.dev());
        let room = (disk.f_bavail * disk.f_frsize).saturating_sub(least_free.map_or(0, |(_, bytes)| *bytes));
        // On a disk that is nearly full, no file may grow at all.
        let largest = getrlimit(Resource::Fsize).current.unwrap_or(u64::MAX);
        if file.len() > room.min(largest) {
            return Err(self.refuse(Refused::NoRoom, Errno::NOSPC));
        }
        Ok(())
    }

    fn keep(&mut self, top: &Path, path: &Path, put: Put) -> io::Result<PathBuf> {
        let below = path.strip_prefix(top).map_err(io::Error::other)?;
        match put(&Dir::open_ambient_dir(top, ambient_authority())?, below, self.rules.today) {
            Ok(kept) => Ok(top.join(kept)),
            Err(error) if matches!(Errno::from_io_error(&error), Some(Errno::NOSPC | Errno::DQUOT)) => {
                Err(self.refuse(Refused::NoRoom, Errno::NOSPC))
            }
            Err(error) if error.kind() == io::ErrorKind::ReadOnlyFilesystem => Err(error),
            Err(error) => Err(self.refuse(Refused::TrashClosed, Errno::from_io_error(&error).unwrap_or(Errno::IO))),
        }
    }
}

pub fn is_in_trash(top: &Path, path: &Path) -> bool {
    path.strip_prefix(top).is_ok_and(|below| below.starts_with(trash::NAME))
}
