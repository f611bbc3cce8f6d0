//! The text that has been read from pictures, kept as `<size>/<digest>` of the file that it is from.
//!
//! So it outlasts a move and a rebuilt index, and only someone who can open the file can find it.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;

use u1z_core::base::StoreResult;
use u1z_core::files::Folders;

use super::fingerprint::{Fingerprint, files_with_sizes};
use crate::home::write_atomically;
use crate::workspace::is_unplugged;

pub struct ScanCache(pub PathBuf);

impl ScanCache {
    /// Notes that a file of this size is to be read, even if it leaves the inbox and u1z restarts before that.
    pub fn expect(&self, bytes: u64) -> io::Result<()> {
        fs::create_dir_all(self.of_size(bytes))
    }

    pub fn expects(&self, bytes: u64) -> bool {
        self.of_size(bytes).exists()
    }

    pub fn has_any(&self, bytes: u64) -> bool {
        fs::read_dir(self.of_size(bytes)).is_ok_and(|mut texts| texts.next().is_some())
    }

    pub fn text(&self, file: &File) -> Option<String> {
        self.has_any(file.metadata().ok()?.len()).then_some(())?;
        fs::read_to_string(self.path(&Fingerprint::of(file).ok()?)).ok()
    }

    pub fn keep(&self, file: &Fingerprint, text: &str) -> StoreResult<()> {
        write_atomically(&self.path(file), text.as_bytes())
    }

    /// Waits until no other thread or process is reading a scan, and holds them off until the result is dropped.
    pub fn lock(&self) -> io::Result<File> {
        fs::create_dir_all(&self.0)?;
        let folder = File::open(&self.0)?;
        folder.lock().map(|()| folder)
    }

    /// Removes the text of files that are gone. While a disk is unplugged, nobody can tell which those are.
    pub fn remove_unused(&self, folders: &Folders) -> io::Result<()> {
        if folders.extra.iter().any(|folder| is_unplugged(folder)) {
            return Ok(());
        }
        let mut unused: HashSet<_> = fs::read_dir(&self.0)?.flatten().map(|folder| folder.path()).collect();
        for (_, bytes) in folders.seen_by_anyone().flat_map(|folder| files_with_sizes(&folder)) {
            unused.remove(&self.of_size(bytes));
        }
        unused.into_iter().try_for_each(fs::remove_dir_all)
    }

    fn of_size(&self, bytes: u64) -> PathBuf {
        self.0.join(bytes.to_string())
    }

    fn path(&self, file: &Fingerprint) -> PathBuf {
        self.of_size(file.bytes).join(&file.digest)
    }
}
