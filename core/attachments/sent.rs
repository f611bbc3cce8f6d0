//! How a transcript records a file that came with a message.

use std::path::Path;

use crate::transcript::{Entry, Media};

/// Part of the stored format. The path is in the entry's text so that the model reads it and forgetting erases it.
const SAVED_AS: &str = "A file was sent, and saved as ";

pub fn sent_file(path: &Path, content: &str, media: Vec<Media>) -> Entry {
    Entry::outside(format!("{SAVED_AS}{}\n{content}", path.display()), media)
}

/// Where each was saved, once. Strangers may have chosen their names.
pub fn sent_files<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Vec<&'a str> {
    let mut paths = Vec::new();
    for entry in entries {
        if let Entry::OutsideContent { text, .. } = entry
            && let Some(path) = text.strip_prefix(SAVED_AS).and_then(|rest| rest.lines().next())
            && !paths.contains(&path)
        {
            paths.push(path);
        }
    }
    paths
}
