//! Replacing known secrets in text.

mod spellings;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use aho_corasick::AhoCorasick;
use secrecy::{ExposeSecret, SecretString};
use serde::de::IgnoredAny;

use crate::base::lock;

pub const REDACTED: &str = "[REDACTED]";

/// What people put where a local server wants no key. Hiding these would only tear holes in ordinary text.
const PLACEHOLDERS: [&str; 17] = [
    "anything",
    "changeme",
    "dummy",
    "empty",
    "false",
    "llama",
    "lm-studio",
    "local",
    "no-key",
    "none",
    "not-needed",
    "null",
    "ollama",
    "placeholder",
    "test",
    "true",
    "unused",
];
/// A PIN's length. Anything shorter is in every text.
pub(super) const SHORTEST: usize = 4;
/// A shorter secret can be part of another word or number by chance, so it is hidden only where it stands alone.
const DISTINCTIVE: usize = 6;

#[derive(Default)]
pub struct Redactor(Mutex<KnownSecrets>);

#[derive(Default)]
struct KnownSecrets {
    secrets: BTreeSet<String>,
    /// Built at its first use after a change.
    finder: Option<Arc<AhoCorasick>>,
}

impl Redactor {
    /// Learns a key from the settings, unless it is a placeholder.
    pub fn learn(&self, key: &SecretString) {
        if !PLACEHOLDERS.iter().any(|word| key.expose_secret().eq_ignore_ascii_case(word)) {
            self.learn_password(key);
        }
    }

    pub(super) fn learn_password(&self, secret: &SecretString) {
        let secret = secret.expose_secret().trim();
        let mut known = lock(&self.0);
        if secret.len() >= SHORTEST && known.secrets.insert(secret.into()) {
            known.finder = None;
        }
    }

    pub fn redact(&self, text: &str) -> String {
        let mut redacted = String::with_capacity(text.len());
        let mut done = 0;
        for secret in self.find(text) {
            redacted.extend([&text[done..secret.start], REDACTED]);
            done = secret.end;
        }
        redacted + &text[done..]
    }

    /// Redacts within strings, however they are escaped, and leaves every other byte as it is, so JSON stays valid.
    /// What isn't JSON is redacted as text.
    pub fn redact_json(&self, json: &str) -> String {
        if serde_json::from_str::<IgnoredAny>(json).is_err() {
            return self.redact(json);
        }
        let mut redacted = String::with_capacity(json.len());
        let mut rest = json;
        while let Some(start) = rest.find('"') {
            redacted.push_str(&rest[..start]);
            let (literal, after) = rest[start..].split_at(literal_length(&rest[start..]));
            redacted.push_str(&self.redact_literal(literal));
            rest = after;
        }
        redacted + rest
    }

    fn redact_literal(&self, literal: &str) -> String {
        // Half a surrogate pair is valid JSON but no text.
        let text = serde_json::from_str(literal).unwrap_or_else(|_| literal.trim_matches('"').to_owned());
        // A provider's raw output holds a call's arguments as JSON within a string.
        let redacted = if text.starts_with('{') { self.redact_json(&text) } else { self.redact(&text) };
        if redacted == text { literal.into() } else { serde_json::Value::from(redacted).to_string() }
    }

    /// Where secrets stand, in order, with those that overlap joined.
    fn find(&self, text: &str) -> Vec<Range<usize>> {
        let Some(finder) = self.finder() else { return Vec::new() };
        let mut joined: Vec<Range<usize>> = Vec::new();
        for mut found in finder.find_overlapping_iter(text).map(|found| found.range()) {
            if found.len() >= DISTINCTIVE || stands_alone(text, &found) {
                // Matches come in the order of their ends.
                while let Some(earlier) = joined.pop_if(|earlier| earlier.end > found.start) {
                    found.start = found.start.min(earlier.start);
                }
                joined.push(found);
            }
        }
        joined
    }

    fn finder(&self) -> Option<Arc<AhoCorasick>> {
        let mut known = lock(&self.0);
        if known.finder.is_none() && !known.secrets.is_empty() {
            let spellings: BTreeSet<_> = known.secrets.iter().flat_map(|secret| spellings::of(secret)).collect();
            // The default for few patterns is a DFA, which takes megabytes for a few long keys.
            let kind = Some(aho_corasick::AhoCorasickKind::ContiguousNFA);
            let finder = AhoCorasick::builder().kind(kind).build(spellings);
            known.finder = Some(Arc::new(finder.expect("secrets are far smaller than the 2 GB that fit")));
        }
        known.finder.clone()
    }
}

impl fmt::Debug for Redactor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Redactor")
    }
}

/// Whether no letter or digit continues it. A Korean particle after it doesn't count.
fn stands_alone(text: &str, found: &Range<usize>) -> bool {
    let continues = |c: char| c.is_ascii_alphanumeric();
    !text[..found.start].ends_with(continues) && !text[found.end..].starts_with(continues)
}

/// The length of the JSON string with which `json` begins, its quotes included.
fn literal_length(json: &str) -> usize {
    let mut escaped = true;
    let end = json.bytes().position(|byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    });
    end.map_or(json.len(), |end| end + 1)
}
