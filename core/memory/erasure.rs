//! What is to be forgotten, and how it is taken out of a file, a prompt or a transcript.

use serde_json::Value;

use super::Shelf;
use super::shelf::CLOSING_TAG;
use crate::base::{Scope, text};
use crate::transcript::{CallResult, Cut, Entry, Message, Reply};

/// Stands in a transcript where a line was.
const GAP: &str = "[forgotten]";
/// Korean endings, the longer first. Without them, 비밀번호는 also finds 비밀번호를.
const ENDINGS: [&str; 19] = [
    "입니다",
    "이에요",
    "예요",
    "이다",
    "이야",
    "에서",
    "에게",
    "으로",
    "은",
    "는",
    "이",
    "가",
    "을",
    "를",
    "의",
    "에",
    "와",
    "과",
    "도",
];
/// Anything shorter is in nearly every line.
const SHORTEST: usize = 2;

/// Every line that holds all of some words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Erasure {
    words: Vec<String>,
    pub scope: Scope,
    /// Whether it also goes from MEMORY.txt.
    pub household: bool,
}

impl Erasure {
    /// `None` if `text` is too short to single anything out.
    pub fn of(text: &str, scope: Scope, household: bool) -> Option<Self> {
        let words: Vec<_> = fold(text).split_whitespace().map(stem).filter(|word| !word.is_empty()).collect();
        (words.concat().chars().count() >= SHORTEST).then_some(Self { words, scope, household })
    }

    pub fn shelves(&self) -> impl Iterator<Item = Shelf> + use<> {
        [Shelf::Scope(self.scope)].into_iter().chain(self.household.then_some(Shelf::Household))
    }

    pub fn matches(&self, line: &str) -> bool {
        let line = fold(line);
        self.words.iter().all(|word| line.contains(word))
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
        let tags: Vec<_> = self.shelves().map(Shelf::opening_tag).collect();
        let mut inside = false;
        strike(prompt, "", |line| {
            let opens = tags.iter().any(|tag| tag == line);
            inside = opens || inside && line != CLOSING_TAG;
            inside && !opens && self.matches(line)
        })
    }

    /// Takes its lines out of a transcript, keeping the number and order of entries.
    /// Returns them, but for those of a call to forget, which are no find.
    pub fn strike_entries(&self, entries: &mut [Entry]) -> Vec<String> {
        let mut struck = Vec::new();
        // An answer may repeat the fact in other words, so it goes with the message that it answers.
        let (mut answering, mut answered) = (false, true);
        for entry in entries {
            match entry {
                Entry::Message(Message { text, .. }) => {
                    let lines = self.strike_said(text);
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
                    calls.iter_mut().for_each(|call| struck.extend(self.strike_arguments(&mut call.arguments)));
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
                | Entry::Enclosure { text, .. }
                | Entry::Result(CallResult { text, .. })
                | Entry::Cut(Cut::Summarise { summary: text, .. }) => struck.extend(self.strike_said(text)),
                Entry::Started { .. } | Entry::Cut(_) => {}
            }
        }
        struck
    }

    /// Takes its lines out of something that was said, marks where they were, and returns them.
    pub fn strike_said(&self, said: &mut String) -> Vec<String> {
        strike(said, GAP, |line| line != GAP && self.matches(line))
    }

    /// Arguments stay JSON of the same shape, or a provider would refuse the transcript.
    fn strike_arguments(&self, arguments: &mut String) -> Vec<String> {
        let Ok(mut json) = serde_json::from_str::<Value>(arguments) else { return self.strike_said(arguments) };
        if json["action"] == "forget" {
            if json["text"].as_str().is_some_and(|text| self.matches(text)) {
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

fn fold(text: &str) -> String {
    text::clean(text).to_lowercase()
}

fn stem(word: &str) -> String {
    let word = word.trim_matches(|letter: char| !letter.is_alphanumeric());
    let mut stems = ENDINGS.iter().filter_map(|ending| word.strip_suffix(ending));
    stems.find(|stem| stem.chars().count() >= SHORTEST).unwrap_or(word).to_owned()
}
