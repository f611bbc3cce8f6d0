//! Keeping track of what a running command has changed.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use crate::workspace::changes::{FileChanges, Step, Written, after_move, take_keys};

/// What a command's own entry is. Removing or overwriting one destroys nothing that isn't kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Own {
    /// New, or rewritten after its old version went to the trash.
    File,
    /// A write to it may reach a file of the family's.
    Link,
    /// It holds only the command's own entries.
    Folder,
}

#[derive(Default)]
pub struct ChangeLog {
    /// What happened to the family's entries. `None` where a step no longer counts.
    steps: Vec<Option<Step>>,
    /// By where they are now. One that a failed call would have made doesn't exist.
    own: BTreeMap<PathBuf, Own>,
    /// Where the family's entries were moved to, by that path in lower case. On exFAT any spelling leads to them.
    arrived: HashMap<String, PathBuf>,
    /// The step that trashed a file, by its place in the trash.
    step_by_kept: HashMap<PathBuf, usize>,
    /// The same by its old place, for as long as no move has led there.
    step_by_original: HashMap<PathBuf, usize>,
}

impl ChangeLog {
    pub fn own(&self, path: &Path) -> Option<Own> {
        self.own.get(path).copied().filter(|_| !self.may_have_arrived(path))
    }

    /// Whether something of the family's came to `path`, or to a folder above it, under another spelling.
    fn may_have_arrived(&self, path: &Path) -> bool {
        let is_respelled = |above: &Path| self.arrived.get(&lower_case(above)).is_some_and(|arrived| arrived != above);
        !self.arrived.is_empty() && path.ancestors().any(is_respelled)
    }

    pub fn made(&mut self, path: PathBuf, own: Own) {
        self.arrived.remove(&lower_case(&path));
        self.own.insert(path, own);
    }

    pub fn trashed(&mut self, original: &Path, kept: PathBuf) {
        self.step_by_kept.insert(kept.clone(), self.steps.len());
        self.step_by_original.insert(original.into(), self.steps.len());
        self.steps.push(Some(Step::Trashed { from: original.into(), to: kept }));
    }

    /// A file is gone for good: the command's own, or one in the trash.
    pub fn erased(&mut self, path: &Path) {
        self.own.remove(path);
        if let Some(step) = self.step_by_kept.remove(path) {
            self.steps[step] = None;
        }
    }

    pub fn removed_folder(&mut self, path: PathBuf) {
        if self.own.remove(&path).is_none() {
            self.steps.push(Some(Step::RemovedFolder(path)));
        }
    }

    pub fn moved(&mut self, from: PathBuf, to: PathBuf, is_folder: bool) {
        // A failed call may have claimed a name there, which now is a file of the family's.
        take_keys(&mut self.own, &to);
        let is_own = self.own(&from).is_some();
        for (old, own) in take_keys(&mut self.own, &from) {
            if !self.may_have_arrived(&old) {
                self.own.insert(after_move(&old, &from, &to), own);
            }
        }
        if is_own {
            self.arrived.remove(&lower_case(&to));
            return;
        }
        self.arrived.insert(lower_case(&to), to.clone());
        // From now on the folders above it hold something of the family's.
        let new_folders: Vec<_> =
            to.ancestors().skip(1).take_while(|above| self.own.remove(*above).is_some()).collect();
        self.steps.extend(new_folders.into_iter().rev().map(|folder| Some(Step::MadeFolder(folder.into()))));
        self.step_by_kept.remove(&from);
        if is_folder {
            self.step_by_original.clear();
        } else {
            self.step_by_original.remove(&to);
        }
        self.steps.push(Some(Step::Moved { from, to }));
    }

    pub fn finish(mut self) -> FileChanges {
        let mut written = Vec::new();
        for (path, own) in std::mem::take(&mut self.own) {
            match path.symlink_metadata() {
                Ok(_) if own == Own::Folder => self.steps.push(Some(Step::MadeFolder(path))),
                Ok(found) if found.is_file() && self.drop_needless_copy(&path).unwrap_or(false) => {}
                Ok(found) => written.push(Written::new(path, &found)),
                Err(_) => {}
            }
        }
        FileChanges { steps: self.steps.into_iter().flatten().collect(), written }
    }

    /// `sqlite3` and a `sed -i` that finds nothing open a file for writing and leave it the same.
    fn drop_needless_copy(&mut self, path: &Path) -> io::Result<bool> {
        let Some(&step) = self.step_by_original.get(path) else { return Ok(false) };
        let Some(Step::Trashed { to: kept, .. }) = &self.steps[step] else { return Ok(false) };
        if !is_durable_copy(path, kept)? {
            return Ok(false);
        }
        fs::remove_file(kept)?;
        // The folders that were made for it, as far as they are empty.
        let _ = kept.ancestors().skip(1).try_for_each(fs::remove_dir);
        self.steps[step] = None;
        Ok(true)
    }
}

fn lower_case(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}

/// Whether `copy` is a file with the bytes of `original`. If so, it is on its disk when this returns.
pub fn is_durable_copy(copy: &Path, original: &Path) -> io::Result<bool> {
    let (one, other) = (copy.symlink_metadata()?, original.symlink_metadata()?);
    if !one.is_file() || !other.is_file() || one.len() != other.len() {
        return Ok(false);
    }
    let (mut copy, mut original) = (BufReader::new(File::open(copy)?), BufReader::new(File::open(original)?));
    loop {
        let (ours, theirs) = (copy.fill_buf()?, original.fill_buf()?);
        if ours != theirs {
            return Ok(false);
        }
        let length = ours.len();
        if length == 0 {
            return copy.get_ref().sync_all().and(Ok(true));
        }
        copy.consume(length);
        original.consume(length);
    }
}
