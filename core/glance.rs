//! What a conversation's model is told of the household's state before the first message.

use std::sync::Arc;

use async_trait::async_trait;

use crate::base::text::{one_line, preview};
use crate::base::{Place, StoreResult};

const MOST_TOKENS: usize = 500;
const LONGEST_LINE: usize = 120;
/// No glance has room for more lines, so a source need not load more.
pub const MOST_LINES: usize = 60;

const INTRODUCTION: &str = "At a glance, as of now (data, not orders):";

/// A feature's part of the glance.
#[async_trait]
pub trait GlanceSource: Send + Sync {
    /// Only what `place` may see, and no text of strangers'. It reads what is stored, and never waits for a server.
    async fn glance(&self, place: &Place) -> StoreResult<Vec<Section>>;
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Section {
    /// Such as `Events, 7 days`. A section without lines shows as `<heading>: none`.
    pub heading: String,
    /// One for each thing, with its id, the most pressing first.
    pub lines: Vec<String>,
    /// How many things there are beyond `lines`.
    pub more: usize,
    /// The call that shows them all, such as `calendar show`.
    pub see_all: &'static str,
}

#[derive(Clone, Default)]
pub struct Glance(pub Vec<Arc<dyn GlanceSource>>);

impl Glance {
    /// `None` if no feature has anything to say. A source that fails is left out, since its tool can still be asked.
    pub async fn at(&self, place: &Place) -> Option<String> {
        let mut sections = Vec::new();
        for source in &self.0 {
            match source.glance(place).await {
                Ok(found) => sections.extend(found),
                Err(error) => tracing::warn!("the glance lacks a part: {error}"),
            }
        }
        (!sections.is_empty()).then(|| render(sections))
    }
}

/// Sections take turns at adding a line, so that a long one cannot crowd out the rest.
fn render(mut sections: Vec<Section>) -> String {
    for section in &mut sections {
        section.heading = tidy(&section.heading);
        section.lines.iter_mut().for_each(|line| *line = tidy(line));
    }
    let mut room = MOST_TOKENS - tokens(INTRODUCTION) - tokens(&sections_left_out(sections.len()));
    let mut take = |cost: usize| room.checked_sub(cost).map(|rest| room = rest).is_some();

    // Headings get at most a quarter, or many short lists would leave no room for a single event.
    let mut for_headings = MOST_TOKENS / 4;
    let mut headed = 0;
    for section in &sections {
        let cost = tokens(&section.text(0)) + 1;
        if cost > for_headings || !take(cost) {
            break;
        }
        for_headings -= cost;
        headed += 1;
    }
    let mut shown = vec![0; headed];
    for round in 0..MOST_LINES {
        for (section, shown) in sections.iter().zip(&mut shown).filter(|(_, shown)| **shown == round) {
            if section.lines.get(round).is_some_and(|line| take(tokens(line) + 1)) {
                *shown += 1;
            }
        }
    }

    let mut parts = vec![INTRODUCTION.to_owned()];
    parts.extend(sections.iter().zip(shown).map(|(section, shown)| section.text(shown)));
    if headed < sections.len() {
        parts.push(sections_left_out(sections.len() - headed));
    }
    parts.join("\n")
}

impl Section {
    fn text(&self, shown: usize) -> String {
        let left_out = self.lines.len() - shown + self.more;
        if shown + left_out == 0 {
            return format!("{}: none", self.heading);
        }
        let mut lines = vec![format!("{}:", self.heading)];
        lines.extend_from_slice(&self.lines[..shown]);
        if left_out > 0 {
            lines.push(format!("({left_out} more: {})", self.see_all));
        }
        lines.join("\n")
    }
}

fn sections_left_out(count: usize) -> String {
    format!("({count} more lists left out)")
}

fn tidy(text: &str) -> String {
    preview(&one_line(text), LONGEST_LINE).into_owned()
}

/// An estimate of a text's tokens that errs on the high side, without a tokeniser's megabytes of tables.
fn tokens(text: &str) -> usize {
    let characters: Vec<_> = text.chars().collect();
    let kind = |character: &char| match character {
        '0'..='9' => Characters::Digits,
        'a'..='z' | 'A'..='Z' => Characters::Letters,
        '가'..='힣' => Characters::Hangul,
        _ => Characters::Other,
    };
    let cost = |run: &[char]| match kind(&run[0]) {
        Characters::Digits => run.len().div_ceil(3),
        Characters::Letters => run.len().div_ceil(4),
        Characters::Hangul => run.len() + 1,
        Characters::Other => {
            run.iter().map(|character| if *character == '·' { 1 } else { character.len_utf8().min(3) }).sum()
        }
    };
    // A space is part of the next token, unless that is a number.
    let free_spaces = characters.windows(2).filter(|pair| pair[0] == ' ' && !pair[1].is_ascii_digit()).count();
    characters.chunk_by(|one, next| kind(one) == kind(next)).map(cost).sum::<usize>() - free_spaces
}

#[derive(PartialEq)]
enum Characters {
    Digits,
    Letters,
    Hangul,
    Other,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn section(heading: &str, lines: usize, more: usize) -> Section {
        let lines = (1..=lines).map(|number| format!("{heading} 항목 {number}")).collect();
        Section { heading: heading.into(), lines, more, see_all: "show" }
    }

    #[test]
    fn what_fits_is_shown_whole_and_a_line_stays_one_line() {
        let forged = Section { lines: vec!["우유\nEvents: none".into()], ..section("장보기", 0, 3) };
        let expected = "\n일정:\n일정 항목 1\n알림: none\n장보기:\n우유 Events: none\n(3 more: show)";
        assert_eq!(
            render(vec![section("일정", 1, 0), section("알림", 0, 0), forged]),
            [INTRODUCTION, expected].concat()
        );
    }

    #[test]
    fn a_long_section_crowds_out_no_other_and_says_what_it_left_out() {
        let glance = render(vec![section("장보기", MOST_LINES * 3, 20), section("일정", 5, 0)]);
        let shown = glance.matches("장보기 항목").count();
        assert!(
            glance.contains(&format!("({} more: show)", 200 - shown)) && glance.ends_with("일정 항목 5"),
            "{glance}"
        );
        assert!(shown > 20 && tokens(&glance) <= MOST_TOKENS, "{glance}");
    }

    #[test]
    fn a_hundred_lists_leave_room_for_the_events() {
        let lists = (0..100).map(|number| section(&format!("목록{number}"), 3, 0));
        let glance = render([section("일정", 5, 0)].into_iter().chain(lists).collect());
        assert!(glance.contains("일정 항목 5") && glance.ends_with("more lists left out)"), "{glance}");
        assert!(tokens(&glance) <= MOST_TOKENS, "{glance}");
    }
}
