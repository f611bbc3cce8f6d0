//! When two texts name the same thing.

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

/// A text without its letter case, spacing and Unicode form.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchKey(pub String);

impl MatchKey {
    pub fn of(text: &str) -> Self {
        let seen = text.nfkc().filter(|&c| !c.is_whitespace() && !is_invisible(c));
        // Through upper case, or ß and SS would differ.
        Self(seen.flat_map(char::to_uppercase).flat_map(char::to_lowercase).nfkc().collect())
    }

    /// The same in every language, so that the list outlives a change of it.
    pub(crate) fn shopping() -> Self {
        Self::of("장보기")
    }

    /// Whether it stands for the speaker, where a member's name is expected.
    pub fn means_me(&self) -> bool {
        matches!(self.0.as_str(), "me" | "나")
    }

    /// Likewise for every member.
    pub fn means_everyone(&self) -> bool {
        matches!(self.0.as_str(), "family" | "everyone" | "가족" | "모두")
    }

    /// Whether this is `thing` with an amount after it, as `우유 2개` is of `우유`.
    pub(crate) fn is_amount_of(&self, thing: &Self) -> bool {
        let is_number = |c: char| c.is_ascii_digit();
        !thing.0.ends_with(is_number) && self.0.strip_prefix(&thing.0).is_some_and(|rest| rest.starts_with(is_number))
    }
}

/// Zero-width marks and emoji selectors, which come along with pasted text.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_spacing_and_unicode_form_make_no_difference() {
        let same = [
            ("우유 2개", " 우유2개\n"),
            ("우유", "\u{110b}\u{116e}\u{110b}\u{1172}"),
            ("Milk 2L", "ＭＩＬＫ\u{3000}２ｌ"),
            ("Weißbier", "WEISSBIER"),
            ("두부", "\u{feff}두\u{200b}부"),
        ];
        for (one, other) in same {
            assert_eq!(MatchKey::of(one), MatchKey::of(other));
        }
        assert_ne!(MatchKey::of("우유 1.5L"), MatchKey::of("우유 15L"));
    }

    #[test]
    fn an_amount_is_a_number_after_the_whole_name() {
        let cases = [("우유 2개", "우유", true), ("우유 식빵", "우유", false), ("비타민 B12", "비타민 B1", false)];
        for (item, thing, expected) in cases {
            assert_eq!(MatchKey::of(item).is_amount_of(&MatchKey::of(thing)), expected, "{item}");
        }
    }
}
