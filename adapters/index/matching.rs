//! Picking the few sections that are worth ranking closely.

use std::cmp::Reverse;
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
    let time_of = |document: i64| {
        let mut query =
            index.prepare_cached("SELECT time, shelf FROM documents WHERE id = ? AND NOT stale AND key != ?")?;
        let found: Option<(i64, String)> = query.query_row((document, except), |row| row.try_into()).optional()?;
        Ok(found.filter(|(_, shelf)| shelves.contains_key(shelf)).map(|(time, _)| time))
    };
    let ranked = |terms: &[String]| {
        let shortlist = shortlist(&scores(index, terms)?, limit.max(SHORTLIST), time_of)?;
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

/// The sections that hold any of the terms, each with its score, best first.
fn scores(index: &Connection, terms: &[String]) -> Result<Vec<(i64, f64)>> {
    let mut query = index.prepare_cached("SELECT rowid, bm25(terms) FROM terms WHERE terms MATCH ?")?;
    let mut scores: Vec<(i64, f64)> =
        query.query_map([terms.join(" OR ")], |row| row.try_into())?.collect::<Result<_>>()?;
    scores.sort_unstable_by(|a, b| a.1.total_cmp(&b.1));
    Ok(scores)
}

/// The best sections of so many documents, and the newer of two equals. `time_of` has none for what is out of sight.
fn shortlist(
    scores: &[(i64, f64)],
    documents: usize,
    mut time_of: impl FnMut(i64) -> Result<Option<i64>>,
) -> Result<Vec<i64>> {
    let mut taken = HashMap::<i64, usize>::new();
    let mut shortlist = Vec::new();
    for equals in scores.chunk_by(|a, b| a.1 == b.1) {
        let mut in_sight = Vec::new();
        for &(section, _) in equals {
            in_sight.extend(time_of(section / SECTIONS_PER_DOCUMENT)?.map(|time| (Reverse(time), section)));
        }
        in_sight.sort_unstable();
        for (_, section) in in_sight {
            // One long document must not crowd out the others.
            let count = taken.entry(section / SECTIONS_PER_DOCUMENT).or_default();
            *count += 1;
            shortlist.extend((*count <= SECTIONS_OF_ONE).then_some(section));
            if taken.len() == documents {
                return Ok(shortlist);
            }
        }
    }
    Ok(shortlist)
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
