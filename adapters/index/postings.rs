//! Which sections hold a term, and how often.
//!
//! FTS5 gets each term once, with its count, as in `우유:3`, under an id that ends in the section's length.
//! So scoring a term reads one list, where FTS5's own would read every position and look up every length.

use std::collections::HashMap;
use std::fmt::Write;

use rusqlite::{Connection, Result, Row};
use u1z_core::search::{Count, Posting, Query, SECTION_BYTES, TermStats, terms};

/// How many lengths an id tells apart.
const LENGTHS: i64 = 256;

pub fn add(index: &Connection, section: i64, title: &str, text: &str) -> Result<()> {
    let mut insert = index.prepare_cached("INSERT INTO terms (rowid, held) VALUES (?, ?)")?;
    insert.execute((id(section, text), counted(title, text))).map(drop)
}

/// FTS5 keeps no copy, so it must be told which terms to remove.
pub fn remove(index: &Connection, section: i64, title: &str, text: &str) -> Result<()> {
    let mut delete = index.prepare_cached("INSERT INTO terms (terms, rowid, held) VALUES ('delete', ?, ?)")?;
    delete.execute((id(section, text), counted(title, text))).map(drop)
}

pub fn term_stats(index: &Connection, query: &Query) -> Result<TermStats> {
    let count = |term: &String| {
        let mut query = index.prepare_cached("SELECT term, doc FROM vocabulary WHERE term > ? AND term < ?")?;
        let mut rows = query.query_map(bounds(term), |row| Ok((mentions(row)?, row.get::<_, u32>(1)?)))?;
        rows.try_fold(Count::default(), |sum, row| {
            let (each, sections) = row?;
            Ok(Count { sections: sum.sections + sections, mentions: sum.mentions + sections * each })
        })
    };
    Ok(TermStats {
        counts: query.terms().iter().map(count).collect::<Result<_>>()?,
        // FTS5 keeps a small row there for each section.
        sections: index.prepare_cached("SELECT count(*) FROM terms_docsize")?.query_row([], |row| row.get(0))?,
    })
}

pub fn of(index: &Connection, term: &str) -> Result<Vec<Posting>> {
    let mut query = index.prepare_cached("SELECT term, doc FROM postings WHERE term > ? AND term < ?")?;
    let posting = |row: &Row| {
        let id: i64 = row.get(1)?;
        Ok(Posting { section: id / LENGTHS, length: (id % LENGTHS + 1) as u32, mentions: mentions(row)? })
    };
    query.query_map(bounds(term), posting)?.collect()
}

fn id(section: i64, text: &str) -> i64 {
    section * LENGTHS + text.len() as i64 * (LENGTHS - 1) / SECTION_BYTES as i64
}

fn counted(title: &str, text: &str) -> String {
    let all = terms(title) + &terms(text);
    let mut counts = HashMap::<&str, u32>::with_capacity(all.len() / 8);
    all.split_ascii_whitespace().for_each(|term| *counts.entry(term).or_default() += 1);
    let mut held = String::with_capacity(all.len());
    counts.iter().for_each(|(term, count)| write!(held, "{term}:{count} ").expect("a string takes anything"));
    held
}

/// `;` is the character after `:`.
fn bounds(term: &str) -> [String; 2] {
    [format!("{term}:"), format!("{term};")]
}

fn mentions(row: &Row) -> Result<u32> {
    let count = row.get_ref(0)?.as_bytes()?.rsplit(|byte| *byte == b':').next();
    count.and_then(|count| str::from_utf8(count).ok()?.parse().ok()).ok_or(rusqlite::Error::InvalidQuery)
}
