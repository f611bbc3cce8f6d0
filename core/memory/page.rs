//! One file of a scope's memory, and the days that it covers.

use std::fmt;

use chrono::NaiveDate;

const NAME_FORMAT: &str = "%y%m%d";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MemoryPage {
    pub span: DayRange,
    pub text: String,
}

impl MemoryPage {
    /// The pages as one text, each under its date.
    pub fn join(pages: &[Self]) -> String {
        let written = pages.iter().filter(|page| !page.text.trim().is_empty());
        written.map(|page| format!("# {}\n{}\n", page.span, page.text.trim())).collect()
    }
}

/// Orders oldest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DayRange {
    pub first: NaiveDate,
    /// Only a compressed page has one.
    pub last: Option<NaiveDate>,
}

impl DayRange {
    pub fn day(day: NaiveDate) -> Self {
        Self { first: day, last: None }
    }

    /// The span of the page that `pages` are compressed into.
    pub fn covering(pages: &[MemoryPage]) -> Option<Self> {
        let first = pages.iter().map(|page| page.span.first).min()?;
        Some(Self { first, last: pages.iter().map(|page| page.span.last.unwrap_or(page.span.first)).max() })
    }

    /// `YYMMDD.md` or `YYMMDD~YYMMDD.md`
    pub fn file_name(self) -> String {
        let last = self.last.map(|last| format!("~{}", last.format(NAME_FORMAT))).unwrap_or_default();
        format!("{}{last}.md", self.first.format(NAME_FORMAT))
    }

    /// `None` for a stray file.
    pub fn of_file(name: &str) -> Option<Self> {
        let day = |text| NaiveDate::parse_from_str(text, NAME_FORMAT).ok();
        let stem = name.strip_suffix(".md")?;
        let span = match stem.split_once('~') {
            Some((first, last)) => Self { first: day(first)?, last: Some(day(last)?) },
            None => Self::day(day(stem)?),
        };
        (span.file_name() == name).then_some(span)
    }
}

impl fmt::Display for DayRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.last {
            Some(last) => write!(f, "{} ~ {last}", self.first),
            None => self.first.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_dated_names_are_pages() {
        let read = |name| DayRange::of_file(name).map(|span| span.to_string());
        assert_eq!(read("270305.md").unwrap(), "2027-03-05");
        assert_eq!(read("261201~270305.md").unwrap(), "2026-12-01 ~ 2027-03-05");
        for stray in [".DS_Store", "._270305.md", "270305.md~", "270305 (1).md", "271345.md", "27035.md", "메모.md"] {
            assert_eq!(read(stray), None, "{stray}");
        }
    }
}
