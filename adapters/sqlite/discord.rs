//! How far u1z has followed Discord.

use std::collections::BTreeMap;

use async_trait::async_trait;
use rusqlite::OptionalExtension;
use u1z_core::base::{ChannelId, MessageId, StoreResult};

use super::Database;
use super::columns::{Text, Time};
use crate::discord::{Connections, DiscordStore};

const BOOKMARKS: &str = "SELECT channel_id,
    max(heard, coalesce((SELECT max(message_id) FROM accepted WHERE channel_id = known.channel_id), 0))
    FROM discord_channels AS known";

#[async_trait]
impl DiscordStore for Database {
    async fn connections(&self) -> StoreResult<Option<Connections>> {
        self.read(|tx| {
            let row = tx.query_row("SELECT first_at, paid_up_until FROM discord_connections", [], |row| {
                let (Time(first_at), Time(paid_up_until)) = row.try_into()?;
                Ok(Connections { first_at, paid_up_until })
            });
            row.optional()
        })
        .await
    }

    async fn save_connections(&self, connections: Connections) -> StoreResult<()> {
        let row = (Time(connections.first_at), Time(connections.paid_up_until));
        self.write(|tx| tx.execute("REPLACE INTO discord_connections VALUES (1, ?, ?)", row).map(drop)).await
    }

    async fn restored_at(&self) -> StoreResult<Option<chrono::DateTime<chrono::Utc>>> {
        Database::restored_at(self).await
    }

    async fn bookmarks(&self) -> StoreResult<BTreeMap<ChannelId, MessageId>> {
        self.read(|tx| {
            let mut query = tx.prepare_cached(BOOKMARKS)?;
            let bookmarks = query.query_map([], |row| {
                let (Text(channel), Text(message)) = row.try_into()?;
                Ok((channel, message))
            })?;
            bookmarks.collect()
        })
        .await
    }

    async fn heard(&self, channel: ChannelId, message: MessageId, slack: u64) -> StoreResult<()> {
        let row = (Text(channel), Text(message), Text(message.0.saturating_sub(slack)));
        self.write(|tx| {
            let mut mark = tx.prepare_cached(
                "INSERT INTO discord_channels VALUES (?1, ?2) ON CONFLICT DO UPDATE SET heard = ?2
                 WHERE heard < ?3 AND NOT EXISTS (SELECT 1 FROM accepted WHERE channel_id = ?1 AND message_id = ?2)",
            )?;
            mark.execute(row).map(drop)
        })
        .await
    }
}
