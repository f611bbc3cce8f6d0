//! What a search gives.

use std::collections::BTreeSet;
use std::path::PathBuf;

use chrono::{DateTime, Utc};
use chrono_tz::Tz;

use super::Source;
use crate::attachments::Unreadable;
use crate::base::{ConversationId, Scope};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Findings {
    pub hits: Vec<Hit>,
    /// Files whose text was not searched.
    pub unreadable: Vec<(Source, Unreadable)>,
    /// Folders that were not searched, such as an unplugged disk, each with a sentence for the model.
    pub missing: Vec<(PathBuf, String)>,
    /// How many documents are still to be indexed.
    pub unread: u32,
    /// The files that a command wrote after it had read outside content.
    pub downloads: BTreeSet<PathBuf>,
    /// The hits whose text comes from photos or scanned pages.
    pub read_from_pictures: BTreeSet<PathBuf>,
    /// Where the files were saved that came with the conversations among the hits.
    pub sent_files: Vec<(ConversationId, String)>,
}

impl Findings {
    /// Whether strangers may have written it, or its name.
    pub fn is_outside(&self, source: &Source) -> bool {
        match source {
            Source::File(path) if self.downloads.contains(path) || self.read_from_pictures.contains(path) => true,
            _ => source.is_outside() || !self.files_sent_in(source).is_empty(),
        }
    }

    pub fn files_sent_in(&self, source: &Source) -> Vec<&str> {
        let Source::Conversation(_, conversation) = source else { return Vec::new() };
        self.sent_files.iter().filter(|(id, _)| id == conversation).map(|(_, path)| path.as_str()).collect()
    }

    pub fn why_unreadable(&self, source: &Source) -> Option<Unreadable> {
        self.unreadable.iter().find(|(unreadable, _)| unreadable == source).map(|(_, why)| *why)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hit {
    pub source: Source,
    /// When the file was last changed, or the conversation last spoken in.
    pub time: DateTime<Utc>,
    pub snippet: String,
}

impl Hit {
    /// A day, or for memory of several days, `first~last`.
    pub fn date(&self, zone: Tz) -> String {
        match self.source.days_in_name() {
            Some((first, last)) if first == last => first.to_string(),
            Some((first, last)) => format!("{first}~{last}"),
            None => self.time.with_timezone(&zone).date_naive().to_string(),
        }
    }
}

/// One message or answer of a past conversation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Said {
    pub scope: Scope,
    pub at: DateTime<Utc>,
    /// It starts with the speaker's name.
    pub text: String,
}
