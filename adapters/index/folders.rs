//! Files as the index sees them: which changed, and what they say.

use std::fs::{self, File, Metadata};
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use chrono::DateTime;
use rusqlite::Connection;
use u1z_core::attachments::{PdfText, Unreadable};
use u1z_core::base::text;
use u1z_core::search::Collection;
use walkdir::{DirEntry, WalkDir};

use super::IndexSources;
use super::catalogue::{self, Content, IndexedDocuments, Original, Scan};
use super::scans;
use super::watcher::Watcher;
use crate::extract::{Format, plain_text, without_struck_text};
use crate::workspace::View;

/// Marks the files below `root` that are new or changed, and removes those that are gone.
pub fn note_changes(
    index: &Connection,
    watcher: &mut Watcher,
    view: &View,
    collection: &Collection,
    root: &Path,
) -> rusqlite::Result<()> {
    let identity = |metadata: Metadata| (metadata.dev(), metadata.ino());
    let masked: Vec<_> = view.layout().masked.iter().flat_map(fs::metadata).map(identity).collect();
    let is_masked = |entry: &DirEntry| entry.metadata().is_ok_and(|folder| masked.contains(&identity(folder)));
    // A name that starts with a dot is the trash, a download under way, or some program's own.
    let is_shown = |entry: &DirEntry| {
        let is_hidden =
            entry.file_name().as_bytes().starts_with(b".") || entry.file_type().is_dir() && is_masked(entry);
        entry.path() == root || !is_hidden
    };
    for changed in watcher.take_changed(root) {
        let mut known = IndexedDocuments::under(index, collection, &changed)?;
        if changed == root && root.is_dir() {
            watcher.watch(root, root);
        }
        for entry in
            WalkDir::new(&changed).follow_root_links(changed == root).into_iter().filter_entry(is_shown).flatten()
        {
            if entry.file_type().is_dir() {
                watcher.watch(root, entry.path());
            } else if let Some(listed) = listed(&entry) {
                // An event counts for more than the stamp, which on FAT can hold for two seconds.
                let was_named = entry.depth() == 0 && changed != root;
                if !known.is_current(&listed) || was_named {
                    catalogue::mark_stale(index, collection, &listed)?;
                }
            }
        }
        known.remove_rest(index)?;
    }
    Ok(())
}

/// `None` for a link or a device.
fn listed(entry: &DirEntry) -> Option<Original> {
    let file = entry.metadata().ok().filter(Metadata::is_file)?;
    let time = DateTime::from_timestamp(file.mtime(), 0).unwrap_or_default();
    Some(Original {
        key: entry.path().as_os_str().as_bytes().into(),
        stamp: format!("{} {} {}.{}", file.len(), file.mtime(), file.ctime(), file.ctime_nsec()),
        began: time,
        time,
    })
}

/// `None` if it is gone, or if its path has come to lead through a link.
pub async fn read_file(view: &View, sources: &IndexSources, root: &Path, path: &Path) -> Option<Content> {
    let read = match view.open(path) {
        Ok((real, file)) if real == path => file_text(sources, path, file).await,
        Err(error) if error.kind() != ErrorKind::NotFound && view.resolve(path).is_ok_and(|real| real == path) => {
            Err(Unreadable::Access)
        }
        _ => return None,
    };
    let scan = read.as_ref().map_or(Scan::None, |(_, scan)| *scan);
    let title = text::clean(&path.strip_prefix(root).ok()?.to_string_lossy());
    Some(Content { title, text: read.map(|(text, _)| text), scan })
}

pub fn read_memory(path: &Path) -> Option<Content> {
    let text = match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return None,
        opened => opened.map_err(|_| Unreadable::Access).and_then(plain_text),
    };
    Some(Content { title: String::new(), text, scan: Scan::None })
}

async fn file_text(sources: &IndexSources, path: &Path, file: File) -> Result<(String, Scan), Unreadable> {
    let metadata = file.metadata().map_err(|_| Unreadable::Access)?;
    match Format::of(path, &file) {
        Format::Picture if metadata.nlink() == 1 => Ok(scans::of_picture(&sources.scanner, path, &file)),
        format if format.is_media() => Ok((String::new(), Scan::None)),
        _ if metadata.nlink() > 1 => Err(Unreadable::HardLink),
        Format::Text => Ok((plain_text(file)?, Scan::None)),
        Format::Pdf => {
            let own = sources.extractor.text(Format::Pdf, &file).await?;
            Ok(match sources.scanner.text(&file) {
                Some(scanned) if scanned.is_empty() => (own, Scan::None),
                Some(scanned) => (own + &scanned, Scan::Read),
                None if PdfText(&own).scanned_pages(metadata.len()).is_empty() => (own, Scan::None),
                None => (own, Scan::Pending),
            })
        }
        format => Ok((without_struck_text(&sources.extractor.text(format, &file).await?), Scan::None)),
    }
}
