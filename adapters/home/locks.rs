//! The lock files in `.u1z/run/`, by which the processes of one home take turns.
//!
//! A lock is held until its file is closed, as by a crash. `state` is the home's `.u1z`.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;

use u1z_core::base::{StoreError, StoreResult};

const FOLDER: &str = "run";

/// Blocks until the lock is free.
pub fn wait_for(state: &Path, name: &str) -> StoreResult<File> {
    open(state, name, |file| file.lock().map(|()| file))
}

/// `None` if another has it.
pub fn try_take(state: &Path, name: &str) -> StoreResult<Option<File>> {
    open(state, name, unless_taken)
}

/// Every lock that there is, or `None` if another has any.
pub(crate) fn try_take_all(state: &Path) -> io::Result<Option<Vec<File>>> {
    let paths = fs::read_dir(state.join(FOLDER)).into_iter().flatten().flatten().map(|entry| entry.path());
    let locks = paths.filter(|path| path.extension().is_some_and(|extension| extension == "lock"));
    locks.map(|path| File::open(path).and_then(unless_taken)).collect()
}

fn unless_taken(file: File) -> io::Result<Option<File>> {
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

fn open<T>(state: &Path, name: &str, lock: impl FnOnce(File) -> io::Result<T>) -> StoreResult<T> {
    let folder = state.join(FOLDER);
    let path = folder.join(format!("{name}.lock"));
    let file = fs::create_dir_all(folder).and_then(|()| File::options().create(true).append(true).open(&path));
    // On a read-only disk, the file of an earlier run can still be locked.
    let file = file.or_else(|error| File::open(&path).map_err(|_| error));
    file.and_then(lock).map_err(|error| StoreError(format!("cannot lock {}: {error}", path.display())))
}
