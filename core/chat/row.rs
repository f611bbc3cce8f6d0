//! A member's text as one row of a post.

use crate::base::text::{one_line, preview};

/// Marks that would restyle or hide the rows around them, or disguise a link.
const MARKS: [(&str, &str); 6] =
    [("\\", "\\\\"), ("*", "\\*"), ("`", "\\`"), ("~~", "\\~\\~"), ("||", "\\|\\|"), ("](", "]\\(")];

/// One line of at most `width`, in which Markdown reads as it was typed.
pub fn literal(text: &str, width: usize) -> String {
    let escaped = MARKS.iter().fold(one_line(text), |text, (mark, escaped)| text.replace(mark, escaped));
    preview(&escaped, width).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markdown_stays_text_and_plain_text_stays_plain() {
        assert_eq!(literal("물 2L*6\n||[a](b)", 40), r"물 2L\*6 \|\|[a]\(b)");
        assert_eq!(literal("귤 10~20개 (국산)", 40), "귤 10~20개 (국산)");
    }
}
