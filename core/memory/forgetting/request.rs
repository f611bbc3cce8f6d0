//! Taking the request to forget out of a message, and leaving whatever else it says.

use super::erasure::Erasure;
use crate::transcript::GAP;

/// A Korean clause ends with its verb, and people often type no full stop after it.
const KOREAN_VERBS: [&str; 6] = ["잊어", "잊고", "지워", "지우고", "삭제", "없애"];
const ENGLISH_VERBS: [&str; 3] = ["forget", "erase", "delete"];
/// Words that still belong to the verb before them, as in `잊어 주고`.
const AUXILIARIES: [&str; 7] = ["줘", "주고", "주세요", "줄래", "버려", "버리고", "해"];
const CONJUNCTIONS: [&str; 7] = ["그리고", "그런데", "근데", "그럼", "and", "also", "then"];
/// In a channel, a message starts with `[name <@id>] `.
const SPEAKER_END: &str = ">] ";

/// Strikes the clauses that hold the fact, or else the one that asks to forget. Says whether anything else remains.
///
/// `사물함 번호는 잊고 식비 알려줘` becomes `[forgotten] 식비 알려줘`.
pub(super) fn strike_request(erasure: &Erasure, message: &mut String, struck: &mut Vec<String>) -> bool {
    let speaker_length = message.len() - without_speaker(message).len();
    let mut said = message.split_off(speaker_length);
    let mut gone = strike_clauses(&mut said, |clause| erasure.matches(clause));
    if gone.is_empty() {
        let all = clauses(&said);
        let request =
            all.iter().find(|clause| all.len() == 1 || has_verb(clause)).map(|clause| clause.trim().to_owned());
        gone = strike_clauses(&mut said, |clause| request.as_deref() == Some(clause));
    }
    // The keywords may be spread over clauses.
    gone.extend(erasure.strike_said(&mut said));
    struck.extend(gone.into_iter().filter(|clause| clause != GAP));
    *message += &said;
    said.replace(GAP, "").chars().any(char::is_alphanumeric)
}

/// Puts a gap in the place of each clause that goes, and returns those clauses.
pub(super) fn strike_clauses(text: &mut String, goes: impl Fn(&str) -> bool) -> Vec<String> {
    let (mut kept, mut struck) = (String::new(), Vec::new());
    for clause in clauses(text) {
        if goes(clause.trim()) {
            kept.extend([GAP, &clause[clause.trim_end().len()..]]);
            struck.push(clause.trim().to_owned());
        } else {
            kept += clause;
        }
    }
    *text = kept;
    struck
}

pub(super) fn without_speaker(line: &str) -> &str {
    line.split_once(SPEAKER_END).filter(|_| line.starts_with('[')).map_or(line, |(_, said)| said)
}

/// Each with the space after it, so that together they are the text.
fn clauses(text: &str) -> Vec<&str> {
    let mut clauses = Vec::new();
    let (mut start, mut end) = (0, 0);
    let mut is_after_verb = false;
    let mut words = text.split_inclusive(char::is_whitespace).peekable();
    while let Some(word) = words.next() {
        end += word.len();
        is_after_verb |= KOREAN_VERBS.iter().any(|verb| word.contains(verb));
        let next =
            words.peek().map(|next| next.trim_matches(|character: char| !character.is_alphanumeric()).to_lowercase());
        let ends_here = next.is_none_or(|next| {
            let ends_sentence = word.ends_with('\n') || word.trim_end().ends_with(['.', '?', '!', '。']);
            let ends_verb = is_after_verb && !AUXILIARIES.iter().any(|auxiliary| next.starts_with(auxiliary));
            ends_sentence || ends_verb || CONJUNCTIONS.contains(&next.as_str())
        });
        if ends_here {
            clauses.push(&text[start..end]);
            (start, is_after_verb) = (end, false);
        }
    }
    clauses
}

fn has_verb(clause: &str) -> bool {
    let clause = clause.to_lowercase();
    KOREAN_VERBS.iter().chain(&ENGLISH_VERBS).any(|verb| clause.contains(verb))
}
