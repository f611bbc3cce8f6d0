//! Cutting and cleaning text without breaking a character.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};
use unicode_segmentation::UnicodeSegmentation;

/// At most the first `bytes` bytes.
pub fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// At most the last `bytes` bytes.
pub fn tail(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}

/// In UTF-16 units, the strictest way to count against a message's limit.
pub fn width(text: &str) -> usize {
    text.encode_utf16().count()
}

/// The parts that are there, with `separator` between them.
pub fn join_present(parts: impl IntoIterator<Item = Option<String>>, separator: &str) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join(separator)
}

/// At most `units` UTF-16 units, with an ellipsis if it was cut.
pub fn preview(text: &str, units: usize) -> Cow<'_, str> {
    if fitting(text, units).len() == text.len() {
        return text.into();
    }
    format!("{}…", fitting(text, units.saturating_sub(1))).into()
}

/// The longest run of whole graphemes from the start that takes at most `units` UTF-16 units.
pub fn fitting(text: &str, units: usize) -> &str {
    let mut used = 0;
    let over = text.grapheme_indices(true).find(|(_, grapheme)| {
        used += width(grapheme);
        used > units
    });
    over.map_or(text, |(at, _)| &text[..at])
}

/// Composed, on one line, with single spaces.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").nfc().collect()
}

/// The text as a clean file would hold it: no BOM, Unix line ends, composed Hangul.
pub fn clean(text: &str) -> String {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if is_nfc(&text) { text } else { text.nfc().collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_fall_between_characters() {
        assert_eq!(head("우유", 4), "우");
        assert_eq!(tail("우유", 4), "유");
        assert_eq!(preview("우유", 2), "우유");
        assert_eq!(preview("가🇰🇷나", 4), "가…");
    }

    #[test]
    fn windows_and_mac_files_read_as_clean_ones() {
        assert_eq!(clean("\u{feff}\u{110b}\u{116e}\r\n유"), "우\n유");
    }
}
