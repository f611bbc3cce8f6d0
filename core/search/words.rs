//! Cutting text into words, each of one writing system.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WritingSystem {
    /// Hangul, Han and kana, where a word may be joined to the next.
    Syllables,
    Letters,
    /// With the signs inside a number, as in `010-1234-5678` or `35,000`.
    Digits,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word<'a> {
    /// Where it starts in the text, in bytes.
    pub at: usize,
    pub writing_system: WritingSystem,
    /// In lower case, without accents or full-width forms.
    pub text: Cow<'a, str>,
}

/// `Notion에` is two words. The text's Hangul must be composed.
pub fn words(text: &str) -> impl Iterator<Item = Word<'_>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let (at, kind) =
            text[end..].char_indices().find_map(|(at, character)| Some((end + at, writing_system(character)?)))?;
        let rest = &text[at..];
        end = at + if kind == WritingSystem::Digits { number_length(rest) } else { run_length(rest, kind) };
        Some(Word { at, writing_system: kind, text: plain(&text[at..end], kind) })
    })
}

fn writing_system(character: char) -> Option<WritingSystem> {
    match character {
        'a'..='z' | 'A'..='Z' => Some(WritingSystem::Letters),
        '0'..='9' | '０'..='９' => Some(WritingSystem::Digits),
        '\0'..='\x7f' => None,
        '가'..='힣' | 'ぁ'..='ヺ' | 'ー' | '一'..='鿿' => Some(WritingSystem::Syllables),
        _ => character.is_alphabetic().then_some(WritingSystem::Letters),
    }
}

fn run_length(text: &str, kind: WritingSystem) -> usize {
    text.find(|character| writing_system(character) != Some(kind)).unwrap_or(text.len())
}

/// Only a phone number goes on after a space or a bracket, and only an amount after a comma.
fn number_length(text: &str) -> usize {
    const PHONE_DIGITS: usize = 10;
    let mut end = run_length(text, WritingSystem::Digits);
    let mut digits = end;
    let may_be_amount = digits <= 3 && !text.starts_with('0');
    loop {
        let is_phone = digits < PHONE_DIGITS && (text.starts_with('0') || text.starts_with("82"));
        let separators = ["-", "–", ".", ",", " ", ") ", ")"];
        let Some(separator) = separators.into_iter().find(|separator| text[end..].starts_with(separator)) else {
            return end;
        };
        let rest = &text[end + separator.len()..];
        let group = run_length(rest, WritingSystem::Digits);
        let goes_on = match separator {
            // In a CSV file it parts two numbers.
            "," => may_be_amount && group == 3 && !rest[group..].starts_with('-'),
            " " | ") " | ")" => is_phone,
            _ => true,
        };
        if group == 0 || !goes_on {
            return end;
        }
        (end, digits) = (end + separator.len() + group, digits + group);
    }
}

fn plain(word: &str, kind: WritingSystem) -> Cow<'_, str> {
    if kind == WritingSystem::Syllables || word.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        return word.into();
    }
    word.nfkd().filter(|character| !is_combining_mark(*character)).flat_map(char::to_lowercase).collect()
}
