//! Stored conversations as the index sees them: which changed, and what was said.

use std::collections::HashMap;
use std::path::Path;

use rusqlite::{Connection, OpenFlags, Params, Row};
use u1z_core::attachments::sent_files;
use u1z_core::base::{ConversationId, Scope, StoreError, StoreResult};
use u1z_core::search::{Collection, Period, Said, spoken};
use u1z_core::transcript::Entry;

use super::IndexResult;
use super::catalogue::{self, Content, IndexedDocuments, Original, Scan};
use crate::sqlite::columns::{Json, Text, Time};

const LISTING: &str = "SELECT id, scope, last_message_at,
    (SELECT count(*) || ' ' || total(id) || ' ' || total(created_at)
     FROM conversation_messages WHERE conversation_id = conversations.id),
    (SELECT min(created_at) FROM conversation_messages WHERE conversation_id = conversations.id)
    FROM conversations";

/// It reads through a connection of its own, so that no reply waits for it.
pub struct StoredConversations {
    database: Connection,
    /// The id and time of the newest entry that the index has been told of.
    seen: Option<(i64, i64)>,
}

impl StoredConversations {
    pub fn open(path: &Path) -> StoreResult<Self> {
        let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY).map_err(failed)?;
        database.execute_batch("PRAGMA cache_size = -128").map_err(failed)?;
        Ok(Self { database, seen: None })
    }

    pub fn note_changes(&mut self, index: &Connection) -> IndexResult<()> {
        let newest = self.newest_up_to(i64::MAX)?;
        match self.seen {
            // An id is used again once its entry is removed, so the last one seen must still be there.
            Some((seen, _)) if self.newest_up_to(seen)? == self.seen => {
                let grown = "WHERE id IN (SELECT conversation_id FROM conversation_messages WHERE id > ?)";
                for (scope, listed) in self.rows(&format!("{LISTING} {grown}"), [seen], listed)? {
                    catalogue::mark_stale(index, &Collection::Conversations(scope), &listed)?;
                }
            }
            _ => self.compare_all(index)?,
        }
        self.seen = newest;
        Ok(())
    }

    pub fn read(&self, scope: Scope, id: ConversationId) -> StoreResult<Content> {
        let lines: Vec<_> = self.said(scope, id)?.iter().filter_map(|entry| spoken(scope, entry)).collect();
        Ok(Content { title: String::new(), text: Ok(lines.join("\n")), scan: Scan::None })
    }

    /// Where the files that came with its messages were saved.
    pub fn files(&self, scope: Scope, id: ConversationId) -> StoreResult<Vec<String>> {
        let query = "SELECT content FROM conversation_messages JOIN conversations ON conversations.id = conversation_id
                     WHERE conversation_id = ? AND scope = ? AND content ->> 'kind' = 'enclosure'
                     ORDER BY conversation_messages.id";
        let entries: Vec<Entry> = self.rows(query, (id.0, Text(scope)), |row| Ok(row.get::<_, Json<_>>(0)?.0))?;
        Ok(sent_files(&entries).into_iter().map(String::from).collect())
    }

    /// Without the runs of tasks, which are no one's words and may come every few minutes.
    pub fn said_during(
        &self,
        scopes: &[Scope],
        except: Option<ConversationId>,
        period: Period,
        limit: usize,
    ) -> StoreResult<Vec<Said>> {
        let query = "SELECT scope, created_at, content
                     FROM conversations CROSS JOIN conversation_messages ON conversations.id = conversation_id
                     WHERE last_message_at >= ?1 AND created_at >= ?1 AND created_at < ?2
                       AND scope IN (SELECT value FROM json_each(?3)) AND conversation_id IS NOT ?4
                       AND channel_id NOT LIKE 'job-%'
                       AND content ->> 'kind' IN ('message', 'edit', 'reply') AND content ->> 'text' != ''
                     ORDER BY created_at, conversation_messages.id LIMIT ?5";
        let scopes: Vec<_> = scopes.iter().map(Scope::to_string).collect();
        let values = (Time(period.start()), Time(period.end()), Json(scopes), except.map(|id| id.0), limit as i64);
        let rows = self.rows(query, values, |row| {
            let (Text(scope), Time(at), Json(entry)) = row.try_into()?;
            Ok(spoken(scope, &entry).map(|text| Said { scope, at, text }))
        })?;
        Ok(rows.into_iter().flatten().collect())
    }

    fn compare_all(&self, index: &Connection) -> IndexResult<()> {
        let mut collections = HashMap::new();
        for scope in catalogue::conversation_scopes(index)? {
            collections.insert(scope, IndexedDocuments::all(index, &Collection::Conversations(scope))?);
        }
        for (scope, listed) in self.rows(LISTING, [], listed)? {
            if !collections.get_mut(&scope).is_some_and(|known| known.is_current(&listed)) {
                catalogue::mark_stale(index, &Collection::Conversations(scope), &listed)?;
            }
        }
        Ok(collections.into_values().try_for_each(|known| known.remove_rest(index))?)
    }

    /// The scope is checked again in case the database was replaced, and the id is now another's.
    fn said(&self, scope: Scope, id: ConversationId) -> StoreResult<Vec<Entry>> {
        let query = "SELECT content FROM conversation_messages JOIN conversations ON conversations.id = conversation_id
                     WHERE conversation_id = ? AND scope = ? AND role IN ('user', 'assistant')
                     ORDER BY conversation_messages.id";
        self.rows(query, (id.0, Text(scope)), |row| Ok(row.get::<_, Json<_>>(0)?.0))
    }

    fn newest_up_to(&self, id: i64) -> StoreResult<Option<(i64, i64)>> {
        let query = "SELECT id, created_at FROM conversation_messages WHERE id <= ? ORDER BY id DESC LIMIT 1";
        Ok(self.rows(query, [id], |row| row.try_into())?.pop())
    }

    fn rows<T>(&self, query: &str, params: impl Params, row: fn(&Row) -> rusqlite::Result<T>) -> StoreResult<Vec<T>> {
        let query = self.database.prepare_cached(query);
        query.and_then(|mut query| query.query_map(params, row)?.collect()).map_err(failed)
    }
}

pub fn key(id: ConversationId) -> Vec<u8> {
    id.0.to_be_bytes().into()
}

fn listed(row: &Row) -> rusqlite::Result<(Scope, Original)> {
    let (id, Text(scope), Time(time), stamp, first_entry): (_, _, _, _, Option<Time>) = row.try_into()?;
    let began = first_entry.map_or(time, |first| first.0);
    Ok((scope, Original { key: key(ConversationId(id)), stamp, began, time }))
}

fn failed(error: rusqlite::Error) -> StoreError {
    StoreError(format!("cannot read past conversations: {error}"))
}
