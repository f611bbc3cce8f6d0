//! Bringing a database up to this u1z's format.

use std::path::Path;

use include_dir::{Dir, include_dir};
use rusqlite::{Connection, MAIN_DB, TransactionBehavior};

const MIGRATIONS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../migrations");

/// The number of the last migration.
pub const FORMAT_VERSION: u32 = MIGRATIONS.entries().len() as u32;

pub fn version(connection: &Connection) -> rusqlite::Result<u32> {
    connection.pragma_query_value(None, "user_version", |row| row.get(0))
}

/// Copies the database to `<path>.v<version>.bak`, then runs the missing migrations, all or none.
pub fn upgrade(connection: &mut Connection, path: &Path) -> rusqlite::Result<()> {
    let old = version(connection)?;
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
