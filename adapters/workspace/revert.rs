//! Taking changes of files back, all of them or none. It overwrites and erases nothing.

use std::collections::BTreeMap;
use std::fs::{File, Metadata};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use chrono::NaiveDate;
use rustix::fs::{Mode, OFlags, openat};

use super::changes::{FileChanges, Step, Written, move_keys};
use super::write::to_trash;
use super::{View, downloads, trash};

#[derive(Debug, PartialEq)]
pub enum Reverted {
    Done,
    ChangedSince,
    GoneFromTrash,
}

/// What was written goes to the trash in its turn. It blocks.
pub fn revert(view: &View, changes: &FileChanges, today: NaiveDate) -> io::Result<Reverted> {
    for path in changes.paths() {
        view.folder_of(path)?;
    }
    let is_as_written =
        |file: &Written| look(view, &file.path).is_some_and(|now| Written::new(file.path.clone(), &now) == *file);
    let mut done = Vec::new();
    let outcome = match changes.written.iter().all(is_as_written) {
        true => go_back(view, changes, today, &mut done),
        false => Ok(Reverted::ChangedSince),
    };
    if matches!(outcome, Ok(Reverted::Done)) {
        carry_download_marks(view, &done)?;
        return outcome;
    }
    for step in done.iter().rev() {
        take_back(view, step)?;
    }
    if is_as_before(view, changes) { Ok(Reverted::Done) } else { outcome }
}

/// `done` gets what it did, even if it fails.
fn go_back(view: &View, changes: &FileChanges, today: NaiveDate, done: &mut Vec<Step>) -> io::Result<Reverted> {
    for Written { path, .. } in &changes.written {
        let kept = to_trash(view, &view.locate(path, false)?.0, path, today)?;
        done.push(Step::Trashed { from: path.clone(), to: kept });
    }
    for step in changes.steps.iter().rev() {
        match take_back(view, step) {
            Ok(opposite) => done.extend(opposite),
            Err(error) => {
                return match (error.kind(), step) {
                    (ErrorKind::NotFound, Step::Trashed { .. }) => Ok(Reverted::GoneFromTrash),
                    (ErrorKind::NotFound | ErrorKind::AlreadyExists | ErrorKind::NotADirectory, _) => {
                        Ok(Reverted::ChangedSince)
                    }
                    _ => Err(error),
                };
            }
        }
    }
    Ok(Reverted::Done)
}

/// Does the opposite of `step`, and gives that, if there was anything to do.
fn take_back(view: &View, step: &Step) -> io::Result<Option<Step>> {
    Ok(match step {
        Step::Moved { from, to } | Step::Trashed { from, to } => {
            move_entry(view, to, from)?;
            Some(Step::Moved { from: to.clone(), to: from.clone() })
        }
        // It stays if someone has put something in it since.
        Step::MadeFolder(path) => {
            let removed = view.locate(path, false).and_then(|(folder, name)| folder.remove_dir(name));
            removed.ok().map(|()| Step::RemovedFolder(path.clone()))
        }
        Step::RemovedFolder(path) if look(view, path).is_some_and(|found| found.is_dir()) => None,
        Step::RemovedFolder(path) => {
            let (folder, name) = view.locate(path, true)?;
            folder.create_dir(name)?;
            Some(Step::MadeFolder(path.clone()))
        }
    })
}

fn move_entry(view: &View, from: &Path, to: &Path) -> io::Result<()> {
    let source = look(view, from).ok_or(ErrorKind::NotFound)?;
    // On a disk that ignores case, the old name may lead to the file itself.
    let is_other = |taken: Metadata| (taken.dev(), taken.ino()) != (source.dev(), source.ino());
    if look(view, to).is_some_and(is_other) {
        return Err(ErrorKind::AlreadyExists.into());
    }
    let ((old_folder, old_name), (new_folder, new_name)) = (view.locate(from, false)?, view.locate(to, true)?);
    match old_folder.rename(old_name, &new_folder, new_name) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices => {
            trash::copy_file(&view.file(from)?, &new_folder, new_name)?;
            rustix::fs::fsync(&new_folder)?;
            old_folder.remove_file(old_name)
        }
        renamed => renamed,
    }
}

/// Whether an earlier undo, or a person, has put everything back already.
fn is_as_before(view: &View, changes: &FileChanges) -> bool {
    let exists = |path| look(view, path).is_some();
    let is_back = |step| match step {
        &Step::Moved { ref from, ref to } | &Step::Trashed { ref from, ref to } => exists(from) && !exists(to),
        Step::MadeFolder(_) | Step::RemovedFolder(_) => true,
    };
    let (rewritten, new) = changes.rewritten_and_new();
    // A rewritten file whose old version is gone from the trash could as well have been changed again.
    rewritten.is_empty() && !new.into_iter().any(exists) && changes.steps.iter().all(is_back)
}

/// A stranger's file stays outside content wherever it goes.
fn carry_download_marks(view: &View, done: &[Step]) -> io::Result<()> {
    let before = downloads::seen_in(view.layout())?;
    let mut marks: BTreeMap<_, _> = before.iter().map(|path| (path.clone(), ())).collect();
    for step in done {
        if let Step::Moved { from, to } | Step::Trashed { from, to } = step {
            move_keys(&mut marks, from, to);
        }
    }
    downloads::add(view.layout(), marks.into_keys().filter(|path| !before.contains(path)).collect())
}

/// The entry itself, be it a link.
fn look(view: &View, path: &Path) -> Option<Metadata> {
    let (folder, name) = view.locate(path, false).ok()?;
    let entry = openat(folder, name, OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC, Mode::empty()).ok()?;
    File::from(entry).metadata().ok()
}
