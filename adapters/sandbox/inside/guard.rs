//! Judging a command's file calls, so that whatever of the family's it would destroy goes to the trash first.
//!
//! It guards against accidents. It runs inside the sandbox with the command's own rights, so a command that
//! changes a path after the look gains nothing but the loss of a file that it could reach anyway.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, Metadata};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use cap_std::ambient_authority;
use cap_std::fs::Dir;
use chrono::NaiveDate;
use libc::{O_CREAT, O_EXCL, O_NOFOLLOW, O_RDWR, O_TRUNC, O_WRONLY, c_int};
use rustix::fs::{Access, CWD, RenameFlags, access, renameat_with, statvfs};
use rustix::io::Errno;
use rustix::process::{Resource, getegid, geteuid, getrlimit};
use serde::{Deserialize, Serialize};

use super::change_log::{ChangeLog, Own, is_durable_copy};
use super::file_calls::FileCall;
use super::notifications::Verdict;
use super::process::{Entry, Process, RealFolders};
use crate::mounts;
use crate::workspace::changes::FileChanges;
use crate::workspace::trash;

/// What `rm --for-good` has in its environment.
pub const FOR_GOOD: &str = "U1Z_FOR_GOOD=1";
/// The mounts that end with the sandbox. Each other one is a folder of the family's, or read-only.
const PASSING_MOUNTS: [&str; 6] = ["/", "/dev", "/dev/pts", "/dev/shm", "/proc", "/tmp"];

/// The innermost first.
static MOUNTS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let mut points = mounts::points();
    points.sort_by_key(|point| std::cmp::Reverse(point.as_os_str().len()));
    points
});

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

#[derive(Default)]
pub struct Guard {
    rules: TrashRules,
    log: ChangeLog,
    real_folders: RealFolders,
    /// Renames to another mount, which fail. A program then copies, and removes the original.
    moves_by_copy: HashMap<PathBuf, PathBuf>,
    refused: BTreeSet<Refused>,
}

impl Guard {
    pub fn new(rules: TrashRules) -> Self {
        Self { rules, ..Self::default() }
    }

    pub fn finish(self) -> (FileChanges, BTreeSet<Refused>) {
        (self.log.finish(), self.refused)
    }

    /// An error is the call's own.
    pub fn judge(&mut self, process: Process, call: FileCall) -> io::Result<Verdict> {
        let (FileCall::Open { path, .. }
        | FileCall::Rename { from: path, .. }
        | FileCall::Remove(path)
        | FileCall::RemoveFolder(path)
        | FileCall::MakeFolder(path)
        | FileCall::Link(path)) = call;
        let Some(entry) = process.entry(path, &mut self.real_folders)? else { return Ok(Verdict::Continue) };
        match call {
            FileCall::Open { flags, .. } => self.open(process, entry.path, flags),
            FileCall::Rename { to, flags, .. } => match process.entry(to, &mut self.real_folders)? {
                Some(to) => self.rename(process, entry, to, RenameFlags::from_bits_retain(flags)),
                None => Ok(Verdict::Continue),
            },
            FileCall::Remove(_) => self.remove(process, entry),
            FileCall::RemoveFolder(_) => self.remove_folder(entry.path),
            FileCall::MakeFolder(_) => Ok(self.make(entry.path, Own::Folder)),
            FileCall::Link(_) => {
                self.real_folders.forget();
                Ok(self.make(entry.path, Own::Link))
            }
        }
    }

    fn make(&mut self, path: PathBuf, own: Own) -> Verdict {
        let is_missing = || path.symlink_metadata().is_err_and(|error| error.kind() == io::ErrorKind::NotFound);
        if folder_of(&path).is_some() && is_missing() {
            self.log.made(path, own);
        }
        Verdict::Continue
    }

    fn open(&mut self, process: Process, named: PathBuf, flags: c_int) -> io::Result<Verdict> {
        let only_creates = flags & (O_CREAT | O_EXCL) == O_CREAT | O_EXCL;
        let path =
            if only_creates || flags & O_NOFOLLOW != 0 { named.clone() } else { process.follow(named.clone())? };
        let Some(top) = folder_of(&path) else { return Ok(Verdict::Continue) };
        let found = match path.symlink_metadata() {
            Err(_) if flags & O_CREAT != 0 => {
                self.refuse_in_trash(top, &path)?;
                return Ok(self.make(path, Own::File));
            }
            found => found?,
        };
        let can_change_it = !only_creates && flags & (O_WRONLY | O_RDWR | O_TRUNC) != 0 && found.is_file();
        let empties_it = flags & O_TRUNC != 0;
        // `touch` opens a file for writing only to set its time.
        if !can_change_it || self.log.own(&path) == Some(Own::File) || !empties_it && process.runs("touch") {
            return Ok(Verdict::Continue);
        }
        access(&path, Access::WRITE_OK)?;
        self.refuse_in_trash(top, &path)?;
        self.refuse_without_room(top, &found)?;
        // A link such as `/dev/fd/3` would follow the file into the trash, and a new file would have a new owner.
        let may_move_it = empties_it && path == named && is_ours(&found);
        let kept = self.keep(top, &path, if may_move_it { trash::put_and_leave_empty } else { trash::put_copy })?;
        self.log.trashed(&path, kept);
        self.log.made(path, Own::File);
        Ok(Verdict::Continue)
    }

    fn remove(&mut self, process: Process, Entry { path, must_be_folder }: Entry) -> io::Result<Verdict> {
        let Some(top) = folder_of(&path) else { return Ok(Verdict::Continue) };
        let found = path.symlink_metadata()?;
        // The kernel refuses a folder, and a pipe or a socket holds nothing.
        if must_be_folder || !found.is_file() && !found.is_symlink() {
            return Ok(Verdict::Continue);
        }
        if self.log.own(&path).is_some() || is_in_trash(top, &path) && process.has_variable(FOR_GOOD) {
            fs::remove_file(&path)?;
            self.log.erased(&path);
        } else if let Some(copy) = self.copy_by_move(&path) {
            // A copy in the trash would keep the disk full, or show the family what was moved to a private folder.
            fs::remove_file(&path)?;
            self.log.moved(path, copy, false);
        } else {
            let kept = self.move_to_trash(top, &path)?;
            self.log.trashed(&path, kept);
        }
        Ok(Verdict::Done)
    }

    fn remove_folder(&mut self, path: PathBuf) -> io::Result<Verdict> {
        if folder_of(&path).is_none_or(|top| is_in_trash(top, &path)) {
            return Ok(Verdict::Continue);
        }
        fs::remove_dir(&path)?;
        self.log.removed_folder(path);
        Ok(Verdict::Done)
    }

    fn rename(&mut self, process: Process, from: Entry, to: Entry, flags: RenameFlags) -> io::Result<Verdict> {
        let source = from.path.symlink_metadata()?;
        if !source.is_file() {
            self.real_folders.forget();
        }
        let (Some(top), Some(target_top)) = (folder_of(&from.path), folder_of(&to.path)) else {
            return Ok(Verdict::Continue);
        };
        if !source.is_dir() && (from.must_be_folder || to.must_be_folder) {
            return Err(Errno::NOTDIR.into());
        }
        if !flags.difference(RenameFlags::NOREPLACE).is_empty() {
            return Err(Errno::INVAL.into());
        }
        let (from, to) = (from.path, to.path);
        if source.is_dir() && from == top.join(trash::NAME) {
            return Err(self.refuse(Refused::InTrash, Errno::PERM));
        }
        // Only what lies in a day's folder is ever swept, and a file named `.trash` would close the trash.
        self.refuse_in_trash(target_top, &to)?;
        let target = if flags.contains(RenameFlags::NOREPLACE) { None } else { to.symlink_metadata().ok() };
        let target = match target {
            // The call does nothing to two hard links of one file.
            Some(target) if is_same(&source, &target) && source.is_file() && source.nlink() > 1 => {
                return Ok(Verdict::Continue);
            }
            // A USB disk may ignore case, so that the new name leads to the file itself.
            other => other.filter(|target| !is_same(&source, target)),
        };
        let replaces_family_file =
            !source.is_dir() && target.as_ref().is_some_and(|target| !target.is_dir()) && self.log.own(&to).is_none();
        // Two photos of one name are both wanted, and the trash would keep one for only a month.
        if replaces_family_file && self.log.own(&from).is_none() && process.runs("mv") {
            return Err(self.refuse(Refused::NameTaken, Errno::EXIST));
        }
        if top != target_top {
            self.moves_by_copy.insert(from, to);
            return Err(Errno::XDEV.into());
        }

        let kept = replaces_family_file.then(|| self.move_to_trash(top, &to)).transpose()?;
        let renamed = match flags.is_empty() {
            true => fs::rename(&from, &to),
            false => renameat_with(CWD, &from, CWD, &to, flags).map_err(Into::into),
        };
        if let Some(kept) = kept
            && (renamed.is_ok() || fs::rename(&kept, &to).is_err())
        {
            self.log.trashed(&to, kept);
        }
        renamed?;
        if target.is_some_and(|target| target.is_dir()) {
            self.log.removed_folder(to.clone());
        }
        self.log.moved(from, to, source.is_dir());
        Ok(Verdict::Done)
    }

    /// Where the command has put a whole copy of `path`, if it set out to move it or a folder above it there.
    fn copy_by_move(&self, path: &Path) -> Option<PathBuf> {
        let (from, to) = path.ancestors().find_map(|above| self.moves_by_copy.get_key_value(above))?;
        let copy: PathBuf = to.iter().chain(path.strip_prefix(from).ok()?).collect();
        (self.log.own(&copy) == Some(Own::File) && is_durable_copy(&copy, path).ok()?).then_some(copy)
    }

    fn move_to_trash(&mut self, top: &Path, path: &Path) -> io::Result<PathBuf> {
        self.refuse_in_trash(top, path)?;
        self.keep(top, path, trash::put)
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

    fn keep(
        &mut self,
        top: &Path,
        path: &Path,
        put: fn(&Dir, &Path, NaiveDate) -> io::Result<PathBuf>,
    ) -> io::Result<PathBuf> {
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

    /// `find -delete` and its like come upon the trash too, and upon what they have just put there.
    fn refuse_in_trash(&mut self, top: &Path, path: &Path) -> io::Result<()> {
        if is_in_trash(top, path) { Err(self.refuse(Refused::InTrash, Errno::PERM)) } else { Ok(()) }
    }

    fn refuse(&mut self, why: Refused, error: Errno) -> io::Error {
        self.refused.insert(why);
        error.into()
    }
}

/// The mount that `path` lies in, unless that ends with the sandbox. A file can be renamed only within one.
fn folder_of(path: &Path) -> Option<&'static Path> {
    let holds = |mount: &&PathBuf| {
        path.as_os_str()
            .as_bytes()
            .strip_prefix(mount.as_os_str().as_bytes())
            .is_some_and(|rest| rest.starts_with(b"/"))
    };
    let mount = MOUNTS.iter().find(holds)?;
    PASSING_MOUNTS.iter().all(|passing| mount.as_os_str() != *passing).then_some(mount)
}

fn is_in_trash(top: &Path, path: &Path) -> bool {
    path.strip_prefix(top).is_ok_and(|below| below.starts_with(trash::NAME))
}

fn is_ours(file: &Metadata) -> bool {
    (file.uid(), file.gid()) == (geteuid().as_raw(), getegid().as_raw())
}

fn is_same(one: &Metadata, other: &Metadata) -> bool {
    (one.dev(), one.ino()) == (other.dev(), other.ino())
}
