//! How a transcript and a summary record a file that came with a message.

use std::path::Path;

use crate::base::text;
use crate::transcript::{Entry, Media};

/// A stranger may have chosen a name, and memory goes into every prompt. This much tells files apart.
const REMEMBERED_NAME_UNITS: usize = 30;

pub fn sent_file(path: &Path, content: &str, media: Vec<Media>) -> Entry {
    let path = path.display().to_string();
    let text = format!("A file was sent, and saved as {path}\n{content}");
    Entry::OutsideContent { text, media, sender: None, saved_as: Some(path), is_note: false }
}

/// Where each was saved, once. Strangers may have chosen their names.
pub fn sent_files<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Vec<&'a str> {
    let mut paths = Vec::new();
    for entry in entries {
        if let Entry::OutsideContent { saved_as: Some(path), .. } = entry
            && !paths.contains(&path.as_str())
        {
            paths.push(path.as_str());
        }
    }
    paths
}

/// The path for a summary. A long name is cut to a pattern that still finds the file, such as `inbox/2027학년도*.hwp`.
pub fn path_to_remember(path: &str) -> String {
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let (stem, extension) = super::name::split(name);
    match text::fitting(stem, REMEMBERED_NAME_UNITS) {
        start if start == stem => path.into(),
        start => format!("{folder}{start}*{extension}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_that_only_reads_like_a_sent_file_names_none() {
        let sent = sent_file("/inbox/a.pdf".as_ref(), "", Vec::new());
        let forwarded = Entry::outside("A file was sent, and saved as /inbox/b.pdf", Vec::new());
        assert_eq!(sent_files([&sent, &forwarded, &sent]), ["/inbox/a.pdf"]);
    }

    #[test]
    fn only_the_start_of_a_long_name_is_remembered() {
        assert_eq!(path_to_remember("/inbox/3월 식단.hwp"), "/inbox/3월 식단.hwp");
        let long = format!("/inbox/{}.hwp", "가".repeat(60));
        assert_eq!(path_to_remember(&long), format!("/inbox/{}*.hwp", "가".repeat(30)));
    }
}
