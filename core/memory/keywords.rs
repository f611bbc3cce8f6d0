//! The words by which a line is known to hold a fact that is to be replaced or forgotten.

use serde::{Deserialize, Serialize};

use crate::base::text;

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
/// The syllables of other endings, as in 4821번이고. None is a unit, as 원 is.
const AFTER_A_CODE: &str = "번으로임이고야요였었다라";
/// The first syllables of the particles and verb endings that can follow a noun.
const AFTER_A_NOUN: &str = "은는이가을를의에와과도만로으랑한께까부처보들야예였요임입인일라고하했함할해된됨되";
/// Endings that are as often the end of a noun, as in 고양이, 제주도 or 소아과.
const ALSO_ENDS_NOUNS: [char; 6] = ['이', '가', '도', '과', '의', '와'];
/// Anything shorter is in nearly every line.
const SHORTEST: usize = 2;
/// A word of this many syllables is seldom part of another by chance.
const DISTINCTIVE: usize = 3;
/// A word of this many syllables is found even where it was written as two.
const COMPOUND: usize = 4;

/// Words that a line must all hold, without their endings.
///
/// | Words | Are in | Are not in |
/// |---|---|---|
/// | `pin` | PIN은, pins | shopping |
/// | `고양이` | 고양이가, 길고양이 | 고양시 |
/// | `아이` | 아이는, 아이들 | 아이스크림 |
/// | `금고 번호는` | 금고번호를 | 전화 번호 |
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Keywords(Vec<String>);

impl Keywords {
    /// `None` if `text` is too short to single anything out.
    pub fn of(text: &str) -> Option<Self> {
        let text = fold(text);
        let given: Vec<_> = text.split_whitespace().map(without_punctuation).filter(|word| !word.is_empty()).collect();
        let words: Vec<_> = match given[..] {
            // A word on its own is most likely given without an ending.
            [word] if word.ends_with(ALSO_ENDS_NOUNS) && !stem(word).is_ascii() => vec![word.to_owned()],
            _ => given.into_iter().map(stem).collect(),
        };
        (words.concat().chars().count() >= SHORTEST).then_some(Self(words))
    }

    /// The codes and phone numbers in `text`, each of which gives a fact away whatever words stand around it.
    pub fn codes(text: &str) -> impl Iterator<Item = Self> {
        // Not a part of an address, nor a mention, nor the number in a conversation's heading.
        let words = text.split_whitespace().filter(|word| !word.trim_end_matches('.').contains('.'));
        let parts =
            words.flat_map(|word| word.split(['(', ')', ':', '='])).filter(|part| !part.starts_with(['<', '#']));
        let stems = parts.map(stem);
        let bare = stems.map(|stem| stem.trim_end_matches(|character| AFTER_A_CODE.contains(character)).to_owned());
        bare.filter(|word| is_code(word)).map(|code| Self(vec![code]))
    }

    pub fn are_in(&self, line: &str) -> bool {
        Self::is_any_in(std::slice::from_ref(self), line)
    }

    pub fn is_any_in(sets: &[Self], line: &str) -> bool {
        let line = fold(line);
        sets.iter().any(|set| set.0.iter().all(|word| holds(&line, word, set.0.len() == 1)))
    }

    /// Whether the line has them all, be it inside other Korean words.
    pub fn are_inside_words_of(&self, line: &str) -> bool {
        self.0.iter().all(|word| !word.is_ascii() && line.contains(word))
    }

    /// Whether the line says the same as the one that these were taken from: it has their code, or most of them.
    pub fn are_repeated_in(&self, line: &str) -> bool {
        let line = fold(line);
        let held: Vec<_> = self.0.iter().filter(|word| holds(&line, word, false)).collect();
        held.iter().any(|word| is_code(word)) || held.len() * 3 > self.0.len() * 2
    }
}

/// Beside other words a short one may be part of a compound, but alone it would match too much that way.
fn holds(line: &str, word: &str, is_alone: bool) -> bool {
    if word.chars().all(is_in_number) {
        return holds_number(line, &word.replace('-', ""));
    }
    let mut surroundings = line.match_indices(word).map(|(at, _)| (&line[..at], &line[at + word.len()..]));
    if word.chars().all(|character| is_spaced_letter(character) || character.is_ascii()) {
        return surroundings.any(|(before, after)| {
            let after = after.strip_prefix('s').unwrap_or(after);
            !before.ends_with(is_spaced_letter) && !after.starts_with(is_spaced_letter)
        });
    }
    match word.chars().count() {
        syllables if syllables >= COMPOUND => line.replace(' ', "").contains(word),
        syllables if syllables >= DISTINCTIVE || !is_alone => line.contains(word),
        _ => surroundings.any(|(_, after)| {
            !after.starts_with(|character| is_hangul(character) && !AFTER_A_NOUN.contains(character))
        }),
    }
}

/// Latin, Greek or Cyrillic, whose words stand apart.
fn is_spaced_letter(character: char) -> bool {
    character.is_alphabetic() && character < '\u{530}'
}

fn is_hangul(character: char) -> bool {
    ('가'..='힣').contains(&character)
}

/// With or without dashes, but not inside other digits, such as a member's id.
fn holds_number(line: &str, digits: &str) -> bool {
    line.split(|character| !is_in_number(character)).filter(|number| number.len() >= digits.len()).any(|number| {
        let groups: Vec<_> = number.split('-').filter(|group| !group.is_empty()).collect();
        (0..groups.len()).any(|first| {
            let mut rest = digits;
            let mut rests = groups[first..].iter().map_while(|group| {
                rest = rest.strip_prefix(group)?;
                Some(rest)
            });
            rests.any(str::is_empty)
        })
    })
}

fn is_in_number(character: char) -> bool {
    character.is_ascii_digit() || character == '-'
}

/// Years, dates and round amounts belong to many facts.
fn is_code(word: &str) -> bool {
    let groups: Vec<_> = word.split('-').collect();
    let is_year = groups[0].len() == 4 && (word.starts_with("19") || word.starts_with("20"));
    let is_date = is_year || groups.iter().all(|group| group.len() <= 2);
    let is_amount = groups.len() == 1 && word.ends_with("00");
    word.chars().all(is_in_number) && word.len() >= 4 && !is_date && !is_amount
}

fn fold(text: &str) -> String {
    text::clean(text).to_lowercase()
}

fn without_punctuation(word: &str) -> &str {
    word.trim_matches(|character: char| !character.is_alphanumeric())
}

fn stem(word: &str) -> String {
    let word = without_punctuation(word);
    let mut stems = ENDINGS.iter().filter_map(|ending| word.strip_suffix(ending));
    stems.find(|stem| stem.chars().count() >= SHORTEST).unwrap_or(word).to_owned()
}
