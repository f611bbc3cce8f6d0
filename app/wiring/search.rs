//! Search.

use std::sync::Arc;
use std::time::Duration;

use u1z_adapters::index::{IndexSources, SearchIndex};
use u1z_core::search::SearchDoc;

use super::{Base, Features};

/// How long a conversation's search waits for indexing, before it makes do with what is indexed.
const TIMEOUT: Duration = Duration::from_secs(20);

/// Without `timeout`, a search waits until everything is indexed.
pub fn index(base: &Base, timeout: Option<Duration>) -> SearchIndex {
    let sources = IndexSources {
        workspace: super::files::workspace(base),
        memory: base.settings.state("memory"),
        database: base.settings.state("u1z.db"),
        extractor: base.settings.config.files.extractor(),
        scanner: super::files::scanner(base),
    };
    SearchIndex::new(base.settings.state("index.db"), &base.folders, sources, timeout)
}

pub fn wire(base: &Base, features: &mut Features) {
    features.tools.push(Arc::new(SearchDoc::new(Arc::new(index(base, Some(TIMEOUT))), base.zone)));
}
