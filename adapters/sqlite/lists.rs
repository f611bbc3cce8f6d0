//! Lists and their items.

use std::collections::HashSet;

use async_trait::async_trait;
use rusqlite::Transaction;
use u1z_core::base::{StoreResult, UserId};
use u1z_core::lists::{Change, Item, List, ListStore, MatchKey, Title};

use super::Database;
use super::columns::{Text, Time};

/// Hands one member's lists and items to another, merging lists of the same name.
pub fn adopt(tx: &Transaction, from: UserId, to: UserId) -> rusqlite::Result<()> {
    let statements = [
        "UPDATE list_items SET added_by = ?2 WHERE added_by = ?1",
        "UPDATE OR IGNORE lists SET owner = ?2 WHERE owner = ?1",
        "UPDATE OR IGNORE list_items SET list_id = kept.id FROM lists AS merged JOIN lists AS kept USING (key)
         WHERE merged.id = list_id AND merged.owner = ?1 AND kept.owner = ?2",
        "DELETE FROM lists WHERE owner = ?1 AND owner != ?2",
    ];
    statements.into_iter().try_for_each(|sql| tx.execute(sql, (Text(from), Text(to))).map(drop))
}

#[async_trait]
impl ListStore for Database {
    async fn lists(&self, member: Option<UserId>) -> StoreResult<Vec<List>> {
        self.read(move |tx| {
            let mut query = tx.prepare_cached(
                "SELECT id, name, key, owner,
                        (SELECT count(*) FROM list_items WHERE list_id = lists.id AND done_at IS NULL)
                 FROM lists WHERE owner IS NULL OR owner = ? ORDER BY id",
            )?;
            let lists = query.query_map([member.map(Text)], |row| {
                let (id, name, key, owner, open): (i64, String, String, Option<Text<UserId>>, u32) = row.try_into()?;
                let title = Title { name, key: MatchKey(key), owner: owner.map(|id| id.0) };
                Ok(List { id, title, open: open as usize })
            })?;
            lists.collect()
        })
        .await
    }

    async fn items(&self, list: i64) -> StoreResult<Vec<Item>> {
        self.read(move |tx| {
            let mut query =
                tx.prepare_cached("SELECT id, text, added_by, done_at FROM list_items WHERE list_id = ? ORDER BY id")?;
            let items = query.query_map([list], |row| {
                let (id, text, added_by, done_at): (i64, String, i64, Option<Time>) = row.try_into()?;
                Ok(Item { id, text, added_by: UserId(added_by.cast_unsigned()), done_at: done_at.map(|time| time.0) })
            })?;
            items.collect()
        })
        .await
    }

    async fn open_items(&self, list: i64, limit: usize) -> StoreResult<Vec<String>> {
        self.read(move |tx| {
            let mut query =
                tx.prepare_cached("SELECT text FROM list_items WHERE list_id = ? AND done_at IS NULL ORDER BY id")?;
            query.query_map([list], |row| row.get(0))?.take(limit).collect()
        })
        .await
    }

    async fn add_items(
        &self,
        to: Title,
        texts: Vec<String>,
        by: UserId,
        most: usize,
    ) -> StoreResult<Option<Vec<bool>>> {
        self.write(move |tx| {
            let list = (&to.key.0, to.owner.map(Text));
            let mut query = tx.prepare(
                "SELECT list_items.key FROM list_items JOIN lists ON lists.id = list_id
                 WHERE lists.key = ? AND owner IS ? AND done_at IS NULL",
            )?;
            let mut open: HashSet<String> = query.query_map(list, |row| row.get(0))?.collect::<Result<_, _>>()?;
            let keys: Vec<_> = texts.iter().map(|text| MatchKey::of(text).0).collect();
            let new: Vec<_> = keys.iter().map(|key| open.insert(key.clone())).collect();
            if open.len() > most {
                return Ok(None);
            }
            let list: i64 = tx.query_row(
                "INSERT INTO lists (name, key, owner) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET name = name RETURNING id",
                (&to.name, &to.key.0, to.owner.map(Text)),
                |row| row.get(0),
            )?;
            let mut insert = tx.prepare("REPLACE INTO list_items (list_id, text, key, added_by) VALUES (?, ?, ?, ?)")?;
            for ((text, key), _) in texts.iter().zip(&keys).zip(&new).filter(|(_, new)| **new) {
                insert.execute((list, text, key, Text(by)))?;
            }
            Ok(Some(new))
        })
        .await
    }

    async fn change_list(&self, list: i64, changes: Vec<Change>) -> StoreResult<()> {
        self.write(move |tx| changes.into_iter().try_for_each(|change| apply(tx, list, change))).await
    }
}

fn apply(tx: &Transaction, list: i64, change: Change) -> rusqlite::Result<()> {
    let mark = |item, done_at: Option<Time>| {
        let mut update = tx.prepare_cached("UPDATE list_items SET done_at = ? WHERE list_id = ? AND id = ?")?;
        update.execute((done_at, list, item)).map(drop)
    };
    let remove = |item| tx.execute("DELETE FROM list_items WHERE list_id = ? AND id = ?", [list, item]).map(drop);
    match change {
        Change::Tick(items, now) => items.into_iter().try_for_each(|item| mark(item, Some(Time(now)))),
        Change::Untick(item) => mark(item, None),
        Change::Remove(items) => items.into_iter().try_for_each(remove),
        Change::ClearTicked(until) => {
            tx.execute("DELETE FROM list_items WHERE list_id = ? AND done_at <= ?", (list, Time(until))).map(drop)
        }
        Change::Discard => {
            let unless_open = "DELETE FROM lists WHERE id = ?1
                               AND NOT EXISTS (SELECT 1 FROM list_items WHERE list_id = ?1 AND done_at IS NULL)";
            tx.execute(unless_open, [list]).map(drop)
        }
    }
}
