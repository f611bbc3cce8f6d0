//! The index's record of documents: which there are, which wait to be read, and their text.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use rusqlite::{Connection, OptionalExtension, Result};
use u1z_core::attachments::Unreadable;
use u1z_core::base::{ConversationId, Scope};
use u1z_core::search::{Collection, Source, sections};

use super::terms;
use crate::sqlite::columns::{Json, Time};

/// As in the schema.
pub const SECTIONS_PER_DOCUMENT: i64 = 1 << 16;

/// A file or conversation as it is now.
pub struct Original {
    pub key: Vec<u8>,
    pub stamp: String,
    pub began: DateTime<Utc>,
    pub time: DateTime<Utc>,
}

pub struct Content {
    pub title: String,
    pub text: Result<String, Unreadable>,
    pub scan: Scan,
}

/// Whether a document has text in pictures. The numbers are those of the schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scan {
    None = 0,
    Pending = 1,
    Read = 2,
}

pub fn collection_name(collection: &Collection) -> String {
    match collection {
        Collection::Folder(path) => path.display().to_string(),
        Collection::HouseholdMemory => "memory".into(),
        Collection::Memory(scope) => format!("memory/{scope}"),
        Collection::Conversations(scope) => format!("conversations/{scope}"),
    }
}

pub fn conversation_scopes(index: &Connection) -> Result<Vec<Scope>> {
    let mut query = index.prepare("SELECT DISTINCT collection FROM documents")?;
    let collections: Vec<String> = query.query_map([], |row| row.get(0))?.collect::<Result<_>>()?;
    Ok(collections.iter().filter_map(|collection| collection.strip_prefix("conversations/")?.parse().ok()).collect())
}

pub fn path(key: &[u8]) -> PathBuf {
    OsStr::from_bytes(key).into()
}

pub fn source(collection: &Collection, key: &[u8]) -> Source {
    match collection {
        Collection::Folder(_) => Source::File(path(key)),
        Collection::HouseholdMemory | Collection::Memory(_) => Source::Memory(path(key)),
        Collection::Conversations(scope) => {
            Source::Conversation(*scope, ConversationId(key.try_into().map_or(0, i64::from_be_bytes)))
        }
    }
}

/// Stale documents are never found, so nothing outdated shows while they wait.
pub fn mark_stale(index: &Connection, collection: &Collection, listed: &Original) -> Result<()> {
    let mut upsert = index.prepare_cached(
        "INSERT INTO documents (collection, key, stamp, began, time, stale) VALUES (?1, ?2, ?3, ?4, ?5, 1)
         ON CONFLICT DO UPDATE SET stamp = ?3, began = ?4, time = ?5, stale = 1, problem = NULL",
    )?;
    let Original { key, stamp, began, time } = listed;
    upsert.execute((collection_name(collection), key, stamp, Time(*began), Time(*time))).map(drop)
}

/// The documents of one part of a collection, to be compared with the originals.
pub struct IndexedDocuments(HashMap<Vec<u8>, (i64, String)>);

impl IndexedDocuments {
    /// At `path` or below it.
    pub fn under(index: &Connection, collection: &Collection, path: &Path) -> Result<Self> {
        let key = path.as_os_str().as_bytes();
        // `0` is the character after `/`.
        let mut known = Self::between(index, collection, key, &[key, b"0"].concat())?;
        known.0.retain(|key, _| Path::new(OsStr::from_bytes(key)).starts_with(path));
        Ok(known)
    }

    pub fn all(index: &Connection, collection: &Collection) -> Result<Self> {
        Self::between(index, collection, &[0], &[u8::MAX])
    }

    fn between(index: &Connection, collection: &Collection, from: &[u8], to: &[u8]) -> Result<Self> {
        let mut query = index.prepare_cached(
            "SELECT key, id, stamp, problem FROM documents WHERE collection = ? AND key >= ? AND key < ?",
        )?;
        let rows = query.query_map((collection_name(collection), from, to), |row| {
            let (key, id, stamp, problem): (_, _, _, Option<Json<Unreadable>>) = row.try_into()?;
            // With no stamp it counts as changed, and is tried again.
            let stamp = if problem.is_some_and(|why| why.0.may_pass()) { String::new() } else { stamp };
            Ok((key, (id, stamp)))
        })?;
        rows.collect::<Result<_>>().map(Self)
    }

    /// Whether the index has it as it is. It also notes that the original still exists.
    pub fn is_current(&mut self, listed: &Original) -> bool {
        self.0.remove(&listed.key).is_some_and(|(_, stamp)| stamp == listed.stamp)
    }

    /// Removes those that [`Self::is_current`] was not asked about, whose originals are gone.
    pub fn remove_rest(self, index: &Connection) -> Result<()> {
        let mut ids: Vec<_> = self.0.into_values().map(|(id, _)| id).collect();
        // FTS5 writes a segment each time that ids go down.
        ids.sort_unstable();
        ids.into_iter().try_for_each(|id| store(index, id, None))
    }
}

pub fn next_stale(index: &Connection, collection: &Collection, except: &[u8]) -> Result<Option<(i64, Source)>> {
    let mut query = index.prepare_cached(
        "SELECT id, key FROM documents INDEXED BY stale_documents WHERE collection = ? AND stale AND key != ? LIMIT 1",
    )?;
    let first = |row: &rusqlite::Row| Ok((row.get(0)?, source(collection, &row.get::<_, Vec<u8>>(1)?)));
    query.query_row((collection_name(collection), except), first).optional()
}

pub fn count_stale(index: &Connection, collection: &Collection, except: &[u8]) -> Result<u32> {
    let count = "SELECT count(*) FROM documents INDEXED BY stale_documents WHERE collection = ? AND stale AND key != ?";
    index.prepare_cached(count)?.query_row((collection_name(collection), except), |row| row.get(0))
}

pub fn unreadable(index: &Connection, collection: &Collection) -> Result<Vec<(Source, Unreadable)>> {
    let mut query = index.prepare_cached(
        "SELECT key, problem FROM documents INDEXED BY unreadable_documents
         WHERE collection = ? AND problem IS NOT NULL ORDER BY time DESC",
    )?;
    let file = |row: &rusqlite::Row| Ok((source(collection, &row.get::<_, Vec<u8>>(0)?), row.get::<_, Json<_>>(1)?.0));
    query.query_map([collection_name(collection)], file)?.collect()
}

/// Replaces a document's text, or removes the document if it has no content.
pub fn store(index: &Connection, document: i64, content: Option<Content>) -> Result<()> {
    remove_sections(index, document)?;
    let Some(Content { title, text, scan }) = content else {
        return index.prepare_cached("DELETE FROM documents WHERE id = ?")?.execute([document]).map(drop);
    };
    for (id, section) in section_ids(document).zip(sections(text.as_deref().unwrap_or_default())) {
        index.prepare_cached("INSERT INTO sections VALUES (?, ?, ?)")?.execute((id, &title, section))?;
        terms::add(index, id, &title, section)?;
    }
    let read = "UPDATE documents SET stale = 0, problem = ?, scan = ? WHERE id = ?";
    index.prepare_cached(read)?.execute((text.err().map(Json), scan as u8, document)).map(drop)
}

pub fn documents(index: &Connection, collection: &Collection) -> Result<Vec<(i64, Source)>> {
    let mut query = index.prepare("SELECT id, key FROM documents WHERE collection = ?")?;
    let document = |row: &rusqlite::Row| Ok((row.get(0)?, source(collection, &row.get::<_, Vec<u8>>(1)?)));
    query.query_map([collection_name(collection)], document)?.collect()
}

/// A document's text as the index has it.
pub fn text(index: &Connection, document: i64) -> Result<String> {
    let ids = section_ids(document);
    let mut query = index.prepare_cached("SELECT text FROM sections WHERE id >= ? AND id < ? ORDER BY id")?;
    query.query_map((ids.start, ids.end), |row| row.get::<_, String>(0))?.collect()
}

/// Removes the text of a document, which then waits to be read again.
pub fn empty(index: &Connection, document: i64) -> Result<()> {
    index.prepare_cached("UPDATE documents SET stale = 1, problem = NULL WHERE id = ?")?.execute([document])?;
    remove_sections(index, document)
}

fn remove_sections(index: &Connection, document: i64) -> Result<()> {
    let ids = section_ids(document);
    if !index.prepare_cached("SELECT 1 FROM sections WHERE id = ?")?.exists([ids.start])? {
        return Ok(());
    }
    // Any old version of a memory or conversation may hold what is forgotten later, so none may linger.
    let is_secure = can_be_forgotten(index, document)?;
    if is_secure {
        terms::set_secure_delete(index, true)?;
    }
    let mut query = index.prepare_cached("SELECT id, title, text FROM sections WHERE id >= ? AND id < ?")?;
    for row in query.query_map((ids.start, ids.end), |row| <(i64, String, String)>::try_from(row))? {
        let (id, title, text) = row?;
        terms::remove(index, id, &title, &text)?;
    }
    if is_secure {
        terms::set_secure_delete(index, false)?;
    }
    index.prepare_cached("DELETE FROM sections WHERE id >= ? AND id < ?")?.execute((ids.start, ids.end)).map(drop)
}

/// All but files, whose collections are named by their folder's path.
fn can_be_forgotten(index: &Connection, document: i64) -> Result<bool> {
    index.prepare_cached("SELECT 1 FROM documents WHERE id = ? AND collection NOT LIKE '/%'")?.exists([document])
}

fn section_ids(document: i64) -> std::ops::Range<i64> {
    document * SECTIONS_PER_DOCUMENT..(document + 1) * SECTIONS_PER_DOCUMENT
}
