//! SQLite's errors, each with its fix.

use std::path::Path;

use rusqlite::{ErrorCode, ffi};
use u1z_core::base::StoreError;

pub(super) fn explain(path: &Path, error: &rusqlite::Error) -> StoreError {
    let path = path.display();
    StoreError(match error.sqlite_error_code() {
        Some(ErrorCode::DiskFull) => format!("cannot write {path}: the disk is full; free some space"),
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
            format!("{path} is damaged ({error}); stop u1z, and run `u1z restore --database`")
        }
        Some(ErrorCode::SystemIoFailure) => {
            format!("cannot use {path}: {error}; check that the disk is not full or failing")
        }
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
            format!("cannot open {path}: {error}; check that it and its folder are writable and the disk is not full")
        }
        _ => format!("cannot use {path}: {error}"),
    })
}

pub(super) fn is_damage(error: &rusqlite::Error) -> bool {
    matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
}

/// Whether the disk is full, read-only or failing, which may pass.
pub(super) fn is_disk_fault(error: &rusqlite::Error) -> bool {
    use ErrorCode::{CannotOpen, DiskFull, ReadOnly, SystemIoFailure};
    matches!(error.sqlite_error_code(), Some(DiskFull | SystemIoFailure | ReadOnly | CannotOpen))
}

/// For what u1z finds out by itself.
pub(super) fn failure(code: i32, said: impl Into<String>) -> rusqlite::Error {
    rusqlite::Error::SqliteFailure(ffi::Error::new(code), Some(said.into()))
}
