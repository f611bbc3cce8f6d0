//! What the model sees of a transcript, once its cuts are applied.

use std::borrow::Cow;
use std::ops::Range;

use crate::base::text::{head, tail};
use crate::transcript::{Cut, Entry, Media};

/// What a shortened text keeps of its start, and again of its end.
const SHORT_BYTES: usize = 300;
/// What is kept of the request that a summary covers.
const REQUEST_BYTES: usize = 2000;

/// How far the cuts of each kind reach.
#[derive(Debug, Default)]
pub struct Cuts<'a> {
    pub shortened: usize,
    pub faded: usize,
    pub without_media: usize,
    pub without_steps: Vec<Range<usize>>,
    pub summarised: usize,
    pub summary: Option<&'a str>,
}

impl<'a> Cuts<'a> {
    pub fn of(entries: &'a [Entry]) -> Self {
        let mut cuts = Self::default();
        for entry in entries {
            match entry {
                Entry::Cut(Cut::Shorten { before }) => cuts.shortened = cuts.shortened.max(*before),
                Entry::Cut(Cut::Fade { before }) => cuts.faded = *before,
                Entry::Cut(Cut::DropMedia { before }) => cuts.without_media = *before,
                Entry::Cut(Cut::DropSteps { from, before }) => cuts.without_steps.push(*from..*before),
                Entry::Cut(Cut::Summarise { before, summary }) => {
                    (cuts.summarised, cuts.summary) = (*before, Some(summary.as_str()))
                }
                _ => {}
            }
        }
        cuts
    }

    pub fn view(&self, entries: &'a [Entry]) -> Vec<Cow<'a, Entry>> {
        let mut view = Vec::new();
        if let Some(summary) = self.summary {
            view.push(Cow::Owned(Entry::Context {
                text: format!("A summary of this conversation so far:\n{summary}"),
            }));
            view.extend(self.summarised_request(entries).map(Cow::Owned));
        }
        view.extend((self.summarised..entries.len()).filter_map(|index| self.show(index, &entries[index])));
        view
    }

    /// What the member asked for, if the summary ends in the middle of the work on it.
    fn summarised_request(&self, entries: &[Entry]) -> Option<Entry> {
        let (covered, kept) = entries.split_at(self.summarised);
        let next = kept.iter().find(|entry| matches!(entry, Entry::Message(_) | Entry::Reply(_) | Entry::Cut(_)));
        let mut request = covered.iter().rfind(|entry| matches!(entry, Entry::Message(_)))?.clone();
        if let Entry::Message(message) = &mut request {
            shorten(&mut message.text, REQUEST_BYTES);
        }
        (!matches!(next, Some(Entry::Message(_)))).then_some(request)
    }

    pub fn show(&self, index: usize, entry: &'a Entry) -> Option<Cow<'a, Entry>> {
        let short = match entry {
            Entry::Started { .. } | Entry::Cut(_) => return None,
            Entry::Reply(_) | Entry::Result(_) if self.without_steps.iter().any(|steps| steps.contains(&index)) => {
                return None;
            }
            Entry::Result(result) => index < self.shortened || (result.fleeting && index < self.faded),
            Entry::OutsideContent { .. } | Entry::Context { .. } => index < self.shortened,
            Entry::Note { .. } | Entry::Message(_) | Entry::Edit { .. } | Entry::Reply(_) => {
                return Some(Cow::Borrowed(entry));
            }
        };
        if !short && index >= self.without_media {
            return Some(Cow::Borrowed(entry));
        }
        let mut entry = entry.clone();
        match &mut entry {
            Entry::Result(result) => reduce(&mut result.text, &mut result.media, short),
            Entry::OutsideContent { text, media, .. } => reduce(text, media, short),
            Entry::Context { text } => reduce(text, &mut Vec::new(), short),
            _ => {}
        }
        Some(Cow::Owned(entry))
    }
}

fn reduce(text: &mut String, media: &mut Vec<Media>, short: bool) {
    if short {
        shorten(text, SHORT_BYTES);
    }
    for media in media.drain(..) {
        text.push_str(&format!("\n[{} is no longer shown]", media.name));
    }
}

fn shorten(text: &mut String, each_end: usize) {
    if text.len() > 3 * each_end {
        *text = format!("{}\n[… shortened to save room …]\n{}", head(text, each_end), tail(text, each_end));
    }
}
