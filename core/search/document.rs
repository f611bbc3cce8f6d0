//! What is searched, and the form that it is indexed in.

use std::path::PathBuf;

use chrono::NaiveDate;

use crate::attachments::is_sent_in;
use crate::base::{ConversationId, Scope, text};
use crate::transcript::Entry;

/// A few pages. Longer texts are ranked by their best section.
const SECTION_BYTES: usize = 8 * 1024;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    File(PathBuf),
    Memory(PathBuf),
    Conversation(Scope, ConversationId),
}

impl Source {
    /// Whether strangers may have written it, or its name.
    pub fn is_outside(&self) -> bool {
        matches!(self, Self::File(path) if is_sent_in(path))
    }

    /// The first and last day that a memory file tells of. It is rewritten long after them.
    pub(super) fn days_in_name(&self) -> Option<(NaiveDate, NaiveDate)> {
        let Self::Memory(path) = self else { return None };
        let name = path.file_name()?.to_str()?;
        let (first, last) = name.split_once('~').unwrap_or((name, name));
        let day = |part: &str| NaiveDate::parse_from_str(part.get(..6)?, "%y%m%d").ok();
        Some((day(first)?, day(last)?))
    }
}

/// The text cut at line ends, or else at spaces. An empty text is one section, so that its name is still found.
pub fn sections(text: &str) -> impl Iterator<Item = &str> {
    let mut left = Some(text);
    std::iter::from_fn(move || {
        let rest = left.take()?;
        let most = text::head(rest, SECTION_BYTES);
        if most.len() == rest.len() {
            return Some(rest);
        }
        let last = |sign| most.rfind(sign).filter(|at| *at > SECTION_BYTES / 2);
        let (section, after) = rest.split_at(last('\n').or_else(|| last(' ')).unwrap_or(most.len()));
        left = Some(after);
        Some(section)
    })
}

/// What members and the assistant said: no files, forwarded messages or tool output.
pub fn spoken(scope: Scope, entry: &Entry) -> Option<String> {
    let line = match entry {
        Entry::Message(message) if scope.member().is_some() => format!("{}: {}", message.author.name, message.text),
        // In a channel it starts with the speaker's name.
        Entry::Message(message) => message.text.clone(),
        Entry::Edit { text } => text.clone(),
        Entry::Reply(reply) if !reply.text.is_empty() => format!("u1z: {}", reply.text),
        Entry::Reply(_)
        | Entry::Note { .. }
        | Entry::Context { .. }
        | Entry::OutsideContent { .. }
        | Entry::Started { .. }
        | Entry::Result(_)
        | Entry::Cut(_) => return None,
    };
    Some(text::clean(&line))
}
