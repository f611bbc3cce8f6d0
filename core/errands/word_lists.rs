//! The lists of `guard.txt`, and the one spelling in which text is compared with them.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;

const FILE: &str = include_str!("guard.txt");
/// The lists before this line hold the words of addresses.
const PHRASES_BEGIN: &str = "[static files]";
/// Cyrillic and Greek letters, and the Latin ones that they pass for.
const LOOK_ALIKES: [&str; 2] = ["авсеһікморѕтухԁαβεικμνορτυχ", "abcehikmopstyxdabeikmnoptyx"];

static LISTS: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| lists_in(FILE).collect());
static ADDRESS_WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let (words, _) = FILE.split_once(PHRASES_BEGIN).unwrap_or_default();
    let of_addresses = lists_in(words).filter(|(name, _)| !name.ends_with(" fields") && *name != "no");
    of_addresses.flat_map(|(_, words)| words).collect()
});

fn lists_in(file: &str) -> impl Iterator<Item = (&str, Vec<&str>)> {
    file.split("\n[").skip(1).filter_map(|section| {
        let (name, rest) = section.split_once("]\n")?;
        Some((name, rest.split("\n\n").next()?.split_whitespace().collect()))
    })
}

pub fn list(name: &str) -> &'static [&'static str] {
    debug_assert!(LISTS.contains_key(name), "guard.txt has no [{name}]");
    LISTS.get(name).map_or(&[], Vec::as_slice)
}

/// Whether one of the named lists has this word, or its singular.
pub fn is_in(names: &[&str], word: &str) -> bool {
    let singular = word.strip_suffix('s').unwrap_or(word);
    names.iter().flat_map(|name| list(name)).any(|listed| *listed == word || *listed == singular)
}

pub fn is_address_word(word: &str) -> bool {
    ADDRESS_WORDS.contains(word) || word.strip_suffix('s').is_some_and(|singular| ADDRESS_WORDS.contains(singular))
}

/// Whether the text has one of a list's phrases, however either is spaced or spelled.
pub fn has_phrase(name: &str, text: &str) -> bool {
    let text = letters(text);
    list(name).iter().any(|listed| {
        let phrase = letters(listed);
        match (listed.starts_with('^'), listed.ends_with('$')) {
            (true, true) => text == phrase,
            (true, false) => text.starts_with(&phrase),
            (false, true) => text.ends_with(&phrase),
            (false, false) => text.contains(&phrase),
        }
    })
}

/// The same, but a Latin phrase must begin a word, so that `pay` is not in "Papaya".
pub fn has_stem(name: &str, text: &str) -> bool {
    let (whole, words) = (letters(text), text.split_whitespace().map(letters).collect::<Vec<_>>());
    list(name).iter().any(|stem| match stem.is_ascii() {
        true => whole.starts_with(stem) || words.iter().any(|word| word.starts_with(stem)),
        false => whole.contains(&letters(stem)),
    })
}

/// Whether a number above zero stands next to a currency.
pub fn has_amount(text: &str) -> bool {
    let text = text.to_lowercase();
    let is_number = |character: &char| character.is_ascii_digit() || ".,".contains(*character);
    let is_above_zero = |digit: char| ('1'..='9').contains(&digit);
    list("currencies").iter().flat_map(|currency| text.match_indices(currency)).any(|(at, currency)| {
        // A number and its currency in two boxes are read as two lines.
        let before = text[..at].trim_end().chars().rev().take_while(is_number);
        let after = text[at + currency.len()..].trim_start().chars().take_while(is_number);
        // 원 only follows its number: "인원 4" is no price.
        before.chain(after.filter(|_| !currency.ends_with('원'))).any(is_above_zero)
    })
}

/// [`folded`], without digits.
pub fn letters(text: &str) -> String {
    folded(text).replace(char::is_numeric, "")
}

/// Letters and digits in one spelling. Hangul's fillers are letters to Unicode, but show as nothing.
pub fn folded(text: &str) -> String {
    let latin = |character| LOOK_ALIKES[0].chars().zip(LOOK_ALIKES[1].chars()).find(|pair| pair.0 == character);
    let shown =
        text.nfkd().filter(|character| character.is_alphanumeric() && !matches!(character, '\u{115f}' | '\u{1160}'));
    shown
        .flat_map(char::to_lowercase)
        .map(|character| latin(character).map_or(character, |pair| pair.1))
        .nfc()
        .collect()
}
