//! Lists and their items.

use async_trait::async_trait;
use chrono::NaiveDate;
use rusqlite::{Row, Transaction};
use u1z_core::base::{Audience, MatchKey, StoreResult, UserId, Visible};
use u1z_core::lists::{Item, List, ListStore, ListUpdate, Title};
use u1z_core::undo::Updated;

use super::columns::{Json, Text, Time};
use super::{Database, notes, undo};

const VISIBLE: &str = "audience IN (SELECT value FROM json_each(?1))";

/// Hands one member's lists and items to another, merging lists of the same name.
pub fn adopt(tx: &Transaction, from: UserId, to: UserId) -> rusqlite::Result<()> {
    for column in ["added_by", "who", "done_by"] {
        tx.execute(&format!("UPDATE list_items SET {column} = ?2 WHERE {column} = ?1"), (Text(from), Text(to)))?;
    }
    let statements = [
        "UPDATE OR IGNORE lists SET audience = ?2 WHERE audience = ?1",
        "UPDATE OR IGNORE list_items SET list_id = kept.id FROM lists AS merged JOIN lists AS kept USING (key)
         WHERE merged.id = list_id AND merged.audience = ?1 AND kept.audience = ?2",
        "DELETE FROM lists WHERE audience = ?1 AND audience != ?2",
    ];
    let (from, to) = (Audience::Member(from), Audience::Member(to));
    statements.into_iter().try_for_each(|sql| tx.execute(sql, (Text(from), Text(to))).map(drop))
}

#[async_trait]
impl ListStore for Database {
    async fn lists(&self, visible: Visible) -> StoreResult<Vec<List>> {
        self.read(move |tx| {
            let mut query = tx.prepare_cached(&format!(
                "SELECT id, name, key, audience,
                        (SELECT count(*) FROM list_items WHERE list_id = lists.id AND done_at IS NULL)
                 FROM lists WHERE {VISIBLE} ORDER BY id"
            ))?;
            let lists = query.query_map([Json(visible)], |row| {
                let (id, name, key, Text(audience), open): (_, _, _, _, u32) = row.try_into()?;
                Ok(List { id, title: Title { name, key: MatchKey(key), audience }, open: open as usize })
            })?;
            lists.collect()
        })
        .await
    }

    async fn items(&self, list: &Title) -> StoreResult<Vec<Item>> {
        let list = list.clone();
        self.read(move |tx| items(tx, &list)).await
    }

    async fn open_items(&self, list: i64, take: usize) -> StoreResult<Vec<Item>> {
        self.read(move |tx| {
            let mut query =
                tx.prepare_cached("SELECT * FROM list_items WHERE list_id = ? AND done_at IS NULL ORDER BY id")?;
            query.query_map([list], item)?.take(take).collect()
        })
        .await
    }

    async fn due_items(&self, visible: Visible, day: NaiveDate, take: usize) -> StoreResult<(Vec<Item>, usize)> {
        self.read(move |tx| {
            let due = format!(
                "FROM list_items WHERE due < ?2 AND done_at IS NULL AND +list_id IN (SELECT id FROM lists WHERE {VISIBLE})"
            );
            let values = (&Json(visible), &Text(day));
            let total: u32 = tx.prepare_cached(&format!("SELECT count(*) {due}"))?.query_row(values, |row| row.get(0))?;
            let mut query = tx.prepare_cached(&format!("SELECT * {due} ORDER BY due, id"))?;
            Ok((query.query_map(values, item)?.take(take).collect::<Result<_, _>>()?, total as usize))
        })
        .await
    }

    async fn next_item_id(&self) -> StoreResult<i64> {
        let next = "SELECT ifnull(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = 'list_items'";
        self.read(move |tx| tx.query_row(next, [], |row| row.get(0))).await
    }

    async fn update_list(&self, update: ListUpdate) -> StoreResult<Updated> {
        self.write(move |tx| {
            if is_stale(tx, &update)? {
                return Ok(Updated::Stale);
            }
            if let Some(change) = update.undoes
                && !undo::mark_undone(tx, change)?
            {
                return Ok(Updated::Stored(None));
            }
            apply(tx, &update)?;
            update.note.iter().try_for_each(|note| notes::leave(tx, note))?;
            Ok(Updated::Stored(update.change.map(|change| undo::record(tx, &change)).transpose()?))
        })
        .await
    }
}

fn is_stale(tx: &Transaction, update: &ListUpdate) -> rusqlite::Result<bool> {
    let mut taken = tx.prepare_cached("SELECT 1 FROM list_items WHERE id = ?")?;
    for new in update.items.iter().filter(|swap| swap.before.is_none()) {
        if taken.exists([new.latest().id])? {
            return Ok(true);
        }
    }
    Ok(items(tx, &update.title)? != update.read)
}

fn apply(tx: &Transaction, ListUpdate { title, items, remove_if_empty, .. }: &ListUpdate) -> rusqlite::Result<()> {
    let list: i64 = tx.query_row(
        "INSERT INTO lists (name, key, audience) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET name = name RETURNING id",
        (&title.name, &title.key.0, Text(title.audience)),
        |row| row.get(0),
    )?;
    let mut delete = tx.prepare_cached("DELETE FROM list_items WHERE id = ?")?;
    for before in items.iter().filter_map(|swap| swap.before.as_ref()) {
        delete.execute([before.id])?;
    }
    let mut insert = tx.prepare_cached(
        "INSERT INTO list_items (id, list_id, text, key, added_by, who, due, done_at, done_by)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?;
    for Item { id, text, added_by, who, due, done_at, done_by } in items.iter().filter_map(|swap| swap.after.as_ref()) {
        let key = MatchKey::of(text).0;
        insert.execute((
            id,
            list,
            text,
            key,
            Text(added_by),
            who.map(Text),
            due.map(Text),
            done_at.map(Time),
            done_by.map(Text),
        ))?;
    }
    if *remove_if_empty {
        tx.execute(
            "DELETE FROM lists WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM list_items WHERE list_id = ?1)",
            [list],
        )?;
    }
    Ok(())
}

fn items(tx: &Transaction, list: &Title) -> rusqlite::Result<Vec<Item>> {
    let mut query = tx.prepare_cached(
        "SELECT * FROM list_items WHERE list_id = (SELECT id FROM lists WHERE key = ? AND audience = ?) ORDER BY id",
    )?;
    query.query_map((&list.key.0, Text(list.audience)), item)?.collect()
}

fn item(row: &Row) -> rusqlite::Result<Item> {
    let member = |column| row.get::<_, Option<Text<UserId>>>(column).map(|id| id.map(|id| id.0));
    Ok(Item {
        id: row.get("id")?,
        text: row.get("text")?,
        added_by: row.get::<_, Text<_>>("added_by")?.0,
        who: member("who")?,
        due: row.get::<_, Option<Text<_>>>("due")?.map(|due| due.0),
        done_at: row.get::<_, Option<Time>>("done_at")?.map(|time| time.0),
        done_by: member("done_by")?,
    })
}
