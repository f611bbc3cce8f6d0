//! Editing MEMORY.txt, so that neither a newer text nor the typed one is lost.

use std::collections::HashSet;

use askama::Template;
use axum::http::StatusCode;
use serde::Deserialize;
use u1z_core::base::{StoreResult, text};
use u1z_core::memory::{MemoryFile, MemoryLock, MemoryStore};
use u1z_core::words::Words;

use super::access::fingerprint;

/// It is in every prompt.
const MOST_KILOBYTES: usize = 64;

pub struct Draft {
    pub text: String,
    /// Of the saved text that its writer last saw.
    pub version: String,
    /// Its writer has been asked whether to empty the memory.
    pub may_empty: bool,
}

/// What a save did, as the address of the next page tells it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Saved {
    /// The version that it left. The page claims a save only while that is the one it shows.
    pub saved: Option<String>,
    /// A known password or key was in the text, and is not in the file.
    pub hid_secret: bool,
}

/// The page that hands a draft back.
#[derive(Template)]
#[template(path = "unsaved.html")]
pub struct Unsaved {
    pub status: StatusCode,
    words: Words,
    why: String,
    conflict: Option<Conflict>,
    draft: Draft,
}

/// Both texts, line by line.
struct Conflict {
    saved: Vec<ComparedLine>,
    typed: Vec<ComparedLine>,
}

struct ComparedLine {
    text: String,
    /// The other text lacks it.
    differs: bool,
}

enum Outcome {
    Written(Saved),
    Newer(Draft),
    TooLong,
    WouldEmpty,
}

pub async fn open(memory: &dyn MemoryStore) -> StoreResult<Draft> {
    let text = memory.read(&MemoryFile::Household).await?;
    Ok(Draft { version: fingerprint(&text), text, may_empty: false })
}

pub async fn save(memory: &dyn MemoryStore, words: Words, mut draft: Draft) -> Result<Saved, Box<Unsaved>> {
    let outcome = replace(memory, &draft).await;
    draft.may_empty = matches!(outcome, Ok(Outcome::WouldEmpty));
    let (status, why, conflict) = match outcome {
        Ok(Outcome::Written(saved)) => return Ok(saved),
        Ok(Outcome::Newer(saved)) => {
            draft.version = saved.version;
            let typed = text::clean(&draft.text);
            let conflict = Conflict { saved: compare(&saved.text, &typed), typed: compare(&typed, &saved.text) };
            (StatusCode::CONFLICT, words.admin_changed_meanwhile(), Some(conflict))
        }
        Ok(Outcome::TooLong) => (StatusCode::PAYLOAD_TOO_LARGE, words.admin_too_long(MOST_KILOBYTES), None),
        Ok(Outcome::WouldEmpty) => (StatusCode::CONFLICT, words.admin_would_empty(), None),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, words.admin_not_saved(words.cause(error)), None),
    };
    Err(Box::new(Unsaved { status, words, why, conflict, draft }))
}

async fn replace(memory: &dyn MemoryStore, draft: &Draft) -> StoreResult<Outcome> {
    // A file with a NUL in it could not be read again.
    let typed = text::clean(&draft.text).replace('\0', "");
    let _writing = memory.take_lock(MemoryLock::Writing).await?;
    let before = open(memory).await?;
    if typed != before.text {
        if draft.version != before.version {
            return Ok(Outcome::Newer(before));
        }
        if typed.len() > before.text.len().max(MOST_KILOBYTES << 10) {
            return Ok(Outcome::TooLong);
        }
        if typed.trim().is_empty() && !before.text.trim().is_empty() && !draft.may_empty {
            return Ok(Outcome::WouldEmpty);
        }
        memory.write(&MemoryFile::Household, &typed).await?;
    }
    let after = open(memory).await?;
    Ok(Outcome::Written(Saved { hid_secret: after.text != typed, saved: Some(after.version) }))
}

fn compare(text: &str, other: &str) -> Vec<ComparedLine> {
    let other: HashSet<_> = other.lines().collect();
    text.lines().map(|line| ComparedLine { text: line.into(), differs: !other.contains(line) }).collect()
}
