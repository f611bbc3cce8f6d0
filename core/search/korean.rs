//! As much Korean grammar as search needs.

/// The word without its particle or ending, as far as spelling tells: `우유를` gives `우유`, but `사과` gives `사`.
pub fn stem(word: &str) -> &str {
    const LONGEST_ENDING: usize = 4;
    let last = word.char_indices().rev().take(LONGEST_ENDING).map(|(at, _)| at);
    last.filter(|at| *at > 0 && is_ending(&word[*at..])).last().map_or(word, |at| &word[..at])
}

#[rustfmt::skip]
fn is_ending(ending: &str) -> bool {
    matches!(
        ending,
        // Particles, and the plural.
        "은" | "는" | "이" | "가" | "을" | "를" | "의" | "에" | "도" | "만" | "와" | "과" | "로" | "랑" | "으로" | "에서"
        | "에게" | "한테" | "이랑" | "까지" | "부터" | "보다" | "처럼" | "에는" | "에도" | "에서는" | "으로는" | "에게는"
        | "으로서" | "으로써" | "로서" | "이란" | "이라는" | "라는" | "이나" | "들" | "들이" | "들은" | "들을" | "들의"
        // Forms of 이다.
        | "인가" | "인가요" | "일까" | "입니까" | "이야" | "이지" | "였지" | "였나" | "였는가" | "이었지" | "이었나"
        // Forms of 하다 and 되다, which make a noun a verb.
        | "하는" | "하던" | "했던" | "하고" | "하여" | "하며" | "한" | "할" | "했다" | "한다" | "하였다" | "했나" | "했나요"
        | "했는가" | "하는가" | "하였는가" | "하였나" | "했지" | "했어" | "해줘" | "된" | "되는" | "되어" | "되었던"
        | "되었나" | "되었는가"
    )
}

/// Answers seldom hold these, so by rarity alone they would count most.
pub fn is_question_word(word: &str) -> bool {
    const STARTS: [&str; 11] = ["무엇", "누구", "언제", "어디", "얼마", "어떤", "어떻", "어느", "무슨", "뭐", "몇"];
    word == "왜" || STARTS.iter().any(|start| word.starts_with(start))
}
