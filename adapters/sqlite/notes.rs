//! Notes for conversations' models.

use async_trait::async_trait;
use rusqlite::{OptionalExtension, Transaction};
use u1z_core::base::{ChannelId, StoreResult};
use u1z_core::notes::{NOTE_LIFETIME, Note, NoteStore, Readers};

use super::columns::{Json, Text, Time};
use super::{Database, pruning};

/// Leaves a note as part of another store's transaction.
pub fn leave(tx: &Transaction, note: &Note) -> rusqlite::Result<()> {
    pruning::delete_old(tx, "notes", "left_at", NOTE_LIFETIME, note.at)?;
    let (audience, scope) = match note.readers {
        Readers::Running(audience) => (Some(Text(audience)), None),
        Readers::Place(scope) => (None, Some(Text(scope))),
    };
    let mut insert = tx.prepare_cached(
        "INSERT INTO notes (audience, scope, text, outside, is_edit, media, except_conversation, left_at)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
    )?;
    let (media, except) = (Json(&note.media), note.except.map(|id| id.0));
    insert.execute((audience, scope, &note.text, note.outside, note.is_edit, media, except, Time(note.at))).map(drop)
}

/// Erases the notes for which `is_forgotten` holds.
pub fn erase(tx: &Transaction, is_forgotten: impl Fn(&Note) -> bool) -> rusqlite::Result<()> {
    for (id, _) in after(tx, 0)?.iter().filter(|(_, note)| is_forgotten(note)) {
        tx.execute("DELETE FROM notes WHERE id = ?", [id])?;
    }
    Ok(())
}

/// The notes that no turn in `channel` has looked at, oldest first.
pub(super) fn unread(tx: &Transaction, channel: ChannelId) -> rusqlite::Result<Vec<(i64, Note)>> {
    let mut query = tx.prepare_cached("SELECT note_id FROM notes_read WHERE channel_id = ?")?;
    after(tx, query.query_row([Text(channel)], |row| row.get(0)).optional()?.unwrap_or_default())
}

/// The notes that came after the one with this id, oldest first.
fn after(tx: &Transaction, id: i64) -> rusqlite::Result<Vec<(i64, Note)>> {
    let mut query = tx.prepare_cached("SELECT * FROM notes WHERE id > ? ORDER BY id")?;
    let rows = query.query_map([id], |row| {
        let readers = match row.get("audience")? {
            Some(Text(audience)) => Readers::Running(audience),
            None => Readers::Place(row.get::<_, Text<_>>("scope")?.0),
        };
        let note = Note {
            readers,
            text: row.get("text")?,
            outside: row.get("outside")?,
            is_edit: row.get("is_edit")?,
            media: row.get::<_, Json<_>>("media")?.0,
            except: row.get::<_, Option<Text<_>>>("except_conversation")?.map(|id| id.0),
            at: row.get::<_, Time>("left_at")?.0,
        };
        Ok((row.get("id")?, note))
    })?;
    rows.collect()
}

#[async_trait]
impl NoteStore for Database {
    async fn leave_note(&self, note: Note) -> StoreResult<()> {
        self.write(move |tx| leave(tx, &note)).await
    }
}
