//! What memory needs of the stored conversations.

mod forgetting;
mod trimming;

use async_trait::async_trait;
use chrono::NaiveDate;
use rusqlite::{OptionalExtension, Transaction};
use u1z_core::base::{ChannelId, ConversationId, Scope, StoreResult};
use u1z_core::memory::{CompressionLog, EndedConversation, EndedConversations, LimitLog};
use u1z_core::notes::Readers;
use u1z_core::transcript::Entry;

use super::columns::{Json, Text, Time};
use super::{Database, notes};

#[async_trait]
impl EndedConversations for Database {
    async fn unmemorised(&self) -> StoreResult<Vec<(ConversationId, Scope)>> {
        self.read(|tx| {
            tx.prepare_cached("SELECT id, scope FROM conversations WHERE ended AND NOT memorized ORDER BY id")?
                .query_map([], |row| Ok((ConversationId(row.get(0)?), row.get::<_, Text<Scope>>(1)?.0)))?
                .collect()
        })
        .await
    }

    async fn ended(&self, id: ConversationId) -> StoreResult<Option<EndedConversation>> {
        self.read(move |tx| {
            let sql =
                "SELECT channel_id, scope, last_message_at FROM conversations WHERE id = ? AND ended AND NOT memorized";
            let Some((Text(channel), Text(scope), Time(last))) =
                tx.query_row(sql, [id.0], |row| row.try_into()).optional()?
            else {
                return Ok(None);
            };
            let rows: Vec<(Json<Entry>, Time)> = tx
                .prepare("SELECT content, created_at FROM conversation_messages WHERE conversation_id = ? ORDER BY id")?
                .query_map([id.0], |row| row.try_into())?
                .collect::<rusqlite::Result<_>>()?;
            let first = rows.iter().find(|(entry, _)| matches!(entry.0, Entry::Message(_)));
            let began = first.map_or(last, |(_, time)| time.0);
            let mut entries: Vec<_> = rows.into_iter().map(|(entry, _)| entry.0).collect();
            entries.extend(unread_edits(tx, channel, scope)?);
            Ok(Some(EndedConversation { channel, began, entries }))
        })
        .await
    }

    async fn mark_memorised(&self, id: ConversationId) -> StoreResult<()> {
        self.write(move |tx| {
            tx.execute("UPDATE conversations SET memorized = 1 WHERE id = ?", [id.0])?;
            trimming::trim_unless_unsorted(tx, id)
        })
        .await
    }
}

#[async_trait]
impl CompressionLog for Database {
    async fn last_night(&self) -> StoreResult<Option<NaiveDate>> {
        let night = self.read(|tx| tx.query_row("SELECT night FROM compression", [], |row| row.get(0)).optional());
        Ok(night.await?.map(|Text(night)| night))
    }

    async fn note_night(&self, night: NaiveDate) -> StoreResult<()> {
        self.write(move |tx| tx.execute("REPLACE INTO compression VALUES (1, ?)", [Text(night)]).map(drop)).await
    }
}

#[async_trait]
impl LimitLog for Database {
    async fn is_owner_told(&self) -> StoreResult<bool> {
        self.read(|tx| tx.prepare("SELECT 1 FROM memory_limit_told")?.exists([])).await
    }

    async fn set_owner_told(&self, told: bool) -> StoreResult<()> {
        let change = if told { "REPLACE INTO memory_limit_told VALUES (1)" } else { "DELETE FROM memory_limit_told" };
        self.write(move |tx| tx.execute(change, []).map(drop)).await
    }
}

/// An edit after the last turn is not in the transcript, but the summary must have it.
fn unread_edits(tx: &Transaction, channel: ChannelId, scope: Scope) -> rusqlite::Result<Vec<Entry>> {
    let unread = notes::unread(tx, channel)?.into_iter().map(|(_, note)| note);
    let edits = unread.filter(|note| note.is_edit && !note.outside && note.readers == Readers::Place(scope));
    Ok(edits.map(|note| Entry::Edit { text: note.text }).collect())
}
