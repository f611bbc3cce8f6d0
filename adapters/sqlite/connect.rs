//! Opening the database's file.

use std::path::Path;
use std::time::Duration;

use rusqlite::Connection;
use u1z_core::base::StoreResult;

use super::errors::{explain, is_disk_fault};
use super::health::{self, refuse_vanished};
use super::migrate::{self, refuse_newer};

/// How long a write waits for another process's.
const BUSY_TIMEOUT: Duration = Duration::from_secs(10);

/// On a full or read-only disk it is opened for reading alone, so that reminders still go out.
pub fn connect(path: &Path) -> StoreResult<Connection> {
    let failed = |error| explain(path, &error);
    refuse_vanished(path)?;
    let connection = match connect_to_write(path) {
        Err(error) if is_disk_fault(&error) => {
            let is_current = |connection: &Connection| migrate::version(connection) == Ok(migrate::FORMAT_VERSION);
            health::connect_to_read(path).ok().filter(is_current).ok_or_else(|| failed(error))?
        }
        connected => connected.map_err(failed)?,
    };
    refuse_newer(path, migrate::version(&connection).map_err(failed)?)?;
    Ok(connection)
}

/// One from a newer u1z is left untouched.
fn connect_to_write(path: &Path) -> rusqlite::Result<Connection> {
    let mut connection = Connection::open(path)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.set_prepared_statement_cache_capacity(32);
    let version = migrate::version(&connection)?;
    health::refuse_blank(path, version)?;
    if version <= migrate::FORMAT_VERSION {
        connection.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;
             PRAGMA secure_delete = ON; PRAGMA cache_size = -512; PRAGMA journal_size_limit = 4194304;",
        )?;
    }
    if version < migrate::FORMAT_VERSION {
        migrate::upgrade(&mut connection, path)?;
    }
    Ok(connection)
}
