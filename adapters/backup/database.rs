//! The database on its way into and out of an archive. Each use has a connection of its own, so no turn waits.

use std::io;
use std::path::Path;

use chrono::{DateTime, Utc};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags, Statement};
use sha2::{Digest, Sha256};

use crate::sqlite::columns::Time;
use crate::sqlite::{FORMAT_VERSION, version_and_soundness};

/// The tables that fill without anyone asking u1z for anything.
const BOOKKEEPING: [&str; 9] = [
    "accepted",
    "asides",
    "deliveries",
    "discord_channels",
    "discord_connections",
    "outbox",
    "people",
    "restores",
    "sqlite_sequence",
];

/// Whether it is sound, and holds only what starting u1z writes.
pub fn is_unused(database: &Path) -> bool {
    let unused = with(database, |connection| {
        for table in tables(connection)?.iter().filter(|table| !BOOKKEEPING.contains(&table.as_str())) {
            if rows_of(connection, table)?.exists([])? {
                return Ok(false);
            }
        }
        Ok(true)
    });
    unused.unwrap_or(false)
}

/// Writes the database, as it is at one instant, to the empty file `copy`.
pub fn snapshot(database: &Path, copy: &Path) -> io::Result<()> {
    with(database, |connection| connection.execute("VACUUM INTO ?", [copy.to_string_lossy()]).map(drop))
}

/// Adds every row to `hash`, but for the count of connections. That and the file's time change with each restart.
pub fn digest(database: &Path, hash: &mut Sha256) -> io::Result<()> {
    if !database.exists() {
        return Ok(());
    }
    with(database, |connection| {
        let _one_instant = connection.unchecked_transaction()?;
        for table in tables(connection)?.iter().filter(|table| *table != "discord_connections") {
            let mut all = rows_of(connection, table)?;
            let columns = all.column_count();
            let mut rows = all.query([])?;
            while let Some(row) = rows.next()? {
                for column in 0..columns {
                    match row.get_ref(column)? {
                        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => hash.update(bytes),
                        other => hash.update(format!("{other:?}")),
                    }
                    hash.update([0]);
                }
            }
        }
        Ok(())
    })
}

/// Checks a restored database, and drops all that it was about to answer or send.
pub fn settle(database: &Path, now: DateTime<Utc>) -> io::Result<()> {
    let (version, is_sound) = with(database, version_and_soundness)?;
    if version > FORMAT_VERSION {
        return Err(io::Error::other("it is from a newer u1z; upgrade u1z first"));
    }
    if !is_sound {
        return Err(io::Error::other("its database is damaged; try an earlier backup"));
    }
    with(database, |connection| {
        connection.execute_batch(
            "DELETE FROM inbox; DELETE FROM outbox_files; DELETE FROM outbox;
             UPDATE conversations SET ended = 1 WHERE NOT ended;",
        )?;
        connection.execute("INSERT INTO restores (restored_at) VALUES (?)", [Time(now)]).map(drop)
    })
}

fn tables(connection: &Connection) -> rusqlite::Result<Vec<String>> {
    connection
        .prepare("SELECT name FROM sqlite_schema WHERE type = 'table'")?
        .query_map([], |row| row.get(0))?
        .collect()
}

fn rows_of<'a>(connection: &'a Connection, table: &str) -> rusqlite::Result<Statement<'a>> {
    connection.prepare(&format!("SELECT * FROM \"{}\"", table.replace('"', "\"\"")))
}

fn with<T>(database: &Path, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> io::Result<T> {
    let done = Connection::open_with_flags(database, OpenFlags::SQLITE_OPEN_READ_WRITE).and_then(|connection| {
        connection.pragma_update(None, "cache_size", -512)?;
        work(&connection)
    });
    done.map_err(|error| io::Error::other(format!("u1z.db: {error}")))
}
