//! The files in `doc/` that a channel's commands made, of which database format 9 has no record.
//!
//! A file counts only if it came into being while the command ran, the command or its output names it, and no
//! earlier call or result does. In doubt it stays the household's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use chrono::{DateTime, TimeDelta, Utc};
use rusqlite::Transaction;
use u1z_core::base::Scope;
use u1z_core::transcript::{Call, Entry};
use walkdir::{DirEntry, WalkDir};

use crate::sqlite::columns::{Json, Text, Time};

/// The kernel stamps files by a clock that lags a little.
const CLOCK_LAG: TimeDelta = TimeDelta::milliseconds(50);

pub struct Document {
    /// Relative to `doc/`.
    path: PathBuf,
    created_at: DateTime<Utc>,
}

/// A stored reply of the model's.
struct Step {
    row: i64,
    at: DateTime<Utc>,
    calls: Vec<Call>,
}

/// It blocks. A disk that keeps no times of creation gives none.
pub fn documents(folder: &Path) -> Vec<Document> {
    let is_shown = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let document = |entry: DirEntry| {
        let created_at = entry.metadata().ok().filter(|it| it.is_file())?.created().ok()?.into();
        Some(Document { path: entry.path().strip_prefix(folder).ok()?.into(), created_at })
    };
    WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_shown).flatten().filter_map(document).collect()
}

pub fn made_in(tx: &Transaction, scope: Scope, documents: &[Document]) -> rusqlite::Result<Vec<PathBuf>> {
    let mut query = tx.prepare(
        "SELECT conversation_id, conversation_messages.id, content, created_at
         FROM conversation_messages JOIN conversations ON conversations.id = conversation_id
         WHERE scope = ? AND role IN ('assistant', 'tool') ORDER BY conversation_messages.id",
    )?;
    let mut last_steps = BTreeMap::new();
    let mut made = Vec::new();
    for stored in query.query_map([Text(scope)], |row| <(i64, i64, Json<Entry>, Time)>::try_from(row))? {
        let (conversation, row, Json(entry), Time(at)) = stored?;
        match entry {
            Entry::Reply(reply) => drop(last_steps.insert(conversation, Step { row, at, calls: reply.calls })),
            Entry::Result(result) => {
                let Some(step) = last_steps.get(&conversation) else { continue };
                let is_its_command = |call: &&Call| call.id == result.call && call.name == "bash";
                let Some(command) = step.calls.iter().find(is_its_command) else { continue };
                let ran = step.at - CLOCK_LAG..=at;
                for Document { path, .. } in documents.iter().filter(|it| ran.contains(&it.created_at)) {
                    let name = path.file_name().unwrap_or_default().to_string_lossy();
                    let is_named = command.arguments.contains(&*name) || result.text.contains(&*name);
                    if is_named && !is_named_before(tx, step.row, &name)? {
                        made.push(path.clone());
                    }
                }
            }
            _ => {}
        }
    }
    Ok(made)
}

/// `sed -i` and its like put a new file in an old one's place, which only its earlier use gives away.
fn is_named_before(tx: &Transaction, row: i64, name: &str) -> rusqlite::Result<bool> {
    let query =
        "SELECT 1 FROM conversation_messages WHERE id < ? AND role IN ('assistant', 'tool') AND instr(content, ?)";
    tx.prepare_cached(query)?.exists((row, name))
}
