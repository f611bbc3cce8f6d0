//! Bringing a database up to this u1z's format.

use std::ops::RangeInclusive;
use std::path::Path;

use include_dir::{Dir, include_dir};
use rusqlite::{Connection, MAIN_DB, TransactionBehavior};

const MIGRATIONS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../migrations");

/// The number of the last migration.
pub const FORMAT_VERSION: u32 = MIGRATIONS.entries().len() as u32;

/// The formats in which an ended conversation kept its prompt and tools.
const WITH_ENDED_PROMPTS: RangeInclusive<u32> = 2..=9;
/// So many prompts are dropped in a transaction, which keeps its log to a few hundred KB.
const PROMPTS_AT_ONCE: i64 = 64;

pub fn version(connection: &Connection) -> rusqlite::Result<u32> {
    connection.pragma_query_value(None, "user_version", |row| row.get(0))
}

/// Copies the database to `<path>.v<version>.bak`, then runs the missing migrations, all or none.
pub fn upgrade(connection: &mut Connection, path: &Path) -> rusqlite::Result<()> {
    let old = version(connection)?;
    if WITH_ENDED_PROMPTS.contains(&old) {
        drop_ended_prompts(connection)?;
    }
    if (1..FORMAT_VERSION).contains(&old) {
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
    // Zeroing the freed pages would write them all to the log. `VACUUM` cuts them off the file instead.
    let secure_delete: bool = connection.pragma_query_value(None, "secure_delete", |row| row.get(0))?;
    connection.pragma_update(None, "secure_delete", false)?;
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
    connection.pragma_update(None, "secure_delete", secure_delete)?;
    connection.execute_batch("VACUUM; PRAGMA wal_checkpoint(TRUNCATE);")
}
