//! Cutting text into words, each of one script.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Script {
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
    pub script: Script,
    /// In lower case, without accents or full-width forms.
    pub text: Cow<'a, str>,
}

/// `Notion에` is two words. The text's Hangul must be composed.
pub fn words(text: &str) -> impl Iterator<Item = Word<'_>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let (at, kind) = text[end..].char_indices().find_map(|(at, sign)| Some((end + at, script(sign)?)))?;
        let rest = &text[at..];
        end = at + if kind == Script::Digits { number_length(rest) } else { run_length(rest, kind) };
        Some(Word { at, script: kind, text: plain(&text[at..end], kind) })
    })
}

fn script(sign: char) -> Option<Script> {
    match sign {
        'a'..='z' | 'A'..='Z' => Some(Script::Letters),
        '0'..='9' | '０'..='９' => Some(Script::Digits),
        '\0'..='\x7f' => None,
        '가'..='힣' | 'ぁ'..='ヺ' | 'ー' | '一'..='鿿' => Some(Script::Syllables),
        _ => sign.is_alphabetic().then_some(Script::Letters),
    }
}

fn run_length(text: &str, kind: Script) -> usize {
    text.find(|sign| script(sign) != Some(kind)).unwrap_or(text.len())
}

/// Only a phone number goes on after a space or a bracket.
fn number_length(text: &str) -> usize {
    const PHONE_DIGITS: usize = 10;
    let mut end = run_length(text, Script::Digits);
    let mut digits = end;
    loop {
        let is_phone = digits < PHONE_DIGITS && (text.starts_with('0') || text.starts_with("82"));
        let signs: &[&str] = if is_phone { &["-", "–", ".", " ", ") ", ")"] } else { &["-", "–", ".", ","] };
        let Some(rest) = signs.iter().find_map(|sign| text[end..].strip_prefix(sign)) else { return end };
        match run_length(rest, Script::Digits) {
            0 => return end,
            group => (end, digits) = (text.len() - rest.len() + group, digits + group),
        }
    }
}

fn plain(word: &str, kind: Script) -> Cow<'_, str> {
    if kind == Script::Syllables || word.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        return word.into();
    }
    word.nfkd().filter(|sign| !is_combining_mark(*sign)).flat_map(char::to_lowercase).collect()
}
