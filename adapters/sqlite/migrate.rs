//! Bringing a database up to this u1z's format.

use std::ops::RangeInclusive;
use std::path::Path;

use include_dir::{Dir, include_dir};
use rusqlite::{Connection, MAIN_DB, TransactionBehavior};
use rustix::fs::statvfs;
use u1z_core::base::{StoreError, StoreResult};

use super::errors::is_disk_fault;
use super::free_pages;

const MIGRATIONS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../migrations");

/// The number of the last migration.
pub const FORMAT_VERSION: u32 = MIGRATIONS.entries().len() as u32;

/// The formats in which an ended conversation kept its prompt and tools.
const WITH_ENDED_PROMPTS: RangeInclusive<u32> = 2..=9;
/// So many prompts are dropped in a transaction, which keeps its log to about 100 KB.
const PROMPTS_AT_ONCE: i64 = 16;

pub fn version(connection: &Connection) -> rusqlite::Result<u32> {
    connection.pragma_query_value(None, "user_version", |row| row.get(0))
}

pub fn refuse_newer(path: &Path, version: u32) -> StoreResult<()> {
    if version > FORMAT_VERSION {
        return Err(StoreError(format!(
            "{} is from a newer u1z (format {version}; this one reads up to {}); upgrade u1z",
            path.display(),
            FORMAT_VERSION
        )));
    }
    Ok(())
}

/// Copies the database to `<path>.v<version>.bak` if there is room, then runs the missing migrations, all or none.
pub fn upgrade(connection: &mut Connection, path: &Path) -> rusqlite::Result<()> {
    let old = version(connection)?;
    let mut has_room = true;
    if WITH_ENDED_PROMPTS.contains(&old) {
        drop_ended_prompts(connection)?;
        has_room = vacuum(connection, path)?;
    }
    if !has_room {
        free_pages::give_back(connection, path)?;
        has_room = vacuum(connection, path)?;
    }
    if !has_room {
        tracing::warn!("{} is upgraded with no copy of it, since its disk is nearly full", path.display());
    } else if (1..FORMAT_VERSION).contains(&old) {
        connection.backup(MAIN_DB, path.with_added_extension(format!("v{old}.bak")), None::<fn(_)>)?;
    }
    let tx = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Another process may have migrated while this one waited for the lock.
    let done = version(&tx)?;
    let mut migrations: Vec<_> = MIGRATIONS.files().collect();
    migrations.sort_by_key(|file| file.path());
    for migration in migrations.into_iter().skip(done as usize) {
        tx.execute_batch(&String::from_utf8_lossy(migration.contents()))?;
    }
    tx.pragma_update(None, "user_version", FORMAT_VERSION.max(done))?;
    tx.commit()
}

/// Those prompts are nearly all of an old database, and nothing ever read them. They go before the copy is made,
/// so that an upgrade needs room only for what is kept. The file stays in its old format, and this can be repeated.
fn drop_ended_prompts(connection: &mut Connection) -> rusqlite::Result<()> {
    // Zeroing the freed pages would write them all twice. They are cut off the file, or made holes, instead.
    let secure_delete: bool = connection.pragma_query_value(None, "secure_delete", |row| row.get(0))?;
    connection.pragma_update(None, "secure_delete", "FAST")?;
    let last: i64 = connection.query_row("SELECT coalesce(max(id), 0) FROM conversations", [], |row| row.get(0))?;
    for first in (0..=last).step_by(PROMPTS_AT_ONCE as usize) {
        let tx = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // Another process may have migrated meanwhile.
        if WITH_ENDED_PROMPTS.contains(&version(&tx)?) {
            let blank = "UPDATE conversations SET system_prompt = '', tools = '[]' WHERE id >= ? AND id < ? AND ended";
            tx.execute(blank, [first, first + PROMPTS_AT_ONCE])?;
        }
        tx.commit()?;
        connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?;
    }
    connection.pragma_update(None, "secure_delete", secure_delete)
}

/// Shrinks the file, and says whether there was room for that: twice what it keeps.
fn vacuum(connection: &Connection, path: &Path) -> rusqlite::Result<bool> {
    let kept = "SELECT (page_count - freelist_count) * page_size
        FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
    let kept: i64 = connection.query_row(kept, [], |row| row.get(0))?;
    // Trying is not enough: the log could fit, and then leave no room to write it into the file's holes.
    let free = statvfs(path).ok().filter(|disk| disk.f_blocks > 0).map(|disk| disk.f_bavail * disk.f_frsize);
    if free.is_some_and(|free| free < 2 * kept.unsigned_abs()) {
        return Ok(false);
    }
    let has_room = match connection.execute_batch("VACUUM") {
        Ok(()) => true,
        Err(error) if is_disk_fault(&error) => false,
        Err(error) => return Err(error),
    };
    connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?;
    Ok(has_room)
}
