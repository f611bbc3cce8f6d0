//! Taking what was forgotten out of the index.

use u1z_core::base::Scope;
use u1z_core::search::{Collection, Source};

use super::conversations::StoredConversations;
use super::file::IndexFile;
use super::{IndexResult, IndexSources, catalogue, folders};

/// Removes the text of each document that no longer reads as its original does. The rest is not written to.
pub fn purge(file: &IndexFile, sources: &IndexSources, scope: Scope) -> IndexResult<()> {
    let Some(mut index) = file.open_existing()? else { return Ok(()) };
    let conversations = StoredConversations::open(&sources.database)?;
    let tx = index.transaction()?;
    for collection in Collection::remembered_in(scope) {
        for (document, source) in catalogue::documents(&tx, &collection)? {
            let original = match source {
                Source::Memory(path) => folders::read_memory(&path),
                Source::Conversation(scope, id) => Some(conversations.read(scope, id)?),
                Source::File(_) => continue,
            };
            let original = original.and_then(|content| content.text.ok()).unwrap_or_default();
            if catalogue::text(&tx, document)? != original {
                catalogue::empty(&tx, document)?;
            }
        }
    }
    tx.commit()?;
    Ok(index.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?)
}
