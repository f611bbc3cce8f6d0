//! Messages that wait for their answer.

use async_trait::async_trait;
use rusqlite::Transaction;
use u1z_core::base::{ChannelId, StoreResult};
use u1z_core::chat::Incoming;
use u1z_core::conversation::{InboxStore, Pending};

use super::Database;
use super::columns::{Json, Text};

/// Accepts a message as part of another store's transaction. A repeat does nothing.
pub fn accept(tx: &Transaction, message: &Incoming) -> rusqlite::Result<()> {
    let (channel, id) = (Text(message.place.channel), Text(message.id));
    let mut remember = tx.prepare_cached("INSERT OR IGNORE INTO accepted (channel_id, message_id) VALUES (?, ?)")?;
    if remember.execute((&channel, &id))? == 1 {
        let mut queue = tx.prepare_cached("INSERT INTO inbox (channel_id, message_id, message) VALUES (?, ?, ?)")?;
        queue.execute((channel, id, Json(message)))?;
    }
    Ok(())
}

#[async_trait]
impl InboxStore for Database {
    async fn accept(&self, message: Incoming) -> StoreResult<()> {
        self.write(move |tx| accept(tx, &message)).await
    }

    async fn channels(&self) -> StoreResult<Vec<ChannelId>> {
        self.read(|tx| {
            let mut query = tx.prepare_cached("SELECT DISTINCT channel_id FROM inbox")?;
            query.query_map([], |row| Ok(row.get::<_, Text<_>>(0)?.0))?.collect()
        })
        .await
    }

    async fn pending(&self, channel: ChannelId) -> StoreResult<Vec<Pending>> {
        self.read(move |tx| {
            let mut query = tx.prepare_cached(
                "SELECT message, taken, crashes, paused FROM inbox WHERE channel_id = ? ORDER BY message_id",
            )?;
            let rows = query.query_map([Text(channel)], |row| {
                let (Json(message), taken, crashes, paused) = row.try_into()?;
                Ok(Pending { message, taken, crashes, paused })
            })?;
            rows.collect()
        })
        .await
    }

    async fn pause(&self, channels: Vec<ChannelId>) -> StoreResult<()> {
        self.write(|tx| update_each(tx, "UPDATE inbox SET paused = 1 WHERE channel_id = ?", channels)).await
    }

    async fn resume(&self, channels: Vec<ChannelId>) -> StoreResult<()> {
        let count = "UPDATE inbox SET crashes = crashes + 1, paused = 1 WHERE channel_id = ? AND NOT paused";
        self.write(|tx| update_each(tx, count, channels)).await
    }

    async fn begin_work(&self, channel: ChannelId) -> StoreResult<()> {
        self.write(move |tx| update_each(tx, "UPDATE inbox SET paused = 0 WHERE channel_id = ?", vec![channel])).await
    }
}

fn update_each(tx: &Transaction, sql: &str, channels: Vec<ChannelId>) -> rusqlite::Result<()> {
    channels.into_iter().try_for_each(|channel| tx.execute(sql, [Text(channel)]).map(drop))
}
