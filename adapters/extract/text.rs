//! A document's text, as every format's reader writes it.

use u1z_core::attachments::Unreadable;

use super::table::Table;

/// Not Markdown's `~~`, which Korean writing uses for a friendly tone.
const STRUCK_START: &str = "<del>";
const STRUCK_END: &str = "</del>";

#[derive(Default)]
pub struct Text {
    written: String,
    has_table: bool,
}

impl Text {
    /// Struck-out words are marked on each of their lines.
    pub fn push(&mut self, run: &str, is_struck: bool) {
        if !is_struck {
            return self.written.push_str(run);
        }
        for line in run.split_inclusive('\n') {
            let words = line.trim_end_matches(['\r', '\n']);
            match self.written.strip_suffix(STRUCK_END) {
                Some(open) => {
                    self.written.truncate(open.len());
                    self.written.extend([words, STRUCK_END]);
                }
                None if words.trim().is_empty() => self.written.push_str(words),
                None => self.written.extend([STRUCK_START, words, STRUCK_END]),
            }
            self.written.push_str(&line[words.len()..]);
        }
    }

    /// Pushes UTF-16 text, in which each of `changes` says whether it is struck out from that unit on.
    pub fn push_units(&mut self, units: &[u16], mut is_struck: bool, changes: &[(usize, bool)]) {
        let mut start = 0;
        for &(at, becomes_struck) in changes.iter().chain(&[(units.len(), false)]) {
            let end = at.clamp(start, units.len());
            self.push(&String::from_utf16_lossy(&units[start..end]), is_struck);
            (start, is_struck) = (end, becomes_struck);
        }
    }

    pub fn end_line(&mut self) {
        self.written.push('\n');
    }

    /// Ends the line if anything is on it.
    pub fn start_line(&mut self) {
        if !self.is_at_line_start() {
            self.end_line();
        }
    }

    /// Parts two words, unless they are parted already.
    pub fn space(&mut self) {
        if !self.is_at_line_start() && !self.written.ends_with(' ') {
            self.written.push(' ');
        }
    }

    pub fn heading(&mut self, title: &str) {
        self.start_line();
        self.written.extend(["# ", title, "\n"]);
    }

    pub fn table(&mut self, table: Table) -> Result<(), Unreadable> {
        self.start_line();
        // Otherwise two tables would read as one.
        if self.has_table && self.written.lines().next_back().is_some_and(|line| line.contains(" | ")) {
            self.end_line();
        }
        self.has_table = true;
        table.render(&mut self.written)
    }

    pub fn has_table(&self) -> bool {
        self.has_table
    }

    pub fn finish(self) -> String {
        self.written
    }

    fn is_at_line_start(&self) -> bool {
        self.written.is_empty() || self.written.ends_with('\n')
    }
}

/// For search, whose excerpts could begin after the mark.
pub fn without_struck_text(text: &str) -> String {
    let mut pieces = text.split(STRUCK_START);
    let mut current = pieces.next().unwrap_or_default().to_owned();
    current.extend(pieces.map(|piece| piece.split_once(STRUCK_END).map_or(piece, |(_, after)| after)));
    current
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn struck_runs_join_and_are_marked_on_each_line() {
        let mut text = Text::default();
        for (run, is_struck) in [("소풍 ", false), ("금", true), ("요일\n오전", true), (" 월요일~~", false)] {
            text.push(run, is_struck);
        }
        let text = text.finish();
        assert_eq!(text, "소풍 <del>금요일</del>\n<del>오전</del> 월요일~~");
        assert_eq!(without_struck_text(&text), "소풍 \n 월요일~~");
    }
}
