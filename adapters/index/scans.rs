//! Pictures and scanned pages in the index. Their text comes later, from the [`Scanner`].

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use rusqlite::{Connection, Result};
use u1z_core::attachments::is_sent_in;
use u1z_core::search::{Collection, Findings, Source};

use super::catalogue::{self, Scan, collection_name};
use crate::media::Scanner;

/// A photo library is left alone. What was sent in is read, and stays so wherever it is filed.
pub fn of_picture(scanner: &Scanner, path: &Path, file: &File) -> (String, Scan) {
    let bytes = file.metadata().map_or(0, |file| file.len());
    match scanner.text(file) {
        Some(text) => (text, Scan::Read),
        None if is_sent_in(path) || scanner.knows_size(bytes) && !scanner.may_have_read(bytes) => {
            (String::new(), Scan::Pending)
        }
        None => (String::new(), Scan::None),
    }
}

/// Has the documents read again whose pictures the scanner has got to.
pub fn note_finished(index: &Connection, scanner: &Scanner, collection: &Collection) -> Result<()> {
    for (id, path) in pending(index, collection)? {
        if fs::metadata(path).is_ok_and(|file| scanner.may_have_read(file.len())) {
            catalogue::empty(index, id)?;
        }
    }
    Ok(())
}

/// Has the pending ones read, and adds to `findings` what is missing, and which hits were read from pictures.
pub fn report(index: &Connection, scanner: &Scanner, collection: &Collection, findings: &mut Findings) -> Result<()> {
    for (_, path) in pending(index, collection)? {
        let why = scanner.request(&path);
        findings.unreadable.push((Source::File(path), why));
    }
    let mut is_read = index.prepare_cached("SELECT 1 FROM documents WHERE collection = ? AND key = ? AND scan = 2")?;
    for hit in &findings.hits {
        if let Source::File(path) = &hit.source
            && is_read.exists((collection_name(collection), path.as_os_str().as_encoded_bytes()))?
        {
            findings.read_from_pictures.insert(path.clone());
        }
    }
    Ok(())
}

/// The oldest first.
fn pending(index: &Connection, collection: &Collection) -> Result<Vec<(i64, PathBuf)>> {
    let mut query = index.prepare_cached(
        "SELECT id, key FROM documents INDEXED BY pending_scans
         WHERE collection = ? AND scan = 1 AND NOT stale ORDER BY time",
    )?;
    let file = |row: &rusqlite::Row| Ok((row.get(0)?, catalogue::path(&row.get::<_, Vec<u8>>(1)?)));
    query.query_map([collection_name(collection)], file)?.collect()
}
