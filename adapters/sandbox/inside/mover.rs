//! Moving between two of the family's folders. Each is a mount here, and the kernel renames only within one.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use rustix::io::Errno;
use walkdir::WalkDir;

use crate::workspace::changes::after_move;

pub struct Mover {
    /// A request is two paths, each ended by a NUL. The answer is one byte, which is 1 if u1z has made the move.
    u1z: UnixStream,
    /// The moves that were not made. A program then copies, and removes the original.
    left_to_copy: HashMap<PathBuf, PathBuf>,
}

impl Mover {
    pub fn new(u1z: UnixStream) -> Self {
        Self { u1z, left_to_copy: HashMap::new() }
    }

    /// Has u1z rename it from outside, where the folders of one disk share a mount.
    ///
    /// # Errors
    /// `EXDEV`, as between two disks.
    pub fn rename(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        // A hard link would go on showing a private file in the family's folder.
        if !holds_hard_link(from) && self.ask_u1z(from, to).unwrap_or(false) {
            return Ok(());
        }
        self.left_to_copy.insert(from.into(), to.into());
        Err(Errno::XDEV.into())
    }

    /// Where a copy of `path` belongs, if the move of it, or of a folder above it, was left to the program.
    pub fn place_of_copy(&self, path: &Path) -> Option<PathBuf> {
        let (from, to) = path.ancestors().find_map(|above| self.left_to_copy.get_key_value(above))?;
        Some(after_move(path, from, to))
    }

    fn ask_u1z(&mut self, from: &Path, to: &Path) -> io::Result<bool> {
        self.u1z.write_all(&[from.as_os_str().as_bytes(), b"\0", to.as_os_str().as_bytes(), b"\0"].concat())?;
        let mut answer = [0];
        self.u1z.read_exact(&mut answer)?;
        Ok(answer == [1])
    }
}

fn holds_hard_link(path: &Path) -> bool {
    let mut entries = WalkDir::new(path).follow_root_links(false).into_iter().flatten();
    entries.any(|entry| entry.file_type().is_file() && entry.metadata().is_ok_and(|file| file.nlink() > 1))
}
