//! Turning the pages of a post that has a button for each of its rows.

use super::{Button, Tone};
use crate::words::Words;

pub struct Pages {
    /// Counted from 0.
    pub current: usize,
    last: usize,
    size: usize,
}

impl Pages {
    /// Opens at `wanted`, or at the last page if there are no longer that many.
    pub fn new(rows: usize, size: usize, wanted: usize) -> Self {
        let last = rows.saturating_sub(1) / size;
        Self { current: wanted.min(last), last, size }
    }

    pub fn first_row(&self) -> usize {
        self.current * self.size
    }

    /// The title, with the page's number if there are several.
    pub fn heading(&self, title: String, words: Words) -> String {
        match self.last {
            0 => title,
            last => format!("{title} · {}", words.page_of(self.current + 1, last + 1)),
        }
    }

    /// Buttons whose action is `<action>:<page>`.
    pub fn turns(&self, controls: &str, action: &str, words: Words) -> impl Iterator<Item = Button> {
        let turn = |page, label| Button::new(controls, format!("{action}:{page}"), label, Tone::Neutral);
        let previous = self.current.checked_sub(1).map(|page| turn(page, words.previous_page()));
        let next = (self.current < self.last).then(|| turn(self.current + 1, words.next_page()));
        previous.into_iter().chain(next)
    }
}
