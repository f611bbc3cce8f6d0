//! What is to be forgotten, and which stored things hold it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::{Address, Audience, Caller, ChannelId, Scope, UserId};
use crate::gate::WaitingRequest;
use crate::memory::MemorySource;
use crate::memory::keywords::Keywords;
use crate::memory::source::CLOSING_TAG;
use crate::notes::{Note, Readers};
use crate::transcript::GAP;
use crate::undo::Change;

/// Every line that holds one of some sets of keywords. It is stored until it has been carried out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Erasure {
    keywords: Vec<Keywords>,
    pub scope: Scope,
    /// Whether it also goes from the household's memory.
    pub household: bool,
    pub(super) channel: ChannelId,
    address: Address,
    asked_by: UserId,
    /// Who owns the things that were made in `scope`.
    audience: Audience,
}

impl Erasure {
    /// A `|` or a new line parts the sets in `text`. `None` if none is long enough to single anything out.
    pub fn of(text: &str, household: bool, caller: &Caller, audience: Audience) -> Option<Self> {
        let parts = || text.split(['|', '\n']);
        let keywords: Vec<_> = parts().filter_map(Keywords::of).chain(parts().flat_map(Keywords::codes)).collect();
        let (place, asked_by) = (caller.place, caller.member.id);
        let (scope, channel, address) = (place.scope, place.channel, place.address);
        (!keywords.is_empty()).then_some(Self { keywords, scope, household, channel, address, asked_by, audience })
    }

    /// A line of memory is a summary, so the conversation that it came from has other words, but the same numbers.
    pub(super) fn add_codes_of(&mut self, line: &str) {
        self.keywords.extend(Keywords::codes(line));
    }

    pub(super) fn sources(&self) -> impl Iterator<Item = MemorySource> + use<> {
        [MemorySource::Scope(self.scope)].into_iter().chain(self.household.then_some(MemorySource::Household))
    }

    pub fn matches(&self, line: &str) -> bool {
        line != GAP && Keywords::is_any_in(&self.keywords, line)
    }

    /// Whether the line is spared only because a keyword is part of a longer word there.
    pub(super) fn nearly_matches(&self, line: &str) -> bool {
        !self.matches(line) && self.keywords.iter().any(|keywords| keywords.are_inside_words_of(line))
    }

    /// Whether any line of any text in `json` matches.
    pub fn is_in_json(&self, json: &Value) -> bool {
        !self.strike_json(&mut json.clone()).is_empty()
    }

    /// Whether undoing the change, or its summary, could bring the words back. Other people's changes are spared.
    pub fn covers_change(&self, change: &Change) -> bool {
        let is_own_shared =
            change.audience == Audience::Household && (self.household || change.made_by == self.asked_by);
        let is_own = change.made_in == self.address || change.audience == self.audience || is_own_shared;
        is_own && (change.summary.lines().any(|line| self.matches(line)) || self.is_in_json(&change.state))
    }

    /// Whether a note would bring the words back to this scope's conversation.
    pub fn covers_note(&self, note: &Note) -> bool {
        let is_read_here = match note.readers {
            Readers::Running(audience) => audience == self.audience || audience == Audience::Household,
            Readers::Place(scope) => scope == self.scope || self.household,
        };
        is_read_here && note.text.lines().any(|line| self.matches(line))
    }

    /// Whether a change that waits for approval would bring the words back. Other places' questions are spared.
    pub fn covers_request(&self, request: &WaitingRequest) -> bool {
        let is_own = request.asked.place.scope == self.scope || self.household;
        is_own && request.texts().flat_map(str::lines).any(|line| self.matches(line))
    }

    /// Takes its lines out of a memory file's text, and returns them.
    pub(super) fn strike_notes(&self, notes: &mut String) -> Vec<String> {
        strike(notes, "", |line| self.matches(line))
    }

    /// Takes its lines out of something that was said, marks where they were, and returns them.
    pub fn strike_said(&self, said: &mut String) -> Vec<String> {
        strike(said, GAP, |line| self.matches(line))
    }

    /// Takes its lines out of the memory in a prompt, leaving the instructions and other scopes' memory whole.
    pub(super) fn strike_prompt(&self, prompt: &mut String) -> Vec<String> {
        let tags: Vec<_> = self.sources().map(MemorySource::opening_tag).collect();
        let mut is_inside = false;
        strike(prompt, "", |line| {
            if line == CLOSING_TAG || tags.iter().any(|tag| tag == line) {
                is_inside = line != CLOSING_TAG;
                return false;
            }
            is_inside && self.matches(line)
        })
    }

    pub(super) fn strike_json(&self, json: &mut Value) -> Vec<String> {
        texts_in(json).into_iter().flat_map(|text| self.strike_said(text)).collect()
    }
}

pub(super) fn texts_in(json: &mut Value) -> Vec<&mut String> {
    match json {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter_mut().flat_map(texts_in).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(texts_in).collect(),
        Value::Null | Value::Bool(_) | Value::Number(_) => Vec::new(),
    }
}

/// Puts `gap` in the place of each line that goes, and returns those lines.
pub(super) fn strike(text: &mut String, gap: &str, mut goes: impl FnMut(&str) -> bool) -> Vec<String> {
    let (mut kept, mut struck) = (String::new(), Vec::new());
    for ended_line in text.split_inclusive('\n') {
        let line = ended_line.trim_end_matches('\n');
        if !goes(line) {
            kept += ended_line;
            continue;
        }
        struck.push(line.to_owned());
        if !gap.is_empty() {
            kept.extend([gap, &ended_line[line.len()..]]);
        }
    }
    *text = kept;
    struck
}
