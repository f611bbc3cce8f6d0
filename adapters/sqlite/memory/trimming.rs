//! Cutting a memorised conversation down to what was said.
//!
//! The calls from before an upgrade from format 9 are the only record of where a thing was made and used.
//! Their conversations are therefore trimmed only once every closed channel has been given its old things.

use rusqlite::Transaction;
use u1z_core::base::{ChannelId, ConversationId, StoreResult};
use u1z_core::memory::kept_for_good;
use u1z_core::transcript::Entry;

use crate::sqlite::Database;
use crate::sqlite::columns::{Json, Text, Time};

impl Database {
    /// With the last channel, it trims the conversations that waited.
    pub(crate) async fn mark_sorted(&self, channel: ChannelId) -> StoreResult<()> {
        self.write(move |tx| {
            tx.execute("DELETE FROM unsorted_channels WHERE id = ?", [Text(channel)])?;
            if tx.prepare("SELECT 1 FROM unsorted_channels")?.exists([])? {
                return Ok(());
            }
            let waited: Vec<_> = tx
                .prepare("SELECT id FROM unsorted_conversations JOIN conversations USING (id) WHERE memorized")?
                .query_map([], |row| row.get(0).map(ConversationId))?
                .collect::<rusqlite::Result<_>>()?;
            tx.execute("DELETE FROM unsorted_conversations", [])?;
            waited.into_iter().try_for_each(|id| keep_only_what_was_said(tx, id))
        })
        .await
    }
}

pub(super) fn trim_unless_unsorted(tx: &Transaction, id: ConversationId) -> rusqlite::Result<()> {
    let is_unsorted = tx.prepare_cached("SELECT 1 FROM unsorted_conversations WHERE id = ?")?.exists([id.0])?;
    if is_unsorted { Ok(()) } else { keep_only_what_was_said(tx, id) }
}

/// The rows are deleted and put back, because SQLite never closes the gap that a row leaves by shrinking in place.
fn keep_only_what_was_said(tx: &Transaction, id: ConversationId) -> rusqlite::Result<()> {
    let mut take = tx.prepare_cached(
        "DELETE FROM conversation_messages WHERE conversation_id = ? RETURNING id, role, content, created_at",
    )?;
    let rows: Vec<(i64, String, Json<Entry>, Time)> =
        take.query_map([id.0], |row| row.try_into())?.collect::<rusqlite::Result<_>>()?;
    let mut put_back = tx.prepare_cached(
        "INSERT INTO conversation_messages (id, conversation_id, role, content, created_at) VALUES (?, ?, ?, ?, ?)",
    )?;
    for (row, role, Json(entry), created_at) in rows {
        if let Some(kept) = kept_for_good(entry) {
            put_back.execute((row, id.0, role, Json(kept), created_at))?;
        }
    }
    Ok(())
}
