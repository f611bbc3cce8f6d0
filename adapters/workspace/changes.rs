//! What a command or an edit did to the family's files, in the form that the undo record stores.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// Undoing takes away the written files, and then goes back through the steps.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FileChanges {
    /// The oldest first. Each path is absolute, and as it was at that moment.
    pub steps: Vec<Step>,
    /// New and rewritten files, where they lay in the end.
    pub written: Vec<Written>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Moved {
        #[serde(with = "any_path")]
        from: PathBuf,
        #[serde(with = "any_path")]
        to: PathBuf,
    },
    /// The file was removed, or this is its version from before a write.
    Trashed {
        #[serde(with = "any_path")]
        from: PathBuf,
        #[serde(with = "any_path")]
        to: PathBuf,
    },
    MadeFolder(#[serde(with = "any_path")] PathBuf),
    RemovedFolder(#[serde(with = "any_path")] PathBuf),
}

/// Size and time tell whether it has been changed since. Unlike its inode, they outlast a move to another disk.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Written {
    #[serde(with = "any_path")]
    pub path: PathBuf,
    size: u64,
    /// Seconds and nanoseconds.
    modified: (i64, i64),
}

impl Written {
    pub fn new(path: PathBuf, file: &Metadata) -> Self {
        Self { path, size: file.len(), modified: (file.mtime(), file.mtime_nsec()) }
    }
}

impl FileChanges {
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty() && self.written.is_empty()
    }

    /// From where, and to where in the trash.
    pub fn trashed(&self) -> impl Iterator<Item = (&Path, &Path)> {
        self.steps.iter().filter_map(|step| match step {
            Step::Trashed { from, to } => Some((&**from, &**to)),
            _ => None,
        })
    }

    /// The written files that took the place of an older version, and those that are new.
    pub fn rewritten_and_new(&self) -> (Vec<&Path>, Vec<&Path>) {
        let replaced: BTreeSet<_> = self.trashed().map(|(from, _)| from).collect();
        self.written.iter().map(|file| &*file.path).partition(|path| replaced.contains(path))
    }

    /// The written files, and where entries were moved to.
    pub fn destinations(&self) -> impl Iterator<Item = &Path> {
        let moved = self.steps.iter().filter_map(|step| match step {
            Step::Moved { to, .. } | Step::Trashed { to, .. } => Some(&**to),
            Step::MadeFolder(_) | Step::RemovedFolder(_) => None,
        });
        moved.chain(self.written.iter().map(|file| &*file.path))
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let in_steps = self.steps.iter().flat_map(|step| match step {
            Step::Moved { from, to } | Step::Trashed { from, to } => [Some(from), Some(to)],
            Step::MadeFolder(path) | Step::RemovedFolder(path) => [Some(path), None],
        });
        in_steps.flatten().chain(self.written.iter().map(|file| &file.path)).map(PathBuf::as_path)
    }
}

/// Follows a move: the key `from`, and every key below it, now lie at `to`.
pub fn move_keys<T>(by_path: &mut BTreeMap<PathBuf, T>, from: &Path, to: &Path) {
    for (old, value) in take_keys(by_path, from) {
        by_path.insert(after_move(&old, from, to), value);
    }
}

/// Where `path`, which is `from` or lies below it, is once `from` has been moved to `to`.
pub fn after_move(path: &Path, from: &Path, to: &Path) -> PathBuf {
    to.iter().chain(path.iter().skip(from.iter().count())).collect()
}

/// Removes the key `top` and every key below it.
pub fn take_keys<T>(by_path: &mut BTreeMap<PathBuf, T>, top: &Path) -> Vec<(PathBuf, T)> {
    let onwards = by_path.range(top.to_owned()..).map(|(path, _)| path);
    let within: Vec<_> = onwards.take_while(|path| path.starts_with(top)).cloned().collect();
    within.iter().filter_map(|path| by_path.remove_entry(path)).collect()
}

/// A path as text, or as bytes if it is not UTF-8, like the names in a zip file from Korean Windows.
mod any_path {
    use std::ffi::OsString;
    use std::os::unix::ffi::{OsStrExt, OsStringExt};
    use std::path::{Path, PathBuf};

    use serde::{Deserialize, Deserializer, Serializer};

    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Stored {
        Text(String),
        Bytes(Vec<u8>),
    }

    pub fn serialize<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        match path.to_str() {
            Some(text) => serializer.serialize_str(text),
            None => serializer.collect_seq(path.as_os_str().as_bytes()),
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PathBuf, D::Error> {
        Ok(match Stored::deserialize(deserializer)? {
            Stored::Text(text) => text.into(),
            Stored::Bytes(bytes) => OsString::from_vec(bytes).into(),
        })
    }
}
