use std::fs;

use super::*;
use crate::sqlite::Database;

#[tokio::test]
async fn a_search_that_cannot_wait_says_what_is_left_and_the_rest_is_indexed_behind_it() {
    let home = tempfile::tempdir().unwrap();
    let path = |name: &str| home.path().join(name);
    fs::create_dir(path("doc")).unwrap();
    ["doc/a.md", "doc/b.md", "doc/c.md"].iter().for_each(|name| fs::write(path(name), "우유").unwrap());
    let _database = Database::open(&path("u1z.db")).unwrap();
    let folders = Folders { home: home.path().into(), extra: Vec::new(), hidden: Vec::new(), members: None };
    let library = IndexSources {
        workspace: Workspace::new(folders.clone(), []),
        memory: path("memory"),
        database: path("u1z.db"),
        extractor: Extractor { seconds: 1 },
        scanner: Scanner::new(path("scans"), folders.clone()),
    };
    let index = SearchIndex::new(path("index.db"), &folders, library, Some(Duration::ZERO));
    let search = async || {
        let findings = index.search(SearchScope::of_member(None), Query::new("우유"), 5).await.unwrap();
        (findings.hits.len(), findings.unread)
    };
    assert_eq!(search().await, (1, 2));

    let file = rusqlite::Connection::open(path("index.db")).unwrap();
    let deadline = Instant::now() + Duration::from_secs(60);
    while file.prepare("SELECT 1 FROM documents WHERE stale").unwrap().exists([]).unwrap() {
        assert!(Instant::now() < deadline, "indexing did not go on");
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    assert_eq!(search().await, (3, 0));
}
