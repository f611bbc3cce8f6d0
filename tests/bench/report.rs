//! The figures, as Markdown.

use std::fs;
use std::time::Duration;

use crate::assistants::versions;

pub const MIB: f64 = 1024.0 * 1024.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Table {
    Peers,
    Day,
    Shares,
    Growth,
    Shell,
    Errand,
    Soak,
}

const TABLES: [(Table, &str, &str); 7] = [
    (Table::Peers, "Against the peers", " | u1z | ZeroClaw | nanobot | Target | Ratio"),
    (
        Table::Day,
        "The family's day",
        " | Input tokens | Cached | Output tokens | Calls | Unasked | Input a month | All a month",
    ),
    (
        Table::Shares,
        "Where u1z's input goes, with its memory filed",
        " | Input tokens | Cached | A month | Over half of the cheapest peer's",
    ),
    (Table::Growth, "As the home grows", " | Small | Large | Target | Ratio"),
    (Table::Shell, "What the sandbox and the proxy add", " | Bare | As a step | Added"),
    (Table::Errand, "Errands", " | Model calls | Input tokens | Cached | Input cost | Own time | Target | Ratio"),
    (Table::Soak, "The soak", " | 1,000 turns | 2,500 | 5,000 | 7,500 | 10,000 | Target | Ratio"),
];

pub struct Row {
    table: Table,
    cells: Vec<String>,
}

impl Table {
    pub fn row(self, name: &str, figures: impl IntoIterator<Item = String>) -> Row {
        Row { table: self, cells: [name.into()].into_iter().chain(figures).collect() }
    }
}

impl Row {
    /// `ratio` is the figure over its limit, so up to 1 holds.
    pub fn within(self, target: &str, ratio: impl Into<Option<f64>>) -> Self {
        match ratio.into() {
            Some(ratio) if ratio > 1.0 => self.judged(target, &format!("**{ratio:.2}, missed**")),
            Some(ratio) => self.judged(target, &format!("{ratio:.2}")),
            None => self.judged(target, ""),
        }
    }

    /// For a target that is not a number.
    pub fn holds(self, target: &str, holds: bool) -> Self {
        self.judged(target, if holds { "holds" } else { "**missed**" })
    }

    fn judged(mut self, target: &str, verdict: &str) -> Self {
        self.cells.extend([target.into(), verdict.into()]);
        self
    }
}

pub fn render(rows: &[Row]) -> String {
    let mut text = format!("{} on {}.", versions().join(", "), machine());
    for (table, title, header) in TABLES.into_iter().filter(|(table, ..)| rows.iter().any(|row| row.table == *table)) {
        text += &format!("\n\n### {title}\n\n|{header} |\n|{}", "---|".repeat(header.split('|').count()));
        for row in rows.iter().filter(|row| row.table == table) {
            text += &format!("\n| {} |", row.cells.join(" | "));
        }
    }
    text
}

fn machine() -> String {
    let processors = fs::read_to_string("/proc/cpuinfo").unwrap();
    // A Pi says `Model`, and a PC `model name`.
    let named = processors.lines().find(|line| line.starts_with("Model") || line.starts_with("model name"));
    let name = named.and_then(|line| line.split_once(": ")).map_or("unnamed", |(_, name)| name);
    format!("{} cores of {} ({name})", std::thread::available_parallelism().unwrap(), std::env::consts::ARCH)
}

pub fn time(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ 1.0.. => format!("{seconds:.2} s"),
        seconds => format!("{:.1} ms", seconds * 1000.0),
    }
}

pub fn mib(bytes: u64) -> String {
    format!("{:.1} MiB", bytes as f64 / MIB)
}

pub fn percent(part: usize, whole: usize) -> String {
    format!("{:.0}%", 100.0 * part as f64 / whole as f64)
}

pub fn count(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}
