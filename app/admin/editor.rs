//! Editing MEMORY.txt, so that neither a newer text nor the typed one is lost.

use askama::Template;
use axum::http::StatusCode;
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
}

/// The page that hands a draft back.
#[derive(Template)]
#[template(path = "unsaved.html")]
pub struct Unsaved {
    pub status: StatusCode,
    words: Words,
    why: String,
    newer: Option<String>,
    draft: Draft,
}

enum SaveError {
    Newer(Draft),
    TooLong,
}

pub async fn open(memory: &dyn MemoryStore) -> StoreResult<Draft> {
    let text = memory.read(&MemoryFile::Household).await?;
    Ok(Draft { version: fingerprint(&text), text })
}

pub async fn save(memory: &dyn MemoryStore, words: Words, mut draft: Draft) -> Result<(), Unsaved> {
    let (status, why, newer) = match replace(memory, &draft).await {
        Ok(None) => return Ok(()),
        Ok(Some(SaveError::Newer(saved))) => {
            draft.version = saved.version;
            (StatusCode::CONFLICT, words.admin_changed_meanwhile(), Some(saved.text))
        }
        Ok(Some(SaveError::TooLong)) => (StatusCode::PAYLOAD_TOO_LARGE, words.admin_too_long(MOST_KILOBYTES), None),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, words.admin_not_saved(error), None),
    };
    Err(Unsaved { status, words, why, newer, draft })
}

async fn replace(memory: &dyn MemoryStore, draft: &Draft) -> StoreResult<Option<SaveError>> {
    // A file with a NUL in it could not be read again.
    let typed = text::clean(&draft.text).replace('\0', "");
    let _writing = memory.hold(MemoryLock::Writing).await?;
    let saved = open(memory).await?;
    if typed == saved.text {
        Ok(None)
    } else if draft.version != saved.version {
        Ok(Some(SaveError::Newer(saved)))
    } else if typed.len() > saved.text.len().max(MOST_KILOBYTES << 10) {
        Ok(Some(SaveError::TooLong))
    } else {
        memory.write(&MemoryFile::Household, &typed).await.map(|()| None)
    }
}
