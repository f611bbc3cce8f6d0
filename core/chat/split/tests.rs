use proptest::prelude::*;
use unicode_segmentation::UnicodeSegmentation;

use super::*;
use crate::testing::{awkward_text, seeded};

fn units(text: &str) -> usize {
    text.encode_utf16().count()
}

#[test]
fn a_long_answer_splits_between_paragraphs() {
    assert_eq!(
        split("우유를 사고 두유도 사요.\n\n엄마께 전화 드려요.", 24),
        ["우유를 사고 두유도 사요.\n\n", "엄마께 전화 드려요."]
    );
}

#[test]
fn an_answer_that_just_fits_stays_whole() {
    let text = "가".repeat(MESSAGE_LIMIT);
    assert_eq!(split(&text, MESSAGE_LIMIT), [text]);
}

#[test]
fn a_code_block_is_reopened_with_its_language() {
    let parts = split(&format!("```rust\n{}```", "let x = 1;\n".repeat(500)), MESSAGE_LIMIT);
    assert_eq!(parts.len(), 3);
    assert!(parts.iter().all(|part| part.starts_with("```rust\nlet") && part.ends_with(";\n```")));
}

#[test]
fn a_long_opening_line_is_not_repeated() {
    let parts = split(&format!("```{}\n{}\n```", "x".repeat(1990), "y".repeat(3000)), MESSAGE_LIMIT);
    assert!(parts.iter().all(|part| units(part) <= MESSAGE_LIMIT && part.matches(FENCE).count() == 2));
    assert_eq!((parts.concat().matches('x').count(), parts.concat().matches('y').count()), (1990, 3000));
}

#[test]
fn hangul_without_spaces_is_cut_between_graphemes() {
    for emoji in ["👨‍👩‍👧", "🇰🇷"] {
        for before in 1990..2000 {
            let text = format!("{}{emoji}{}", "가".repeat(before), "나".repeat(500));
            let parts = split(&text, MESSAGE_LIMIT);
            assert_eq!(parts.concat(), text);
            assert!(parts.iter().any(|part| part.contains(emoji)));
        }
    }
}

#[test]
fn one_grapheme_longer_than_a_message_still_goes_out() {
    let text = format!("a{}", "\u{301}".repeat(5000));
    assert_eq!(split(&text, MESSAGE_LIMIT).concat(), text);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn parts_fit_are_balanced_and_lose_nothing(text in awkward_text(), limit in 60..300_usize) {
        let parts = split(&text, limit);
        for part in &parts {
            prop_assert!(units(part) <= limit && !part.trim().is_empty());
            prop_assert_eq!(part.matches(FENCE).count() % 2, 0);
        }
        // Fences, their language and line ends are what splitting may add.
        let content = |text: &str| -> Vec<String> {
            text.graphemes(true).filter(|g| !g.trim().is_empty() && !"`sh".contains(g)).map(Into::into).collect()
        };
        prop_assert_eq!(parts.iter().flat_map(|part| content(part)).collect::<Vec<_>>(), content(&text));
    }
}
