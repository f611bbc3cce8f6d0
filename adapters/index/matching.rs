//! Picking the few sections that are worth ranking closely.

use std::collections::HashMap;

use rusqlite::{Connection, OptionalExtension, Result, Row};
use u1z_core::search::{Candidate, Census, Count, Hit, Query, Shelf, rank};

use super::catalogue::{SECTIONS_PER_DOCUMENT, shelf_name, source};
use crate::sqlite::columns::Time;

/// Ranking reads the text of at least this many documents.
const SHORTLIST: usize = 20;
const SECTIONS_OF_ONE: usize = 3;
/// The rarest terms pick the shortlist, as many as match this many sections together. Common ones would add only time.
const MATCH_BUDGET: u32 = 2_000;

pub fn hits(index: &Connection, shelves: &[Shelf], except: &[u8], query: &Query, limit: usize) -> Result<Vec<Hit>> {
    let census = census(index, query)?;
    let mut held: Vec<_> =
        census.counts.iter().map(|count| count.sections).zip(query.terms()).filter(|(held, _)| *held > 0).collect();
    held.sort();
    let totals = held.iter().scan(0, |total, (sections, _)| {
        *total += sections;
        Some(*total)
    });
    let rare = totals.skip(1).take_while(|total| *total <= MATCH_BUDGET).count() + 1;
    let terms: Vec<_> = held.iter().map(|(_, term)| format!("\"{}\"", term.replace('"', "\"\""))).collect();
    if terms.is_empty() {
        return Ok(Vec::new());
    }
    let shelves: HashMap<_, _> = shelves.iter().map(|shelf| (shelf_name(shelf), shelf)).collect();
    let ranked = |terms: &[String]| {
        let shortlist = shortlist(best_sections(index, &shelves, except, terms)?, limit.max(SHORTLIST));
        let candidates = shortlist.into_iter().map(|section| candidate(index, &shelves, section));
        Ok(rank(query, &census, candidates.collect::<Result<_>>()?, limit))
    };
    match ranked(&terms[..rare])? {
        hits if hits.len() < limit && rare < terms.len() => ranked(&terms),
        hits => Ok(hits),
    }
}

fn census(index: &Connection, query: &Query) -> Result<Census> {
    let mut counts = index.prepare_cached("SELECT doc, cnt FROM vocabulary WHERE term = ?")?;
    let read = |row: &Row| Ok(Count { sections: row.get(0)?, mentions: row.get(1)? });
    let count = |term| Ok(counts.query_row([term], read).optional()?.unwrap_or_default());
    Ok(Census {
        counts: query.terms().iter().map(count).collect::<Result<_>>()?,
        // FTS5 keeps a small row there for each section.
        sections: index.prepare_cached("SELECT count(*) FROM terms_docsize")?.query_row([], |row| row.get(0))?,
    })
}

/// The sections on these shelves that hold any of the terms: best first, and the newer of two equals.
fn best_sections(
    index: &Connection,
    shelves: &HashMap<String, &Shelf>,
    except: &[u8],
    terms: &[String],
) -> Result<Vec<i64>> {
    let mut query = index.prepare_cached(
        "SELECT terms.rowid, bm25(terms), time, shelf FROM terms CROSS JOIN documents ON id = terms.rowid / ?
         WHERE terms MATCH ? AND NOT stale AND key != ?",
    )?;
    let mut rows = query.query((SECTIONS_PER_DOCUMENT, terms.join(" OR "), except))?;
    let mut found: Vec<(i64, f64, i64)> = Vec::new();
    while let Some(row) = rows.next()? {
        if row.get_ref(3)?.as_str().is_ok_and(|shelf| shelves.contains_key(shelf)) {
            found.push((row.get(0)?, row.get(1)?, row.get(2)?));
        }
    }
    found.sort_unstable_by(|a, b| a.1.total_cmp(&b.1).then(b.2.cmp(&a.2)));
    Ok(found.into_iter().map(|(section, ..)| section).collect())
}

/// One long document must not crowd out the others.
fn shortlist(sections: Vec<i64>, documents: usize) -> Vec<i64> {
    let mut taken = HashMap::<i64, usize>::new();
    let mut shortlist = Vec::new();
    for section in sections {
        let count = taken.entry(section / SECTIONS_PER_DOCUMENT).or_default();
        *count += 1;
        shortlist.extend((*count <= SECTIONS_OF_ONE).then_some(section));
        if taken.len() == documents {
            break;
        }
    }
    shortlist
}

fn candidate(index: &Connection, shelves: &HashMap<String, &Shelf>, section: i64) -> Result<Candidate> {
    let mut query = index.prepare_cached(
        "SELECT shelf, key, time, title, text FROM sections, documents WHERE sections.id = ? AND documents.id = ?",
    )?;
    query.query_row((section, section / SECTIONS_PER_DOCUMENT), |row| {
        let (shelf, key, Time(time), title, text): (String, Vec<u8>, _, _, _) = row.try_into()?;
        let shelf = shelves.get(&shelf).ok_or(rusqlite::Error::QueryReturnedNoRows)?;
        Ok(Candidate { source: source(shelf, &key), time, title, text })
    })
}
