//! Where the home is.

use async_trait::async_trait;
use rusqlite::{OptionalExtension, Transaction};
use u1z_core::base::StoreResult;
use u1z_core::undo::{ChangeId, NewChange, UndoOutcome};
use u1z_core::weather::{Coordinates, HomeStore};

use super::columns::Json;
use super::{Database, undo};

#[async_trait]
impl HomeStore for Database {
    async fn home(&self) -> StoreResult<Option<Coordinates>> {
        self.read(home).await
    }

    async fn set_home(&self, home: Coordinates, change: NewChange) -> StoreResult<ChangeId> {
        self.write(move |tx| set(tx, Some(home)).and_then(|()| undo::record(tx, &change))).await
    }

    async fn restore_home(
        &self,
        change: ChangeId,
        before: Option<Coordinates>,
        after: Coordinates,
    ) -> StoreResult<UndoOutcome> {
        self.write(move |tx| {
            if home(tx)? != Some(after) {
                return Ok(UndoOutcome::ChangedSince);
            }
            if undo::mark_undone(tx, change)? {
                set(tx, before)?;
            }
            Ok(UndoOutcome::Restored)
        })
        .await
    }
}

fn home(tx: &Transaction) -> rusqlite::Result<Option<Coordinates>> {
    tx.query_row("SELECT coordinates FROM home_location", [], |row| Ok(row.get::<_, Json<_>>(0)?.0)).optional()
}

fn set(tx: &Transaction, home: Option<Coordinates>) -> rusqlite::Result<()> {
    tx.execute("DELETE FROM home_location", [])?;
    home.map(|home| tx.execute("INSERT INTO home_location VALUES (?)", [Json(home)])).transpose().map(drop)
}
