//! The lock files in `.u1z/run/`, by which the processes of one home take turns.
//!
//! A lock is held until its file is closed, as by a crash. `state` is the home's `.u1z`.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;

use u1z_core::base::{StoreError, Stored};

/// Blocks until the lock is free.
pub fn wait_for(state: &Path, name: &str) -> Stored<File> {
    open(state, name, |file| file.lock().map(|()| file))
}

/// `None` if another has it.
pub fn try_take(state: &Path, name: &str) -> Stored<Option<File>> {
    open(state, name, |file| match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    })
}

fn open<T>(state: &Path, name: &str, lock: impl FnOnce(File) -> io::Result<T>) -> Stored<T> {
    let folder = state.join("run");
    let path = folder.join(format!("{name}.lock"));
    let file = fs::create_dir_all(folder).and_then(|()| File::options().create(true).append(true).open(&path));
    file.and_then(lock).map_err(|error| StoreError(format!("cannot lock {}: {error}", path.display())))
}
