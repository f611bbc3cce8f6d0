//! Judging a command's file calls, so that whatever of the family's it would destroy goes to the trash first.
//!
//! It guards against accidents. It runs inside the sandbox with the command's own rights, so a command that
//! changes a path after the look gains nothing but the loss of a file that it could reach anyway.

use std::collections::BTreeSet;
use std::fs::{self, Metadata};
use std::io;
use std::mem::take;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use libc::{O_CREAT, O_EXCL, O_NOFOLLOW, O_RDWR, O_TRUNC, O_WRONLY, c_int};
use rustix::fs::{Access, CWD, RenameFlags, access, renameat_with};
use rustix::io::Errno;
use rustix::process::{getegid, geteuid};

use super::change_log::{ChangeLog, Own, is_durable_copy};
use super::file_calls::FileCall;
use super::keeper::{Keeper, Refused, is_in_trash};
use super::mover::Mover;
use super::notifications::Verdict;
use super::process::{Entry, Process, RealFolders};
use super::tops::top_of;
use crate::workspace::changes::FileChanges;
use crate::workspace::trash;

/// What `rm --for-good` has in its environment.
pub const FOR_GOOD: &str = "U1Z_FOR_GOOD=1";

pub struct Guard {
    keeper: Keeper,
    mover: Mover,
    log: ChangeLog,
    real_folders: RealFolders,
}

impl Guard {
    pub fn new(keeper: Keeper, mover: Mover) -> Self {
        Self { keeper, mover, log: ChangeLog::default(), real_folders: RealFolders::default() }
    }

    /// Call it when the command's last process has ended.
    pub fn finish(&mut self) -> (FileChanges, BTreeSet<Refused>) {
        (take(&mut self.log).finish(), take(&mut self.keeper.refused))
    }

    /// An error is what the stopped call fails with.
    pub fn judge(&mut self, process: &Process, call: FileCall) -> io::Result<Verdict> {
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
        if top_of(&path).is_some() && is_missing() {
            self.log.made(path, own);
        }
        Verdict::Continue
    }

    fn open(&mut self, process: &Process, named: PathBuf, flags: c_int) -> io::Result<Verdict> {
        let only_creates = flags & (O_CREAT | O_EXCL) == O_CREAT | O_EXCL;
        let path =
            if only_creates || flags & O_NOFOLLOW != 0 { named.clone() } else { process.follow(named.clone())? };
        let Some(top) = top_of(&path) else { return Ok(Verdict::Continue) };
        let found = match path.symlink_metadata() {
            Err(_) if flags & O_CREAT != 0 => {
                self.keeper.refuse_in_trash(top, &path)?;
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
        // A link such as `/dev/fd/3` would follow the file into the trash, and a new file would have a new owner.
        let may_move_it = empties_it && path == named && is_ours(&found);
        let put = if may_move_it { trash::put_and_leave_empty } else { trash::put_copy };
        let kept = self.keeper.keep_old_version(top, &path, &found, put)?;
        self.log.trashed(&path, kept);
        self.log.made(path, Own::File);
        Ok(Verdict::Continue)
    }

    fn remove(&mut self, process: &Process, Entry { path, must_be_folder }: Entry) -> io::Result<Verdict> {
        let Some(top) = top_of(&path) else { return Ok(Verdict::Continue) };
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
            let kept = self.keeper.move_to_trash(top, &path)?;
            self.log.trashed(&path, kept);
        }
        Ok(Verdict::Done)
    }

    fn remove_folder(&mut self, path: PathBuf) -> io::Result<Verdict> {
        if top_of(&path).is_none_or(|top| is_in_trash(top, &path)) {
            return Ok(Verdict::Continue);
        }
        fs::remove_dir(&path)?;
        self.log.removed_folder(path);
        Ok(Verdict::Done)
    }

    fn rename(&mut self, process: &Process, from: Entry, to: Entry, flags: RenameFlags) -> io::Result<Verdict> {
        let source = from.path.symlink_metadata()?;
        if !source.is_file() {
            self.real_folders.forget();
        }
        let (Some(old_top), Some(new_top)) = (top_of(&from.path), top_of(&to.path)) else {
            return Ok(Verdict::Continue);
        };
        if !source.is_dir() && (from.must_be_folder || to.must_be_folder) {
            return Err(Errno::NOTDIR.into());
        }
        if !flags.difference(RenameFlags::NOREPLACE).is_empty() {
            return Err(Errno::INVAL.into());
        }
        let (from, to) = (from.path, to.path);
        if source.is_dir() && from == old_top.join(trash::NAME) {
            return Err(self.keeper.refuse(Refused::InTrash, Errno::PERM));
        }
        // Only what lies in a day's folder is ever swept, and a file named `.trash` would close the trash.
        self.keeper.refuse_in_trash(new_top, &to)?;
        let (may_replace, is_one_mount) = (flags.is_empty(), old_top.as_os_str() == new_top.as_os_str());
        // Told only that it must copy, `mv` would remove what has the name.
        if !may_replace && !is_one_mount && to.symlink_metadata().is_ok() {
            return Err(Errno::EXIST.into());
        }
        let target = match may_replace.then(|| to.symlink_metadata().ok()).flatten() {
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
            return Err(self.keeper.refuse(Refused::NameTaken, Errno::EXIST));
        }

        let kept = replaces_family_file.then(|| self.keeper.move_to_trash(new_top, &to)).transpose()?;
        let renamed = match (is_one_mount, may_replace) {
            (true, true) => fs::rename(&from, &to),
            (true, false) => renameat_with(CWD, &from, CWD, &to, flags).map_err(Into::into),
            (false, _) => self.mover.rename(&from, &to),
        };
        if let Some(kept) = kept {
            // If u1z ended before it could answer, the move may have been made after all.
            let is_put_back = renamed.is_err() && to.symlink_metadata().is_err() && fs::rename(&kept, &to).is_ok();
            if !is_put_back {
                self.log.trashed(&to, kept);
            }
        }
        renamed?;
        if target.is_some_and(|target| target.is_dir()) {
            self.log.removed_folder(to.clone());
        }
        self.log.moved(from, to, source.is_dir());
        Ok(Verdict::Done)
    }

    /// Where the command has put a whole copy of `path`, in moving it to another disk.
    fn copy_by_move(&self, path: &Path) -> Option<PathBuf> {
        let copy = self.mover.place_of_copy(path)?;
        (self.log.own(&copy) == Some(Own::File) && is_durable_copy(&copy, path).ok()?).then_some(copy)
    }
}

fn is_ours(file: &Metadata) -> bool {
    (file.uid(), file.gid()) == (geteuid().as_raw(), getegid().as_raw())
}

fn is_same(one: &Metadata, other: &Metadata) -> bool {
    (one.dev(), one.ino()) == (other.dev(), other.ino())
}
