//! What is to be forgotten, and how it is taken out of a file, a prompt or a transcript.

use serde_json::Value;

use super::MemorySource;
use super::shelf::CLOSING_TAG;
use super::wording::ForgetWords;
use crate::base::Scope;
use crate::transcript::{Call, CallResult, Cut, Entry, GAP, Message, Reply};
use crate::turn::waiting_calls;

/// Every line that holds one of some wordings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Erasure {
    wordings: Vec<ForgetWords>,
    pub scope: Scope,
    /// Whether it also goes from MEMORY.txt.
    pub household: bool,
}

impl Erasure {
    /// A `|` or a new line parts the wordings in `text`. `None` if none is long enough to single anything out.
    pub fn of(text: &str, scope: Scope, household: bool) -> Option<Self> {
        let parts = || text.split(['|', '\n']);
        let wordings: Vec<_> =
            parts().filter_map(ForgetWords::of).chain(parts().flat_map(ForgetWords::codes)).collect();
        (!wordings.is_empty()).then_some(Self { wordings, scope, household })
    }

    /// A note is a summary, so the conversation that it came from has other words, but the same numbers.
    pub(super) fn add_codes_of(&mut self, note: &str) {
        self.wordings.extend(ForgetWords::codes(note));
    }

    pub fn shelves(&self) -> impl Iterator<Item = MemorySource> + use<> {
        [MemorySource::Scope(self.scope)].into_iter().chain(self.household.then_some(MemorySource::Household))
    }

    pub fn matches(&self, line: &str) -> bool {
        ForgetWords::is_any_in(&self.wordings, line)
    }

    /// Takes its lines out of a memory file's text, and returns them.
    pub fn strike_notes(&self, notes: &mut String) -> Vec<String> {
        strike(notes, "", |line| self.matches(line))
    }

    /// Takes it out of a stored conversation that is held in `scope`, and says whether that changed anything.
    /// Another scope's transcript is that scope's own, but its prompt may hold the memory that is erased.
    pub fn strike_conversation(&self, scope: Scope, prompt: &mut String, entries: &mut [Entry]) -> bool {
        let before = entries.to_vec();
        if scope == self.scope {
            self.strike_entries(entries);
        }
        let changed = !self.strike_prompt(prompt).is_empty() || *entries != before;
        for entry in entries {
            // A provider's own output repeats the reply, and its reasoning may repeat anything before.
            if changed && let Entry::Reply(reply) = entry {
                reply.raw = None;
            }
        }
        changed
    }

    /// Takes its lines out of the memory in a stored prompt, leaving the instructions and other shelves whole.
    fn strike_prompt(&self, prompt: &mut String) -> Vec<String> {
        let tags: Vec<_> = self.shelves().map(MemorySource::opening_tag).collect();
        let mut inside = false;
        strike(prompt, "", |line| {
            let opens = tags.iter().any(|tag| tag == line);
            inside = opens || inside && line != CLOSING_TAG;
            inside && !opens && self.matches(line)
        })
    }

    /// The lines that would go from a transcript. If it `asks` to forget, that request is no find.
    pub fn lines_in(&self, mut entries: Vec<Entry>, asks: bool) -> Vec<String> {
        if asks && let Some(request) = entries.iter().rposition(|entry| matches!(entry, Entry::Message(_))) {
            entries.truncate(request);
        }
        self.strike_entries(&mut entries)
    }

    /// Takes its lines out of a transcript, keeping the number and order of entries.
    /// Returns them, but for those of a call to forget, which are no find.
    pub(super) fn strike_entries(&self, entries: &mut [Entry]) -> Vec<String> {
        let mut struck = Vec::new();
        // An answer may repeat the fact in other words, so it goes with the message that it answers.
        let (mut answering, mut answered) = (false, true);
        let requests = self.requests(entries);
        let last_reply = entries.iter().rposition(|entry| matches!(entry, Entry::Reply(_)));
        // "Forget the old code, and remember this one" must not lose the new one.
        let new_notes: Vec<_> =
            waiting_calls(entries).filter(|call| arguments(call)["action"] == "remember").cloned().collect();
        for (index, entry) in entries.iter_mut().enumerate() {
            match entry {
                Entry::Message(Message { text, .. }) => {
                    let mut lines = self.strike_said(text);
                    if lines.is_empty() && requests.contains(&index) {
                        lines = strike(text, GAP, |line| line != GAP && !line.is_empty());
                    }
                    answering = !lines.is_empty() || answering && !answered;
                    answered = false;
                    struck.extend(lines);
                }
                Entry::Reply(Reply { text, calls, .. }) => {
                    struck.extend(self.strike_said(text));
                    if answering && !text.is_empty() {
                        *text = GAP.into();
                    }
                    answered = calls.is_empty();
                    // The last reply's other calls may be still to run.
                    let is_spent = answering && Some(index) != last_reply;
                    let calls = calls.iter_mut().filter(|call| Some(index) != last_reply || !new_notes.contains(call));
                    struck.extend(calls.flat_map(|call| self.strike_arguments(&mut call.arguments, is_spent)));
                }
                // It quotes earlier answers too, with no way to tell which is to what.
                Entry::Context { text } => {
                    let lines = self.strike_said(text);
                    if !lines.is_empty() {
                        *text = GAP.into();
                    }
                    struck.extend(lines);
                }
                Entry::Note { text }
                | Entry::OutsideContent { text, .. }
                | Entry::Result(CallResult { text, .. })
                | Entry::Cut(Cut::Summarise { summary: text, .. }) => struck.extend(self.strike_said(text)),
                Entry::Started { .. } | Entry::Cut(_) => {}
            }
        }
        struck
    }

    /// The messages that asked to remember or forget it, which they may have put in other words than the call did.
    fn requests(&self, entries: &[Entry]) -> Vec<usize> {
        let is_about_it = |call: &Call| {
            let json = arguments(call);
            (json["action"] == "remember" || json["action"] == "forget")
                && json["text"].as_str().is_some_and(|text| self.matches(text))
        };
        let (mut requests, mut open) = (Vec::new(), None);
        for (index, entry) in entries.iter().enumerate() {
            match entry {
                Entry::Message(_) => open = Some(index),
                Entry::Reply(reply) if reply.calls.is_empty() => open = None,
                Entry::Reply(reply) if reply.calls.iter().any(is_about_it) => requests.extend(open.take()),
                _ => {}
            }
        }
        requests
    }

    /// Takes its lines out of something that was said, marks where they were, and returns them.
    pub fn strike_said(&self, said: &mut String) -> Vec<String> {
        strike(said, GAP, |line| line != GAP && self.matches(line))
    }

    /// Arguments stay JSON of the same shape, or a provider would refuse the transcript.
    /// A spent try at forgetting it goes whatever its words.
    fn strike_arguments(&self, arguments: &mut String, is_spent: bool) -> Vec<String> {
        let Ok(mut json) = serde_json::from_str::<Value>(arguments) else { return self.strike_said(arguments) };
        if json["action"] == "forget" {
            if json["text"].as_str().is_some_and(|text| is_spent || self.matches(text)) {
                json["text"] = GAP.into();
                *arguments = json.to_string();
            }
            return Vec::new();
        }
        let struck = self.strike_json(&mut json);
        if !struck.is_empty() {
            *arguments = json.to_string();
        }
        struck
    }

    fn strike_json(&self, json: &mut Value) -> Vec<String> {
        match json {
            Value::String(text) => self.strike_said(text),
            Value::Array(items) => items.iter_mut().flat_map(|item| self.strike_json(item)).collect(),
            Value::Object(fields) => fields.values_mut().flat_map(|field| self.strike_json(field)).collect(),
            Value::Null | Value::Bool(_) | Value::Number(_) => Vec::new(),
        }
    }
}

fn arguments(call: &Call) -> Value {
    serde_json::from_str(&call.arguments).unwrap_or_default()
}

/// Puts `gap` in the place of each line that goes, and returns those lines.
fn strike(text: &mut String, gap: &str, mut goes: impl FnMut(&str) -> bool) -> Vec<String> {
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
