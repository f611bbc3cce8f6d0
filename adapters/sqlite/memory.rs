//! What memory needs of the stored conversations.

use async_trait::async_trait;
use chrono::NaiveDate;
use rusqlite::OptionalExtension;
use u1z_core::base::{ConversationId, Scope, Stored};
use u1z_core::memory::{CompressionLog, Ended, EndedConversations};
use u1z_core::transcript::Entry;

use super::Database;
use super::columns::{Json, Text, Time};

#[async_trait]
impl EndedConversations for Database {
    async fn unmemorised(&self) -> Stored<Vec<(ConversationId, Scope)>> {
        self.read(|tx| {
            tx.prepare_cached("SELECT id, scope FROM conversations WHERE ended AND NOT memorized ORDER BY id")?
                .query_map([], |row| Ok((ConversationId(row.get(0)?), row.get::<_, Text<Scope>>(1)?.0)))?
                .collect()
        })
        .await
    }

    async fn ended(&self, id: ConversationId) -> Stored<Option<Ended>> {
        self.read(move |tx| {
            let sql = "SELECT channel_id, last_message_at FROM conversations WHERE id = ? AND ended AND NOT memorized";
            let Some((Text(channel), Time(last))) = tx.query_row(sql, [id.0], |row| row.try_into()).optional()? else {
                return Ok(None);
            };
            let rows: Vec<(Json<Entry>, Time)> = tx
                .prepare("SELECT content, created_at FROM conversation_messages WHERE conversation_id = ? ORDER BY id")?
                .query_map([id.0], |row| row.try_into())?
                .collect::<rusqlite::Result<_>>()?;
            let first = rows.iter().find(|(entry, _)| matches!(entry.0, Entry::Message(_)));
            let began = first.map_or(last, |(_, time)| time.0);
            Ok(Some(Ended { channel, began, entries: rows.into_iter().map(|(entry, _)| entry.0).collect() }))
        })
        .await
    }

    async fn mark_memorised(&self, id: ConversationId) -> Stored<()> {
        self.write(move |tx| tx.execute("UPDATE conversations SET memorized = 1 WHERE id = ?", [id.0]).map(drop)).await
    }
}

#[async_trait]
impl CompressionLog for Database {
    async fn last_night(&self) -> Stored<Option<NaiveDate>> {
        let night = self.read(|tx| tx.query_row("SELECT night FROM compression", [], |row| row.get(0)).optional());
        Ok(night.await?.map(|Text(night)| night))
    }

    async fn note_night(&self, night: NaiveDate) -> Stored<()> {
        self.write(move |tx| tx.execute("REPLACE INTO compression VALUES (1, ?)", [Text(night)]).map(drop)).await
    }
}
