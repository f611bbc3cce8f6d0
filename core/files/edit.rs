//! Changing and showing a text file, whichever system saved it.

use unicode_normalization::UnicodeNormalization;

use crate::base::text::{clean, head};
use crate::secrets::REDACTED;
use crate::tool::ToolError;

const BOM: &str = "\u{feff}";
/// Under the gate's limit on output, so that a long file is paged instead of cut in the middle.
const PAGE_BYTES: usize = 15_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    Create(String),
    Replace { old: String, new: String },
    Insert { after_line: usize, text: String },
}

impl Edit {
    /// The file afterwards. It keeps its BOM and line ends, and untouched lines keep every byte.
    ///
    /// # Errors
    /// The edit doesn't fit the text.
    pub fn apply(&self, stored: &str) -> Result<String, ToolError> {
        let body = stored.strip_prefix(BOM).unwrap_or(stored);
        let lines: Vec<&str> = body.split_inclusive('\n').collect();
        let (from, to, middle) = match self {
            Self::Create(text) if stored.is_empty() => return Ok(text.clone()),
            Self::Create(text) => (0, lines.len(), clean(text)),
            Self::Replace { old, new } => {
                // Not `clean`, which would make a line of a lone CR where `lines` has none.
                replaced(&body.replace("\r\n", "\n").nfc().collect::<String>(), &clean(old), &clean(new))?
            }
            Self::Insert { after_line, .. } if *after_line > lines.len() => {
                return Err(ToolError(format!("insert_line must be from 0 to {}.", lines.len())));
            }
            Self::Insert { after_line, text } => {
                let unended = lines[..*after_line].last().is_some_and(|line| !line.ends_with('\n'));
                let text = clean(text);
                let text = text.strip_suffix('\n').unwrap_or(&text);
                (*after_line, *after_line, format!("{}{text}\n", if unended { "\n" } else { "" }))
            }
        };
        let windows = body.matches("\r\n").count() * 2 > body.matches('\n').count();
        let middle = if windows { middle.replace('\n', "\r\n") } else { middle };
        let marked = stored.starts_with(BOM) || matches!(self, Self::Create(text) if text.starts_with(BOM));
        let after = [if marked { BOM } else { "" }, &lines[..from].concat(), &middle, &lines[to..].concat()].concat();
        if after.matches(REDACTED).count() > stored.matches(REDACTED).count() {
            let fix = "stands for a secret, which this would lose. Use str_replace on the text around it.";
            return Err(ToolError(format!("{REDACTED} {fix}")));
        }
        Ok(after)
    }

    /// The exact change, for a member to judge.
    pub fn describe(&self, path: &str) -> String {
        let marked = |mark, text: &str| text.split('\n').map(|line| format!("\n{mark} {line}")).collect::<String>();
        match self {
            Self::Create(text) => format!("{path}\n{text}"),
            Self::Replace { old, new } => format!("{path}{}{}", marked('-', old), marked('+', new)),
            Self::Insert { after_line, text } => format!("{path}:{after_line}{}", marked('+', text)),
        }
    }
}

/// The range of lines that hold `old`, and what they become.
fn replaced(text: &str, old: &str, new: &str) -> Result<(usize, usize, String), ToolError> {
    // A page shows a lone CR as a line's end. Both are one byte, so places are the same in either text.
    let shown = text.replace('\r', "\n");
    let Some(start) = shown.find(old).filter(|_| !old.is_empty()) else {
        return Err(ToolError::new("old_str is not in the file. View it, and copy the text exactly."));
    };
    if shown.rfind(old) != Some(start) {
        return Err(ToolError::new("old_str is in the file more than once. Give more of the text around it."));
    }
    let end = start + old.len();
    let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
    let line_end = text[end..].find('\n').map_or(text.len(), |at| end + at + 1);
    let lines_before = |at: usize| text[..at].split_inclusive('\n').count();
    let middle = [&text[line_start..start], new, &text[end..line_end]].concat();
    Ok((lines_before(line_start), lines_before(line_end), middle))
}

/// Numbered lines, as many as fit a page. `range` counts from 1, and a negative end means the last line.
///
/// # Errors
/// The range holds no line of the text.
pub fn page(stored: &str, range: Option<&[i64]>) -> Result<String, ToolError> {
    let total = stored.lines().count();
    if total == 0 {
        return Ok("(empty file)".into());
    }
    let (first, last) = match range.unwrap_or_default() {
        // Models that fill in every argument write zeros for none.
        [] | [0, 0] => (1, total),
        &[first, last] => (usize::try_from(first).unwrap_or(0).max(1), usize::try_from(last).unwrap_or(total)),
        _ => (total + 1, 0),
    };
    if first > last.min(total) {
        return Err(ToolError(format!("view_range must be [first, last], from 1 to {total}.")));
    }
    let mut page = String::new();
    for (number, line) in (1..=last).zip(stored.lines()).skip(first - 1) {
        if page.len() + line.len() > PAGE_BYTES && number > first {
            return Ok(format!("{page}[{total} lines in all. Go on with view_range [{number}, -1].]"));
        }
        let cut = if line.len() > PAGE_BYTES { " [The line goes on; read the rest with bash.]" } else { "" };
        page += &format!("{number}\t{}{cut}\n", clean(head(line, PAGE_BYTES)));
    }
    Ok(page)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replace(old: &str, new: &str) -> Edit {
        Edit::Replace { old: old.into(), new: new.into() }
    }

    fn insert(after_line: usize, text: &str) -> Edit {
        Edit::Insert { after_line, text: text.into() }
    }

    #[test]
    fn an_edit_keeps_the_way_the_file_was_saved() {
        let mac = "\u{110b}\u{116e}\u{110b}\u{1172}";
        let cases = [
            ("a\nb\nc\n", replace("b\n", ""), "a\nc\n"),
            ("a\nb", replace("b", "c"), "a\nc"),
            ("\u{feff}a\r\nb\r\nc\r\n", replace("a\nb", "가\n나"), "\u{feff}가\r\n나\r\nc\r\n"),
            ("a\r\nb\nc\nd\n", replace("c", "e"), "a\r\nb\ne\nd\n"),
            (&format!("{mac} 1\n{mac} 2\n"), replace("우유 2", "빵"), &format!("{mac} 1\n빵\n")),
            ("\u{feff}a\r\n", insert(0, "b"), "\u{feff}b\r\na\r\n"),
            ("a", insert(1, "b\n"), "a\nb\n"),
            ("a\r\r\nb\r\r\nc\r\r\nd\r\r\n", replace("b", "e"), "a\r\r\ne\r\r\nc\r\r\nd\r\r\n"),
            ("a\rb\rc\r", replace("c", "e"), "a\rb\re\r"),
            ("a\rb\rc\r", replace("a\nb", "e"), "e\rc\r"),
            ("a,b\n", Edit::Create("\u{feff}a,b\n".into()), "\u{feff}a,b\n"),
            ("", insert(0, "a"), "a\n"),
            ("\u{feff}a,b\r\n", Edit::Create("c,d\n".into()), "\u{feff}c,d\r\n"),
            ("", Edit::Create("\u{feff}a\r\n".into()), "\u{feff}a\r\n"),
        ];
        for (stored, edit, expected) in cases {
            assert_eq!(edit.apply(stored).as_deref(), Ok(expected), "{edit:?}");
        }
    }

    #[test]
    fn an_edit_that_does_not_fit_says_why() {
        let cases = [
            (replace("b", "c"), "not in the file"),
            (replace("", "c"), "not in the file"),
            (replace("aa", "c"), "more than once"),
            (insert(2, "c"), "from 0 to 1"),
            (Edit::Create("와이파이: [REDACTED]".into()), "stands for a secret"),
        ];
        for (edit, reason) in cases {
            assert!(edit.apply("aaa\n").unwrap_err().0.contains(reason), "{edit:?}");
        }
    }

    #[test]
    fn a_page_has_the_lines_asked_for() {
        assert_eq!(page("\u{feff}가\r\n나\r\n", None).unwrap(), "1\t가\n2\t나\n");
        assert_eq!(page("a\nb\nc", Some(&[2, -1])).unwrap(), "2\tb\n3\tc\n");
        assert_eq!(page("a\nb", Some(&[0, 0])).unwrap(), "1\ta\n2\tb\n");
        assert_eq!(page("a\nb\nc", Some(&[3, 99])).unwrap(), "3\tc\n");
        for range in [&[4, 5][..], &[2, 1], &[1]] {
            assert!(page("a\nb\nc", Some(range)).unwrap_err().0.contains("from 1 to 3"));
        }
    }

    #[test]
    fn a_long_file_says_where_to_go_on() {
        let page = page(&format!("{}\n다음", "가".repeat(9_000)), None).unwrap();
        assert!(page.ends_with("with bash.]\n[2 lines in all. Go on with view_range [2, -1].]"));
        assert!(page.len() < 16_000);
    }
}
