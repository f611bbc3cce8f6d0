//! As much English grammar as search needs.

use std::borrow::Cow;

use rust_stemmers::{Algorithm, Stemmer};

use crate::base::text::head;

const FAMILY_MARK: char = '…';
const FUNCTION_WORDS: &str = "a an the i me my we us our you your he him his she her it its they them their this that \
    these those am is are was were be been being do does did have has had will would can could should might of to in \
    on at for from by with about as into and or but if so than what which who whom whose when where why how s t";

pub fn stem(word: &str) -> Cow<'_, str> {
    Stemmer::create(Algorithm::English).stem(regular(word))
}

/// The first letters of the word's stem, found far more quickly than the stem.
pub fn initials(word: &str) -> &str {
    head(regular(word), 2)
}

/// A term for the words that start like this stem, as photographer and photography do.
pub fn family(stem: &str) -> Option<String> {
    const LETTERS: usize = 5;
    stem.get(..LETTERS).map(|start| format!("{start}{FAMILY_MARK}"))
}

pub fn is_family(term: &str) -> bool {
    term.ends_with(FAMILY_MARK)
}

pub fn is_function_word(word: &str) -> bool {
    FUNCTION_WORDS.split(' ').any(|known| known == word)
}

/// The plain form of common words that don't inflect by an ending.
#[rustfmt::skip]
fn regular(word: &str) -> &str {
    match word {
        "ate" | "eaten" => "eat", "began" | "begun" => "begin", "bought" => "buy", "broke" | "broken" => "break",
        "brought" => "bring", "built" => "build", "came" => "come", "caught" => "catch", "children" => "child",
        "chose" | "chosen" => "choose", "drank" => "drink", "drew" | "drawn" => "draw", "drove" | "driven" => "drive",
        "dying" => "die", "feet" => "foot", "felt" => "feel", "flew" | "flown" => "fly", "found" => "find",
        "forgot" | "forgotten" => "forget", "gave" | "given" => "give", "got" | "gotten" => "get",
        "grew" | "grown" => "grow", "heard" => "hear", "held" => "hold", "kept" => "keep", "knew" | "known" => "know",
        "lent" => "lend", "lost" => "lose", "lying" => "lie", "made" => "make", "men" => "man", "met" => "meet",
        "paid" => "pay", "ran" => "run", "said" => "say", "sang" | "sung" => "sing", "saw" | "seen" => "see",
        "sent" => "send", "slept" => "sleep", "sold" => "sell", "spent" => "spend", "spoke" | "spoken" => "speak",
        "swam" => "swim", "taught" => "teach", "teeth" => "tooth", "thought" => "think", "told" => "tell",
        "took" | "taken" => "take", "tying" => "tie", "went" | "gone" | "goes" => "go", "women" => "woman",
        "wore" | "worn" => "wear", "wrote" | "written" => "write",
        _ => word,
    }
}
