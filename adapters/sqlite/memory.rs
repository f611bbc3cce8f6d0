//! What memory needs of the stored conversations.

use std::collections::BTreeSet;

use async_trait::async_trait;
use chrono::NaiveDate;
use rusqlite::{OptionalExtension, Transaction};
use u1z_core::base::{ChannelId, ConversationId, MessageId, Scope, StoreResult};
use u1z_core::memory::{CompressionLog, EndedConversation, EndedConversations, Erasure, ForgetStore, MemorySource};
use u1z_core::transcript::Entry;

use super::Database;
use super::columns::{Json, Text, Time};
use super::conversations::{entries, raise_history_cutoff};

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
            Ok(Some(EndedConversation {
                channel,
                began,
                entries: rows.into_iter().map(|(entry, _)| entry.0).collect(),
            }))
        })
        .await
    }

    async fn mark_memorised(&self, id: ConversationId) -> StoreResult<()> {
        self.write(move |tx| tx.execute("UPDATE conversations SET memorized = 1 WHERE id = ?", [id.0]).map(drop)).await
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

/// Each conversation is a transaction of its own, so that other channels' turns go on in between.
#[async_trait]
impl ForgetStore for Database {
    async fn lines_said(&self, erasure: &Erasure, asking: ConversationId) -> StoreResult<BTreeSet<String>> {
        let (scope, mut lines) = (erasure.scope, BTreeSet::new());
        for id in self.read(move |tx| ids(tx, "SELECT id FROM conversations WHERE scope = ?", [Text(scope)])).await? {
            let (erasure, id) = (erasure.clone(), ConversationId(id));
            lines.extend(self.read(move |tx| Ok(erasure.lines_in(entries(tx, id)?, id == asking))).await?);
        }
        Ok(lines)
    }

    async fn erase(&self, erasure: &Erasure) -> StoreResult<()> {
        let closed = erasure.clone();
        self.write(move |tx| close_history(tx, &closed)).await?;
        let holders = "SELECT id FROM conversations LEFT JOIN running_prompts ON conversation_id = id
                       WHERE scope = ?1 OR EXISTS (SELECT 1 FROM json_each(?2) WHERE instr(system_prompt, value))";
        let wanted = (Text(erasure.scope), Json(erasure.shelves().map(MemorySource::opening_tag).collect::<Vec<_>>()));
        for id in self.read(move |tx| ids(tx, holders, wanted)).await? {
            let erasure = erasure.clone();
            self.write(move |tx| strike(tx, id, &erasure)).await?;
        }
        Ok(())
    }

    async fn wipe(&self) -> StoreResult<()> {
        // `secure_delete` has zeroed the old rows in the newest pages. This drops every older page.
        self.with_connection(|connection| connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))).await
    }
}

fn ids(tx: &Transaction, sql: &str, values: impl rusqlite::Params) -> rusqlite::Result<Vec<i64>> {
    tx.prepare(sql)?.query_map(values, |row| row.get(0))?.collect()
}

/// Keeps all that was said in the scope's channels so far, by members or by u1z, from being loaded as context.
fn close_history(tx: &Transaction, erasure: &Erasure) -> rusqlite::Result<()> {
    let newest = "SELECT channel_id, max(
                      coalesce((SELECT max(message_id) FROM accepted WHERE channel_id = held.channel_id), 0),
                      coalesce((SELECT message_id FROM deliveries WHERE address = held.channel_id), 0))
                  FROM (SELECT DISTINCT channel_id FROM conversations WHERE scope = ?) AS held";
    let history_cutoffs: Vec<(Text<ChannelId>, Text<MessageId>)> =
        tx.prepare(newest)?.query_map([Text(erasure.scope)], |row| row.try_into())?.collect::<Result<_, _>>()?;
    for (channel, history_cutoff) in history_cutoffs {
        raise_history_cutoff(tx, channel.0, history_cutoff.0)?;
        let mut asides = tx.prepare_cached("SELECT message_id, text FROM asides WHERE channel_id = ?")?;
        let asides: Vec<(i64, String)> =
            asides.query_map([&channel], |row| row.try_into())?.collect::<Result<_, _>>()?;
        for (id, mut text) in asides {
            if !erasure.strike_said(&mut text).is_empty() {
                tx.execute("UPDATE asides SET text = ? WHERE channel_id = ? AND message_id = ?", (text, &channel, id))?;
            }
        }
    }
    Ok(())
}

fn strike(tx: &Transaction, id: i64, erasure: &Erasure) -> rusqlite::Result<()> {
    let (Text(scope), mut prompt) =
        tx.query_row("SELECT scope, coalesce(system_prompt, '') FROM conversations LEFT JOIN running_prompts ON conversation_id = id WHERE id = ?", [id], |row| row.try_into())?;
    let mut entries = entries(tx, ConversationId(id))?;
    if erasure.strike_conversation(scope, &mut prompt, &mut entries) {
        tx.execute("UPDATE running_prompts SET system_prompt = ? WHERE conversation_id = ?", (prompt, id))?;
        let rows = ids(tx, "SELECT id FROM conversation_messages WHERE conversation_id = ? ORDER BY id", [id])?;
        let mut update = tx.prepare("UPDATE conversation_messages SET content = ?1 WHERE id = ?2 AND content != ?1")?;
        for (entry, row) in entries.iter().zip(rows) {
            update.execute((Json(entry), row))?;
        }
    }
    Ok(())
}
