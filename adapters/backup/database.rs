//! The database on its way into and out of a backup. Each use has a connection of its own, so no turn waits.

use std::io;
use std::path::Path;

use chrono::{DateTime, Utc};
use rusqlite::backup::{Backup, StepResult};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags, Statement};
use sha2::{Digest, Sha256};

use super::free_space::free_space_in;
use crate::sqlite::columns::Time;
use crate::sqlite::{FORMAT_VERSION, refuse_vanished, version_and_soundness};

/// The tables that fill without anyone asking u1z for anything.
const BOOKKEEPING: [&str; 11] = [
    "accepted",
    "asides",
    "channels",
    "deliveries",
    "discord_channels",
    "discord_connections",
    "outbox",
    "outside_posts",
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

/// `false` for a home that never had one.
///
/// # Errors
/// It is gone, and a backup without it would push out one with it.
pub fn is_expected(database: &Path) -> io::Result<bool> {
    refuse_vanished(database).map_err(io::Error::other)?;
    Ok(database.exists())
}

/// Writes the database, as it is at one instant, to `copy`, and checks it.
/// Every page keeps its place, so that a night's backup shares the unchanged ones with the last.
pub fn snapshot(database: &Path, copy: &Path) -> io::Result<()> {
    let size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
    let size: i64 = with(database, |connection| connection.query_row(size, [], |row| row.get(0)))?;
    if size.unsigned_abs() > free_space_in(copy.parent().unwrap_or(copy))? {
        return Err(io::Error::other(format!("the disk of {} is too full; free some space", copy.display())));
    }
    let step = with(database, |connection| {
        let mut target = Connection::open(copy)?;
        target.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -512")?;
        Backup::new(connection, &mut target)?.step(-1)
    })?;
    match (step, with(copy, version_and_soundness)?) {
        (StepResult::Done, (_, true)) => Ok(()),
        (StepResult::Done, _) => Err(io::Error::other("u1z.db is damaged; stop u1z and run `u1z restore --database`")),
        _ => Err(io::Error::other("u1z.db is busy; try again")),
    }
}

/// Adds every row to `hash`, but for the count of connections. That and the file's time change with each restart.
pub fn digest(database: &Path, hash: &mut Sha256) -> io::Result<()> {
    if !is_expected(database)? {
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
