//! What of the home belongs in a backup.

use std::collections::BTreeSet;
use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Access, access};
use sha2::{Digest, Sha256};

use super::database;
use super::label::is_archive;
use super::restic::REPOSITORY;

pub const STATE: &str = ".u1z";
pub const DATABASE: &str = ".u1z/u1z.db";
const DOCUMENTS: [&str; 2] = ["doc", "private"];
/// What the names of unfinished archives and restores begin with.
pub const UNFINISHED: &str = ".u1z-unfinished-";
/// What names in `.u1z` begin with if they are secrets, copies, or made again when needed.
/// The database is among them because a snapshot stands in for its files.
const LEFT_OUT: [&str; 10] =
    [".env", "backups", "browser", "cache", "index.db", "media", "output", "run", "sandbox-ok", "u1z.db"];

#[derive(Clone, Debug)]
pub struct Contents {
    pub home: PathBuf,
    /// Where nightly backups are kept, which may be inside the home.
    pub backups: PathBuf,
}

pub enum Found {
    /// A file, folder or link that belongs in a backup.
    Entry(Metadata),
    LeftOut,
    Unreadable(io::Error),
}

/// It is given each path in the home, a folder before what it holds.
pub type Visit<'a> = &'a mut dyn FnMut(&Path, Found) -> io::Result<()>;

/// What one look over the home has shown.
pub struct Survey {
    /// Differs whenever a backup would.
    pub fingerprint: String,
    pub unreadable: usize,
    /// The folders that restic cannot be given whole: they hold something to leave out, or are links to follow.
    mixed_folders: BTreeSet<PathBuf>,
}

impl Contents {
    pub(super) fn walk_state(&self, visit: Visit) -> io::Result<()> {
        self.walk(vec![STATE.into()], visit)
    }

    /// All that is not in `.u1z`.
    pub(super) fn walk_files(&self, visit: Visit) -> io::Result<()> {
        let mut top = self.children(Path::new(""))?;
        top.retain(|path| path != Path::new(STATE));
        self.walk(top, visit)
    }

    /// It reads the database, but of files only their size and times.
    pub(super) fn survey(&self) -> io::Result<Survey> {
        let (mut hash, mut unreadable, mut mixed_folders) = (Sha256::new(), 0, BTreeSet::from([PathBuf::new()]));
        let mut note = |path: &Path, found: Found| {
            match &found {
                Found::Entry(folder) if folder.is_dir() => hash.update(format!("{path:?}")),
                Found::Entry(file) => {
                    // The backup itself changes the ctime of what it stages.
                    let changed = (!path.starts_with(STATE)).then(|| (file.ctime(), file.ctime_nsec()));
                    let modified = (file.mtime(), file.mtime_nsec());
                    hash.update(format!("{path:?}{:?}", (file.len(), file.mode(), modified, changed)));
                }
                Found::Unreadable(_) => unreadable += 1,
                Found::LeftOut => {}
            }
            if !matches!(found, Found::Entry(_)) || is_structure(path) && self.home.join(path).is_symlink() {
                mixed_folders.extend(path.ancestors().map(Path::to_owned));
            }
            Ok(())
        };
        self.walk_state(&mut note)?;
        self.walk_files(&mut note)?;
        database::digest(&self.home.join(DATABASE), &mut hash)?;
        Ok(Survey { fingerprint: format!("{:x}", hash.finalize()), unreadable, mixed_folders })
    }

    /// The fewest paths that, each taken whole, make up all that is not in `.u1z`.
    pub(super) fn whole_parts(&self, Survey { mixed_folders, .. }: &Survey) -> io::Result<Vec<PathBuf>> {
        let mut parts = Vec::new();
        self.walk_files(&mut |path, found| {
            let is_in_mixed = path.parent().is_some_and(|folder| mixed_folders.contains(folder));
            if matches!(found, Found::Entry(_)) && is_in_mixed && !mixed_folders.contains(path) {
                parts.push(path.to_owned());
            }
            Ok(())
        })?;
        Ok(parts)
    }

    fn walk(&self, mut ahead: Vec<PathBuf>, visit: Visit) -> io::Result<()> {
        let backups = self.backups.canonicalize().ok().and_then(|folder| self.path_in_home(&folder));
        // Looking into every document would double the work, and `u1z backup` writes among none.
        let may_be_backup = |path: &Path| !is_document(path) || backups.as_ref().is_some_and(|at| path.starts_with(at));
        let identity = |folder: &Metadata| (folder.dev(), folder.ino());
        let repository = fs::metadata(self.backups.join(REPOSITORY)).ok().map(|folder| identity(&folder));
        while let Some(path) = ahead.pop() {
            let full = self.home.join(&path);
            let entry = if is_structure(&path) { fs::metadata(&full) } else { fs::symlink_metadata(&full) };
            let found = match entry {
                _ if is_left_out(&path) => Ok(Found::LeftOut),
                Ok(folder) if folder.is_dir() && repository == Some(identity(&folder)) => Ok(Found::LeftOut),
                Ok(folder) if folder.is_dir() => {
                    self.children(&path).map(|children| ahead.extend(children)).and(Ok(Found::Entry(folder)))
                }
                Ok(file) if file.is_file() && may_be_backup(&path) && is_archive(&full) => Ok(Found::LeftOut),
                Ok(file) if file.is_file() => {
                    access(&full, Access::READ_OK).map(|()| Found::Entry(file)).map_err(Into::into)
                }
                Ok(link) if link.is_symlink() => Ok(Found::Entry(link)),
                // A socket or a pipe holds nothing.
                Ok(_) => Ok(Found::LeftOut),
                Err(error) => Err(error),
            };
            match found {
                // What was deleted meanwhile is not missed, unlike a folder that links to an unplugged disk.
                Err(error) if error.kind() == ErrorKind::NotFound && !full.is_symlink() => {}
                found => visit(&path, found.unwrap_or_else(Found::Unreadable))?,
            }
        }
        Ok(())
    }

    /// Where a real path lies among the documents, which may be reached through a link.
    fn path_in_home(&self, real: &Path) -> Option<PathBuf> {
        let under =
            |top: &str| Some(Path::new(top).join(real.strip_prefix(self.home.join(top).canonicalize().ok()?).ok()?));
        DOCUMENTS.into_iter().find_map(under)
    }

    /// In reverse order, for a stack.
    fn children(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let named = |entry: io::Result<fs::DirEntry>| Ok(folder.join(entry?.file_name()));
        let mut children = fs::read_dir(self.home.join(folder))?.map(named).collect::<io::Result<Vec<_>>>()?;
        children.sort_by(|a, b| b.cmp(a));
        Ok(children)
    }
}

pub fn is_left_out(path: &Path) -> bool {
    let begins = |path: &Path, start: &str| path.as_os_str().as_bytes().starts_with(start.as_bytes());
    let in_state = path.strip_prefix(STATE).is_ok_and(|rest| LEFT_OUT.iter().any(|start| begins(rest, start)));
    in_state || path == Path::new("lost+found") || path.iter().any(|name| begins(name.as_ref(), UNFINISHED))
}

/// Whether u1z itself opens or mounts the path. A link there is the owner's, and is backed up as what it leads to.
/// Any other link may be a conversation's, and is never followed.
pub fn is_structure(path: &Path) -> bool {
    let depth = path.components().count();
    path.starts_with(STATE) || path == Path::new("doc") || path.starts_with("private") && depth <= 2
}

fn is_document(path: &Path) -> bool {
    DOCUMENTS.iter().any(|top| path.starts_with(top))
}
