//! Posts that wait to be sent.

use std::collections::BTreeMap;

use async_trait::async_trait;
use rusqlite::{OptionalExtension, Transaction};
use u1z_core::base::{Address, MessageId, StoreResult, UserId};
use u1z_core::chat::{Delivery, File, Post, Sent};
use u1z_core::outbox::{OutboxStore, Outgoing, Queued};

use super::Database;
use super::columns::{Json, Text};

/// This many of the newest messages with a key can be edited.
const EDITABLE_MESSAGES: i64 = 10_000;
/// A channel keeps its newest few asides. One where nobody ever answers would otherwise keep all for good.
const KEPT_ASIDES: i64 = 5;

/// Queues posts as part of another store's transaction.
pub fn enqueue(tx: &Transaction, posts: &[Outgoing]) -> rusqlite::Result<()> {
    for Outgoing { to, post } in posts {
        let id =
            tx.prepare_cached("INSERT INTO outbox (address, post) VALUES (?, ?)")?.insert((Text(to), Json(post)))?;
        for file in &post.files {
            tx.execute(
                "INSERT INTO outbox_files (letter_id, name, bytes) VALUES (?, ?, ?)",
                (id, &file.name, &file.bytes),
            )?;
        }
    }
    Ok(())
}

/// The addresses whose next post is outside content, each with that post's sender.
pub(super) fn outside_in_transit(tx: &Transaction) -> rusqlite::Result<BTreeMap<Address, Option<UserId>>> {
    let mut query = tx.prepare_cached(
        "SELECT address, post FROM outbox
         WHERE id IN (SELECT min(id) FROM outbox GROUP BY address) AND post ->> 'outside'",
    )?;
    let rows = query.query_map([], |row| {
        let (Text(address), Json(post)): (_, Json<Post>) = row.try_into()?;
        Ok((address, post.sender))
    })?;
    rows.collect()
}

#[async_trait]
impl OutboxStore for Database {
    async fn enqueue(&self, posts: Vec<Outgoing>) -> StoreResult<()> {
        self.write(move |tx| enqueue(tx, &posts)).await
    }

    async fn last_id(&self) -> StoreResult<Option<i64>> {
        self.read(|tx| tx.query_row("SELECT max(id) FROM outbox", [], |row| row.get(0))).await
    }

    async fn addresses(&self) -> StoreResult<Vec<Address>> {
        self.read(|tx| {
            let mut query = tx.prepare_cached("SELECT DISTINCT address FROM outbox")?;
            query.query_map([], |row| Ok(row.get::<_, Text<_>>(0)?.0))?.collect()
        })
        .await
    }

    async fn next(&self, to: Address) -> StoreResult<Option<Queued>> {
        self.read(move |tx| {
            let mut query = tx.prepare_cached(
                "SELECT id, post, nonce, message_id FROM outbox LEFT JOIN deliveries USING (address)
                 WHERE address = ? ORDER BY id LIMIT 1",
            )?;
            let oldest = query.query_row([Text(to)], |row| {
                let (id, Json(post), nonce, previous): (i64, Json<Post>, String, Option<Text<MessageId>>) =
                    row.try_into()?;
                let post = Post { files: files(tx, id)?, ..post };
                let delivery = Delivery { nonce, retry: false, previous: previous.map(|id| id.0) };
                Ok(Queued { id, outgoing: Outgoing { to, post }, delivery })
            });
            oldest.optional()
        })
        .await
    }

    async fn delivered(&self, queued: &Queued, sent: Sent) -> StoreResult<()> {
        let (id, to, post) = (queued.id, queued.outgoing.to, &queued.outgoing.post);
        let aside = post.aside.then(|| post.text.clone());
        let (key, is_outside, sender) = (post.key.clone(), post.outside, post.sender);
        self.write(move |tx| {
            remove(tx, id)?;
            tx.prepare_cached("REPLACE INTO deliveries (address, message_id) VALUES (?, ?)")?
                .execute((Text(to), Text(sent.id)))?;
            if let Some(key) = key {
                remember_key(tx, &key, sent)?;
            }
            if is_outside {
                mark_outside(tx, sent, sender)?;
            }
            if let Some(text) = aside {
                let row = (Text(sent.channel), Text(sent.id), text);
                tx.execute("REPLACE INTO asides (channel_id, message_id, text) VALUES (?, ?, ?)", row)?;
                tx.execute(
                    "DELETE FROM asides WHERE channel_id = ?1 AND message_id <
                     (SELECT message_id FROM asides WHERE channel_id = ?1 ORDER BY message_id DESC LIMIT 1 OFFSET ?2)",
                    (Text(sent.channel), KEPT_ASIDES - 1),
                )?;
            }
            Ok(())
        })
        .await
    }

    async fn replace(&self, id: i64, posts: Vec<Outgoing>) -> StoreResult<()> {
        self.write(move |tx| remove(tx, id).and_then(|()| enqueue(tx, &posts))).await
    }

    async fn mark_outside(&self, sent: Sent) -> StoreResult<()> {
        self.write(move |tx| mark_outside(tx, sent, None)).await
    }

    async fn sent_under(&self, key: &str) -> StoreResult<Vec<Sent>> {
        let key = key.to_owned();
        self.read(move |tx| {
            let mut query =
                tx.prepare_cached("SELECT channel_id, message_id FROM sent_posts WHERE key = ? ORDER BY id DESC")?;
            let sent = query.query_map([key], |row| {
                let (Text(channel), Text(id)) = row.try_into()?;
                Ok(Sent::new(channel, id))
            })?;
            sent.collect()
        })
        .await
    }
}

fn mark_outside(tx: &Transaction, sent: Sent, sender: Option<UserId>) -> rusqlite::Result<()> {
    let row = (Text(sent.channel), Text(sent.id), sender.map(Text));
    tx.execute("REPLACE INTO outside_posts (channel_id, message_id, sender) VALUES (?, ?, ?)", row).map(drop)
}

fn remember_key(tx: &Transaction, key: &str, sent: Sent) -> rusqlite::Result<()> {
    let mut insert = tx.prepare_cached("INSERT INTO sent_posts (key, channel_id, message_id) VALUES (?, ?, ?)")?;
    let newest = insert.insert((key, Text(sent.channel), Text(sent.id)))?;
    tx.prepare_cached("DELETE FROM sent_posts WHERE id <= ?")?.execute([newest - EDITABLE_MESSAGES]).map(drop)
}

fn files(tx: &Transaction, id: i64) -> rusqlite::Result<Vec<File>> {
    let mut query = tx.prepare_cached("SELECT name, bytes FROM outbox_files WHERE letter_id = ? ORDER BY rowid")?;
    query.query_map([id], |row| Ok(File { name: row.get(0)?, bytes: row.get(1)? }))?.collect()
}

fn remove(tx: &Transaction, id: i64) -> rusqlite::Result<()> {
    tx.prepare_cached("DELETE FROM outbox WHERE id = ?")?.execute([id]).map(drop)
}
