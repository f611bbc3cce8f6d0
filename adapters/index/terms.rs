//! The FTS5 table: which sections hold a term, and how often.

use rusqlite::{Connection, OptionalExtension, Result};
use u1z_core::search::{Count, Query, TermStats, terms};

pub fn add(index: &Connection, section: i64, title: &str, text: &str) -> Result<()> {
    let mut insert = index.prepare_cached("INSERT INTO terms (rowid, held) VALUES (?, ?)")?;
    insert.execute((section, terms(title) + &terms(text))).map(drop)
}

/// FTS5 keeps no copy, so it must be told which terms to remove.
pub fn remove(index: &Connection, section: i64, title: &str, text: &str) -> Result<()> {
    let mut delete = index.prepare_cached("INSERT INTO terms (terms, rowid, held) VALUES ('delete', ?, ?)")?;
    delete.execute((section, terms(title) + &terms(text))).map(drop)
}

/// While this is on, removed terms leave the file at once. Otherwise FTS5 only marks them, which is much quicker.
pub fn set_secure_delete(index: &Connection, on: bool) -> Result<()> {
    index.prepare_cached("INSERT INTO terms (terms, rank) VALUES ('secure-delete', ?)")?.execute([on]).map(drop)
}

pub fn stats(index: &Connection, query: &Query) -> Result<TermStats> {
    let count = |term: &String| {
        let mut query = index.prepare_cached("SELECT doc, cnt FROM vocabulary WHERE term = ?")?;
        let count = query.query_row([term], |row| Ok(Count { sections: row.get(0)?, mentions: row.get(1)? }));
        Ok(count.optional()?.unwrap_or_default())
    };
    Ok(TermStats {
        counts: query.terms().iter().map(count).collect::<Result<_>>()?,
        sections: index.prepare_cached("SELECT count(*) FROM sections")?.query_row([], |row| row.get(0))?,
    })
}

/// The sections that hold any of the terms, best first, with their scores.
pub fn matching<'a>(index: &Connection, terms: impl Iterator<Item = &'a String>) -> Result<Vec<(i64, f64)>> {
    // A term holds no quotation mark.
    let quoted: Vec<_> = terms.map(|term| format!("\"{term}\"")).collect();
    if quoted.is_empty() {
        return Ok(Vec::new());
    }
    let mut query =
        index.prepare_cached("SELECT rowid, bm25(terms) AS score FROM terms WHERE terms MATCH ? ORDER BY score")?;
    query.query_map([quoted.join(" OR ")], |row| row.try_into())?.collect()
}
