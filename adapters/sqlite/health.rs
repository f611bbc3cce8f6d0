//! Examining the database without changing it.

use std::path::Path;

use rusqlite::{Connection, OpenFlags, ffi};
use rustix::fs::{Access, access};
use u1z_core::base::{StoreError, StoreResult};
use url::Url;

use super::database::{explain, refuse_newer};

/// It reads the whole file, and blocks meanwhile.
///
/// # Errors
/// What would stop u1z from using it, and the fix.
pub fn examine(path: &Path) -> StoreResult<()> {
    let failed = |error| explain(path, &error);
    let failure = |code, said: String| failed(rusqlite::Error::SqliteFailure(ffi::Error::new(code), Some(said)));
    access(path, Access::WRITE_OK).map_err(|error| failure(ffi::SQLITE_CANTOPEN, error.to_string()))?;
    let mut uri = Url::from_file_path(path).map_err(|()| StoreError(format!("{} is relative", path.display())))?;
    // Where there is no log, a reader would make one and leave it behind.
    if !path.with_extension("db-wal").exists() {
        uri.set_query(Some("immutable=1"));
    }
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let connection = Connection::open_with_flags(uri.as_str(), flags).map_err(failed)?;
    let (version, is_sound) = version_and_soundness(&connection).map_err(failed)?;
    refuse_newer(path, version)?;
    if is_sound { Ok(()) } else { Err(failure(ffi::SQLITE_CORRUPT, "it fails SQLite's own check".into())) }
}

/// The format's number, and whether the file passes SQLite's own check.
pub fn version_and_soundness(connection: &Connection) -> rusqlite::Result<(u32, bool)> {
    let check = "SELECT user_version, quick_check = 'ok' FROM pragma_user_version, pragma_quick_check";
    connection.query_row(check, [], |row| row.try_into())
}
