//! Erasing what is forgotten from every table that may hold it.

use std::collections::BTreeSet;

use async_trait::async_trait;
use rusqlite::{OptionalExtension, Transaction};
use u1z_core::base::{ChannelId, ConversationId, MessageId, StoreResult};
use u1z_core::memory::{Erasure, ForgetStore};

use crate::sqlite::approvals::requests;
use crate::sqlite::columns::{Json, Text};
use crate::sqlite::conversations::{entries, raise_history_cutoff};
use crate::sqlite::{Database, notes, undo};

/// Conversations are taken this many to a transaction, so that other channels' turns go on in between.
const BATCH: usize = 32;

#[async_trait]
impl ForgetStore for Database {
    async fn lines_said(&self, erasure: &Erasure, asking: ConversationId) -> StoreResult<BTreeSet<String>> {
        let covering = erasure.clone();
        let changes = self.read(move |tx| undo::matching(tx, |change| covering.covers_change(change))).await?;
        let mut lines: BTreeSet<_> = changes.into_iter().map(|change| change.summary).collect();
        let scope = Text(erasure.scope);
        let own = self.read(move |tx| ids(tx, "SELECT id FROM conversations WHERE scope = ?", [scope])).await?;
        for batch in own.chunks(BATCH) {
            let (erasure, batch) = (erasure.clone(), batch.to_vec());
            let found = self.read(move |tx| {
                let lines_in = |id| Ok(erasure.lines_in(entries(tx, id)?, id == asking));
                batch.into_iter().map(ConversationId).map(lines_in).collect::<rusqlite::Result<Vec<_>>>()
            });
            lines.extend(found.await?.into_iter().flatten());
        }
        Ok(lines)
    }

    async fn begin_erasure(&self, erasure: &Erasure) -> StoreResult<()> {
        let erasure = Json(erasure.clone());
        self.write(move |tx| tx.execute("INSERT INTO erasures VALUES (?)", [erasure]).map(drop)).await
    }

    async fn unfinished_erasures(&self) -> StoreResult<Vec<Erasure>> {
        self.read(|tx| {
            let mut query = tx.prepare("SELECT erasure FROM erasures ORDER BY rowid")?;
            query.query_map([], |row| Ok(row.get::<_, Json<_>>(0)?.0))?.collect()
        })
        .await
    }

    async fn erase(&self, erasure: &Erasure) -> StoreResult<()> {
        let first = erasure.clone();
        let holders = self.write(move |tx| {
            undo::erase(tx, |change| first.covers_change(change))?;
            notes::erase(tx, |note| first.covers_note(note))?;
            requests::erase(tx, |request| first.covers_request(request))?;
            close_history(tx, &first)?;
            // Other scopes have it only in a prompt or a note, and a trimmed conversation keeps neither.
            ids(
                tx,
                "SELECT id FROM conversations
                 WHERE scope = ? OR NOT memorized OR id IN unsorted_conversations ORDER BY id DESC",
                [Text(first.scope)],
            )
        });
        for batch in holders.await?.chunks(BATCH) {
            let (erasure, batch) = (erasure.clone(), batch.to_vec());
            self.write(move |tx| batch.into_iter().try_for_each(|id| strike(tx, id, &erasure))).await?;
        }
        Ok(())
    }

    async fn end_erasure(&self, erasure: &Erasure) -> StoreResult<()> {
        let erasure = Json(erasure.clone());
        self.write(move |tx| tx.execute("DELETE FROM erasures WHERE erasure = ?", [erasure]).map(drop)).await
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
    let mut query = tx.prepare_cached(
        "SELECT scope, coalesce(system_prompt, '')
         FROM conversations LEFT JOIN running_prompts ON conversation_id = id WHERE id = ?",
    )?;
    let Some((Text(scope), mut prompt)) = query.query_row([id], |row| row.try_into()).optional()? else {
        return Ok(());
    };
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
