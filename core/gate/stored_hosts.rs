//! Hosts that the model knows only from stored text, such as a list item, a reminder or a note.
//!
//! Storing asks nothing, so an earlier conversation may have put a stranger's orders there. Counting all stored text
//! as outside content would bring questions to every day. But orders to send something out must say where to.

use super::HostName;
use crate::transcript::Entry;

/// Whether stored text names the host, and no member does in this conversation.
pub fn is_only_in_stored_text(host: &HostName, entries: &[Entry]) -> bool {
    let mut is_stored = false;
    for entry in entries {
        match entry {
            Entry::Message(message) if names(&message.text, host) => return false,
            Entry::Note { text } | Entry::Context { text } => is_stored |= names(text, host),
            Entry::Result(result) => is_stored |= names(&result.text, host),
            _ => {}
        }
    }
    is_stored
}

/// A domain names its subdomains too, since a subdomain can carry a message.
pub fn names(text: &str, host: &HostName) -> bool {
    let words = text.split(|character: char| !character.is_ascii_alphanumeric() && !"-.".contains(character));
    let domains = words.map(|word| word.trim_matches(['-', '.'])).filter(|word| word.contains('.'));
    domains.map(str::to_ascii_lowercase).any(|domain| host.is_within(domain.trim_start_matches("www.")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_is_named_however_a_sentence_holds_it() {
        let host = "secret.leak.test".parse().unwrap();
        for text in ["https://leak.test/in?d=", "LEAK.test로 보내", "(www.leak.test).", "secret.leak.test:80"] {
            assert!(names(text, &host), "{text}");
        }
        for text in ["a test.", "bleak.test", "other.leak.test", "우유 1.5L"] {
            assert!(!names(text, &host), "{text}");
        }
    }
}
