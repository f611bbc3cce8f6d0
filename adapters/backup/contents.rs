//! What of the home belongs in a backup.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::{archive, database};

pub const STATE: &str = ".u1z";
pub const DATABASE: &str = ".u1z/u1z.db";
pub const DEFAULT_FOLDER: &str = ".u1z/backups";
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

/// A file, folder or link by its path in the home, or why it cannot be read.
pub type Visit<'a> = &'a mut dyn FnMut(&Path, io::Result<Metadata>) -> io::Result<()>;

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

    /// Differs whenever a backup would. It reads the database, but of files only their size and time.
    pub(super) fn fingerprint(&self) -> io::Result<String> {
        let mut hash = Sha256::new();
        let mut add = |path: &Path, found: io::Result<Metadata>| {
            let file = found.ok().filter(|found| !found.is_dir());
            let state = file.map(|file| (file.len(), file.mode(), file.ctime(), file.ctime_nsec()));
            hash.update(format!("{path:?}{state:?}"));
            Ok(())
        };
        self.walk_state(&mut add)?;
        self.walk_files(&mut add)?;
        database::digest(&self.home.join(DATABASE), &mut hash)?;
        Ok(format!("{:x}", hash.finalize()))
    }

    fn walk(&self, mut ahead: Vec<PathBuf>, visit: Visit) -> io::Result<()> {
        let backups = self.backups.canonicalize().ok().and_then(|folder| self.path_in_home(&folder));
        // Looking into every document would double the work, and `u1z backup` writes among none.
        let may_be_backup = |path: &Path| !is_document(path) || backups.as_ref().is_some_and(|at| path.starts_with(at));
        while let Some(path) = ahead.pop() {
            if is_left_out(&path) {
                continue;
            }
            let full = self.home.join(&path);
            let found = if is_structure(&path) { fs::metadata(&full) } else { fs::symlink_metadata(&full) };
            let found = match found {
                Ok(found) if found.is_dir() => {
                    self.children(&path).map(|children| ahead.extend(children)).and(Ok(found))
                }
                Ok(found) if found.is_file() && may_be_backup(&path) && archive::label(&full).is_some() => continue,
                // A socket or a pipe holds nothing.
                Ok(found) if !found.is_file() && !found.is_symlink() => continue,
                found => found,
            };
            // What was deleted meanwhile is not missed, unlike a folder that links to an unplugged disk.
            if !found.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound && !full.is_symlink()) {
                visit(&path, found)?;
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
