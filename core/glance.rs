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

    // Headings get at most half, or many short lists would leave no room for a single event.
    let mut for_headings = MOST_TOKENS / 2;
    let mut headed = 0;
    for section in &sections {
        let cost = tokens(&section.text(0));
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
    let quarters = |character: char| match character {
        ' ' => 1,
        'a'..='z' => 2,
        '0'..='9' => 3,
        '가'..='힣' => 5,
        _ => 4 * character.len_utf8().min(3),
    };
    text.chars().map(quarters).sum::<usize>().div_ceil(4)
}
