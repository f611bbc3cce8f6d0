//! The record of changes that can be put back.

use async_trait::async_trait;
use rusqlite::{OptionalExtension, Row, Transaction};
use u1z_core::base::{Address, StoreResult, UserId};
use u1z_core::notes::Note;
use u1z_core::undo::{Change, ChangeId, ChangeStore, NewChange, UNDO_PERIOD};

use super::columns::{Json, Text, Time};
use super::{Database, notes, pruning};

/// Records a change in the transaction that makes it, and tells the other conversations that may see it.
pub fn record(tx: &Transaction, change: &NewChange) -> rusqlite::Result<ChangeId> {
    let NewChange { kind, author, audience, adults_only, summary, state } = change;
    pruning::delete_old(tx, "changes", "made_at", UNDO_PERIOD, author.at)?;
    notes::leave(tx, &change.note())?;
    let mut insert = tx.prepare_cached(
        "INSERT INTO changes (kind, made_by, made_in, made_at, audience, adults_only, summary, state)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
    )?;
    let (made_by, made_in, made_at) = (Text(author.member.id), Text(author.place.address), Time(author.at));
    insert.insert((kind, made_by, made_in, made_at, Text(audience), adults_only, summary, Json(state))).map(ChangeId)
}

/// Marks a change as undone in the transaction that puts its things back.
/// If this says `false`, it was undone before or has been forgotten, and nothing must be put back.
pub fn mark_undone(tx: &Transaction, id: ChangeId) -> rusqlite::Result<bool> {
    let mut update = tx.prepare_cached("UPDATE changes SET undone = 1, state = 'null' WHERE id = ? AND NOT undone")?;
    Ok(update.execute([id.0])? == 1)
}

pub(super) fn matching(tx: &Transaction, is_wanted: impl Fn(&Change) -> bool) -> rusqlite::Result<Vec<Change>> {
    let mut wanted = Vec::new();
    for change in tx.prepare("SELECT * FROM changes")?.query_map([], change)? {
        wanted.extend(Some(change?).filter(&is_wanted));
    }
    Ok(wanted)
}

/// Erases the changes for which `is_forgotten` holds, so that no undo brings their words back.
pub fn erase(tx: &Transaction, is_forgotten: impl Fn(&Change) -> bool) -> rusqlite::Result<()> {
    for change in matching(tx, is_forgotten)? {
        tx.execute("DELETE FROM changes WHERE id = ?", [change.id.0])?;
    }
    Ok(())
}

/// Notes that these changes are shown together, under the button of the first.
pub fn put_on_one_receipt(tx: &Transaction, changes: &[ChangeId]) -> rusqlite::Result<()> {
    for change in changes {
        tx.prepare_cached("UPDATE changes SET receipt = ? WHERE id = ?")?.execute([changes[0].0, change.0])?;
    }
    Ok(())
}

#[async_trait]
impl ChangeStore for Database {
    async fn record_change(&self, change: NewChange) -> StoreResult<ChangeId> {
        self.write(move |tx| record(tx, &change)).await
    }

    async fn change(&self, id: ChangeId) -> StoreResult<Option<Change>> {
        self.read(move |tx| tx.query_row("SELECT * FROM changes WHERE id = ?", [id.0], change).optional()).await
    }

    async fn changes_on_receipt(&self, id: ChangeId) -> StoreResult<Vec<Change>> {
        self.read(move |tx| {
            // Forgetting may have erased the change after which the receipt is named.
            let mut query = tx.prepare(
                "SELECT * FROM changes WHERE id = ?1
                 OR receipt = coalesce((SELECT receipt FROM changes WHERE id = ?1), ?1) ORDER BY id DESC",
            )?;
            query.query_map([id.0], change)?.collect()
        })
        .await
    }

    async fn latest_change(&self, member: UserId, address: Address) -> StoreResult<Option<ChangeId>> {
        self.read(move |tx| {
            let latest = "SELECT max(id) FROM changes WHERE made_by = ? AND made_in = ?";
            tx.query_row(latest, (Text(member), Text(address)), |row| Ok(row.get::<_, Option<_>>(0)?.map(ChangeId)))
        })
        .await
    }

    async fn finish_undo(&self, id: ChangeId, note: Note) -> StoreResult<()> {
        self.write(move |tx| mark_undone(tx, id).and_then(|_| notes::leave(tx, &note))).await
    }
}

fn change(row: &Row) -> rusqlite::Result<Change> {
    Ok(Change {
        id: ChangeId(row.get("id")?),
        kind: row.get("kind")?,
        made_by: row.get::<_, Text<_>>("made_by")?.0,
        made_in: row.get::<_, Text<_>>("made_in")?.0,
        made_at: row.get::<_, Time>("made_at")?.0,
        audience: row.get::<_, Text<_>>("audience")?.0,
        adults_only: row.get("adults_only")?,
        summary: row.get("summary")?,
        state: row.get::<_, Json<_>>("state")?.0,
        undone: row.get("undone")?,
    })
}
