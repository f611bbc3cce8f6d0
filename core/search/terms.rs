//! The terms under which text is indexed. Whoever changes them raises [`TERMS_VERSION`].

use super::words::{Word, WritingSystem, words};
use super::{english, korean};

/// An index made with another version is rebuilt.
pub const TERMS_VERSION: u32 = 3;
/// Longer runs of letters or digits are encoded data, which nobody searches for.
const LONGEST_WORD: usize = 64;

/// The terms of a text whose Hangul is composed, each followed by a space.
pub fn terms(text: &str) -> String {
    let mut all = String::with_capacity(text.len() * 2);
    for word in words(text) {
        each_term(&word, &mut |term| all.extend([term, " "]));
    }
    all
}

pub fn each_term(word: &Word, take: &mut dyn FnMut(&str)) {
    match word.writing_system {
        WritingSystem::Syllables => {
            pairs(&word.text).for_each(&mut *take);
            // A compound ends in its head, so 약 finds 약을 and 감기약.
            let stem = korean::stem(&word.text);
            take(&stem[stem.floor_char_boundary(stem.len() - 1)..]);
        }
        WritingSystem::Letters if word.text.is_empty() || word.text.len() > LONGEST_WORD => {}
        WritingSystem::Letters => {
            let stem = english::stem(&word.text);
            take(&stem);
            if let Some(family) = english::family(&stem) {
                take(&family);
            }
        }
        WritingSystem::Digits => number_terms(&word.text, take),
    }
}

/// Every two neighbouring syllables. They match whatever is joined to a word, with no dictionary.
pub fn pairs(word: &str) -> impl Iterator<Item = &str> {
    let syllables = word.char_indices();
    syllables.clone().zip(syllables.skip(1)).map(|((start, _), (at, second))| &word[start..at + second.len_utf8()])
}

/// Each group and the whole, so that a phone number is found however it was written, and by its last four digits.
fn number_terms(number: &str, take: &mut dyn FnMut(&str)) {
    const PHONE_DIGITS: std::ops::RangeInclusive<usize> = 9..=13;
    let groups = || number.split(|character: char| !character.is_ascii_digit()).filter(|group| !group.is_empty());
    let whole: String = groups().collect();
    let is_phone = PHONE_DIGITS.contains(&whole.len());
    let mut take = |digits: &str| {
        // Without leading zeros, 3월 finds 2027-03-05, and +82 10 finds 010.
        let first = digits.find(|digit| digit != '0').unwrap_or(digits.len() - 1);
        if digits.len() <= LONGEST_WORD {
            take(&digits[first..]);
        }
    };
    take(whole.strip_prefix("82").filter(|_| is_phone).unwrap_or(&whole));
    if whole != number {
        groups().for_each(take);
    } else if is_phone {
        take(&whole[whole.len() - 4..]);
    }
}
