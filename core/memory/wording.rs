//! The words by which a line is known to hold what is to be forgotten.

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
/// Anything shorter is in nearly every line.
const SHORTEST: usize = 2;
/// A word of this many syllables is found even where it was written as two.
const COMPOUND: usize = 4;

/// Words that a line must all hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ForgetWords(Vec<String>);

impl ForgetWords {
    /// `None` if `text` is too short to single anything out.
    pub fn of(text: &str) -> Option<Self> {
        let words: Vec<_> = fold(text).split_whitespace().map(stem).filter(|word| !word.is_empty()).collect();
        (words.concat().chars().count() >= SHORTEST).then_some(Self(words))
    }

    /// The codes and phone numbers in `text`, each of which gives a fact away whatever words stand around it.
    pub fn codes(text: &str) -> impl Iterator<Item = Self> {
        // Not a part of an address, nor a mention, nor the number in a conversation's heading.
        let words = text.split_whitespace().filter(|word| !word.trim_end_matches('.').contains('.'));
        let parts =
            words.flat_map(|word| word.split(['(', ')', ':', '='])).filter(|part| !part.starts_with(['<', '#']));
        let stems = parts.map(stem);
        let bare = stems.map(|stem| stem.trim_end_matches(|sign| AFTER_A_CODE.contains(sign)).to_owned());
        bare.filter(|word| is_code(word)).map(|code| Self(vec![code]))
    }

    pub fn is_any_in(wordings: &[Self], line: &str) -> bool {
        let line = fold(line);
        wordings.iter().any(|wording| wording.0.iter().all(|word| holds(&line, word)))
    }
}

fn holds(line: &str, word: &str) -> bool {
    if word.chars().all(is_in_number) {
        return holds_number(line, &word.replace('-', ""));
    }
    let is_compound = !word.is_ascii() && word.chars().count() >= COMPOUND;
    line.contains(word) || is_compound && line.replace(' ', "").contains(word)
}

/// With or without dashes, but not inside other digits, such as a member's id.
fn holds_number(line: &str, digits: &str) -> bool {
    line.split(|sign| !is_in_number(sign)).filter(|number| number.len() >= digits.len()).any(|number| {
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

fn is_in_number(sign: char) -> bool {
    sign.is_ascii_digit() || sign == '-'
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

fn stem(word: &str) -> String {
    let word = word.trim_matches(|letter: char| !letter.is_alphanumeric());
    let mut stems = ENDINGS.iter().filter_map(|ending| word.strip_suffix(ending));
    stems.find(|stem| stem.chars().count() >= SHORTEST).unwrap_or(word).to_owned()
}
