//! Fitting a title into a box, by an estimate of its width. The box also clips it, should the font be wider.

const ELLIPSIS: char = '…';

/// At most `most` lines of `width` ems, the last with an ellipsis if the text goes on.
pub fn wrap(text: &str, width: f32, most: usize) -> Vec<String> {
    let drawable: String = text.chars().filter(|letter| !is_emoji(*letter)).collect();
    let (mut rest, mut lines) = (drawable.trim(), Vec::new());
    while !rest.is_empty() && lines.len() < most {
        let mut line = fitting(rest, width);
        let goes_on = line.len() < rest.len();
        if goes_on && lines.len() + 1 == most {
            lines.push(format!("{}{ELLIPSIS}", fitting(rest, width - ems(ELLIPSIS)).trim_end()));
            break;
        }
        // Between words, unless that would cut off more.
        if let Some((words, _)) = line.rsplit_once(' ').filter(|_| goes_on)
            && text_width(&rest[words.len() + 1..]) <= width
        {
            line = words;
        }
        lines.push(line.trim_end().to_owned());
        rest = rest[line.len()..].trim_start();
    }
    if lines.is_empty() { vec!["•".into()] } else { lines }
}

pub fn text_width(text: &str) -> f32 {
    text.chars().map(ems).sum()
}

fn fitting(text: &str, width: f32) -> &str {
    let mut used = 0.0;
    let over = text.char_indices().find(|(_, letter)| {
        used += ems(*letter);
        used > width
    });
    over.map_or(text, |(at, _)| &text[..at])
}

/// About as in Nanum Barun Gothic and Noto Sans CJK.
fn ems(letter: char) -> f32 {
    match letter {
        ' ' | 'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ';' | '!' | '\'' | '|' => 0.28,
        '(' | ')' | '[' | ']' | '-' | '/' | 'f' | 'r' | 't' => 0.38,
        'm' | 'w' | 'M' | 'W' | '@' | '%' | ELLIPSIS => 0.9,
        'A'..='Z' | '&' => 0.68,
        '!'..='\u{24f}' => 0.58,
        _ => 0.92,
    }
}

/// Without a font for them, each would be a box of hex digits. XML allows no U+FFFE or U+FFFF.
fn is_emoji(letter: char) -> bool {
    matches!(letter, '\u{200d}' | '\u{20e3}' | '\u{2300}'..='\u{23ff}' | '\u{2600}'..='\u{27bf}' | '\u{2b00}'..='\u{2bff}' | '\u{fe0f}' | '\u{fffe}'..)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_breaks_between_words_if_that_loses_nothing() {
        let cases: [(&str, usize, &[&str]); 5] = [
            ("치과", 2, &["치과"]),
            ("🎂 할머니 생신잔치", 2, &["할머니", "생신잔치"]),
            ("봄 학부모상담주간안내문", 2, &["봄 학부모상", "담주간안…"]),
            ("학부모 상담 주간", 1, &["학부모 상…"]),
            ("👨‍👩‍👧", 1, &["•"]),
        ];
        for (title, most, lines) in cases {
            assert_eq!(wrap(title, 5.3, most), lines);
        }
    }
}
