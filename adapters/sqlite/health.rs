//! Examining the database and its disk without changing them.

use std::fs;
use std::path::Path;

use rusqlite::{Connection, OpenFlags, ffi};
use rustix::fs::{Access, StatVfsMountFlags, access, statvfs};
use u1z_core::base::StoreResult;
use url::Url;

use super::errors::{explain, failure, is_damage};
use super::migrate::refuse_newer;
use crate::home::write_atomically;

/// A file beside the database. It shows that the home has had one, and tells its backups from another home's.
pub const HOME_ID: &str = "home-id";
/// With less free, a message may not be stored.
const FULL_BYTES: u64 = 256 << 10;

/// It reads the whole file, and blocks meanwhile.
///
/// # Errors
/// What would stop u1z from using it, and the fix.
pub fn examine(path: &Path) -> StoreResult<()> {
    let failed = |error| explain(path, &error);
    let version = check(path).map_err(failed)?;
    refuse_newer(path, version)?;
    access(path, Access::WRITE_OK).map_err(|error| failed(failure(ffi::SQLITE_CANTOPEN, error.to_string())))
}

/// Whether only a backup can help. It reads the whole file.
pub fn is_damaged(path: &Path) -> bool {
    check(path).is_err_and(|error| is_damage(&error))
}

/// `None` for a home that has had no database yet.
pub fn home_id(database: &Path) -> Option<String> {
    fs::read_to_string(database.with_file_name(HOME_ID)).ok().map(|id| id.trim().to_owned())
}

pub(super) fn give_home_an_id(database: &Path) {
    if home_id(database).is_none() {
        let id = format!("{:08x}\n", getrandom::u32().unwrap_or_default());
        // On a full disk it waits for the next start.
        if let Err(error) = write_atomically(&database.with_file_name(HOME_ID), id.as_bytes()) {
            tracing::warn!("{error}");
        }
    }
}

/// SQLite would take a missing or empty file for a new database, and delete the log beside it.
pub(crate) fn refuse_vanished(path: &Path) -> StoreResult<()> {
    check_present(path).map_err(|error| explain(path, &error))
}

/// A database of format 0 has no tables.
pub(super) fn refuse_blank(path: &Path, version: u32) -> rusqlite::Result<()> {
    if version > 0 || home_id(path).is_none() {
        return Ok(());
    }
    let said = format!("it is empty or missing, though this home had one; to do without it, remove .u1z/{HOME_ID}");
    Err(failure(ffi::SQLITE_CORRUPT, said))
}

/// Whether its disk has room and can be written.
pub(super) fn examine_disk(path: &Path) -> rusqlite::Result<()> {
    let disk = statvfs(path).map_err(|error| failure(ffi::SQLITE_IOERR, error.to_string()))?;
    if disk.f_flag.contains(StatVfsMountFlags::RDONLY) {
        Err(failure(ffi::SQLITE_READONLY, "its disk is read-only"))
    } else if disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < FULL_BYTES {
        Err(failure(ffi::SQLITE_FULL, "its disk is full"))
    } else {
        Ok(())
    }
}

/// It needs no room on the disk, unless a crash has left a log.
pub(super) fn connect_to_read(path: &Path) -> rusqlite::Result<Connection> {
    let mut uri = Url::from_file_path(path).map_err(|()| rusqlite::Error::InvalidPath(path.into()))?;
    // Where there is no log, a reader would make one and leave it behind.
    if is_missing_or_empty(&path.with_extension("db-wal")) {
        uri.set_query(Some("immutable=1"));
    }
    Connection::open_with_flags(uri.as_str(), OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI)
}

/// The format's number, and whether the file passes SQLite's own check.
pub fn version_and_soundness(connection: &Connection) -> rusqlite::Result<(u32, bool)> {
    let check = "SELECT user_version, quick_check = 'ok' FROM pragma_user_version, pragma_quick_check";
    connection.query_row(check, [], |row| row.try_into())
}

/// Gives the format's number.
fn check(path: &Path) -> rusqlite::Result<u32> {
    check_present(path)?;
    let (version, is_sound) = version_and_soundness(&connect_to_read(path)?)?;
    refuse_blank(path, version)?;
    if is_sound { Ok(version) } else { Err(failure(ffi::SQLITE_CORRUPT, "it fails SQLite's own check")) }
}

fn check_present(path: &Path) -> rusqlite::Result<()> {
    if is_missing_or_empty(path) { refuse_blank(path, 0) } else { Ok(()) }
}

fn is_missing_or_empty(file: &Path) -> bool {
    fs::metadata(file).map_or_else(|error| error.kind() == std::io::ErrorKind::NotFound, |file| file.len() == 0)
}
