//! An open index, and the steps of one search.

use std::time::Instant;

use rusqlite::Connection;
use tokio::runtime::Runtime;
use u1z_core::base::StoreError;
use u1z_core::search::{Collection, Findings, Query, SearchScope, Source};

use super::conversations::{self, StoredConversations};
use super::file::IndexFile;
use super::watcher::Watcher;
use super::{IndexResult, IndexSources, catalogue, folders, matching, scans};
use crate::workspace::{View, downloads};

/// What it knows of changes holds only while every step succeeds, so it is dropped after a failure.
pub struct Indexer {
    pub identity: Option<u64>,
    index: Connection,
    sources: IndexSources,
    watcher: Watcher,
    conversations: StoredConversations,
    /// For the parsers' processes.
    runtime: Runtime,
}

/// What one search covers.
pub struct SearchCoverage {
    view: View,
    collections: Vec<Collection>,
    /// The key of the conversation that asks, which is neither read nor found.
    except: Vec<u8>,
}

impl Indexer {
    pub fn open(file: &IndexFile, sources: &IndexSources) -> IndexResult<Self> {
        Ok(Self {
            index: file.open()?,
            identity: file.identity(),
            sources: sources.clone(),
            watcher: Watcher::new(),
            conversations: StoredConversations::open(&sources.database)?,
            runtime: tokio::runtime::Builder::new_current_thread().enable_all().build()?,
        })
    }

    /// Notes what has changed within the scope.
    pub fn note_changes(&mut self, scope: SearchScope) -> IndexResult<SearchCoverage> {
        let view = self.sources.workspace.view(scope.folder_scope()).map_err(|error| StoreError(error.to_string()))?;
        let tx = self.index.transaction()?;
        if scope.scope.is_some() {
            self.conversations.note_changes(&tx)?;
        }
        let collections = scope.collections(&view.layout().shown, &self.sources.channels_viewed_in(scope));
        self.watcher.catch_up();
        for collection in &collections {
            let root = match collection {
                Collection::Folder(path) => path.components().collect(),
                Collection::HouseholdMemory => self.sources.memory.join("MEMORY.txt"),
                Collection::Memory(scope) => self.sources.memory.join(scope.to_string()),
                Collection::Conversations(_) => continue,
            };
            folders::note_changes(&tx, &mut self.watcher, &view, collection, &root)?;
            scans::note_finished(&tx, &self.sources.scanner, collection)?;
        }
        tx.commit()?;
        Ok(SearchCoverage { view, collections, except: scope.except.map(conversations::key).unwrap_or_default() })
    }

    /// Reads stale documents until the time is up, and says whether that was all of them.
    pub fn read_some(&mut self, coverage: &SearchCoverage, until: Instant) -> IndexResult<bool> {
        let tx = self.index.unchecked_transaction()?;
        // Memory and conversations are last in the list, and should not wait for a disk full of files.
        for collection in coverage.collections.iter().rev() {
            while let Some((id, source)) = catalogue::next_stale(&tx, collection, &coverage.except)? {
                let content = match (source, collection) {
                    (Source::File(path), Collection::Folder(root)) => {
                        self.runtime.block_on(folders::read_file(&coverage.view, &self.sources, root, &path))
                    }
                    (Source::File(_), _) => None,
                    (Source::Memory(path), _) => folders::read_memory(&path),
                    (Source::Conversation(scope, id), _) => Some(self.conversations.read(scope, id)?),
                };
                catalogue::store(&tx, id, content)?;
                if Instant::now() >= until {
                    return Ok(tx.commit().map(|()| false)?);
                }
            }
        }
        Ok(tx.commit().map(|()| true)?)
    }

    pub fn find(&mut self, coverage: &SearchCoverage, query: &Query, limit: usize) -> IndexResult<Findings> {
        let tx = self.index.transaction()?;
        let hits = matching::hits(&tx, &coverage.collections, &coverage.except, query, limit)?;
        let layout = coverage.view.layout();
        let (missing, downloads) = (layout.missing.clone(), downloads::seen_in(layout)?);
        let mut findings = Findings { hits, missing, downloads, ..Findings::default() };
        for collection in &coverage.collections {
            findings.unreadable.extend(catalogue::unreadable(&tx, collection)?);
            findings.unread += catalogue::count_stale(&tx, collection, &coverage.except)?;
            scans::report(&tx, &self.sources.scanner, collection, &mut findings)?;
        }
        for hit in &findings.hits {
            if let Source::Conversation(scope, id) = hit.source {
                findings.sent_files.extend(self.conversations.files(scope, id)?.into_iter().map(|file| (id, file)));
            }
        }
        Ok(findings)
    }
}
