//! Picking the few sections that are worth ranking closely.

use std::cmp::Reverse;
use std::collections::HashMap;

use chrono::{DateTime, Utc};
use rusqlite::{Connection, OptionalExtension, Result};
use u1z_core::search::{Candidate, Collection, Hit, Query, rank};

use super::catalogue::{SECTIONS_PER_DOCUMENT, collection_name, source};
use super::terms;
use crate::sqlite::columns::Time;

/// Ranking reads the text of at least this many documents.
const SHORTLIST: usize = 20;
const SECTIONS_OF_ONE: usize = 3;

pub fn hits(
    index: &Connection,
    collections: &[Collection],
    except: &[u8],
    query: &Query,
    limit: usize,
) -> Result<Vec<Hit>> {
    let term_stats = terms::stats(index, query)?;
    let (rarest_first, rare) = term_stats.rarest_first();
    let collections: HashMap<_, _> =
        collections.iter().map(|collection| (collection_name(collection), collection)).collect();
    let time_of = |document: i64| {
        let mut lookup = index.prepare_cached(
            "SELECT collection, key, began, time FROM documents WHERE id = ? AND NOT stale AND key != ?",
        )?;
        let found: Option<(String, Vec<u8>, Time, Time)> =
            lookup.query_row((document, except), |row| row.try_into()).optional()?;
        Ok(found.and_then(|(collection, key, Time(began), Time(time))| {
            let source = source(collections.get(&collection)?, &key);
            query.period.is_none_or(|period| period.covers(&source, began, time)).then_some(time)
        }))
    };
    let ranked = |chosen: &[usize]| {
        let scores = terms::matching(index, chosen.iter().map(|&term| &query.terms()[term]))?;
        let shortlist = shortlist(&scores, limit.max(SHORTLIST), time_of)?;
        let candidates = shortlist.into_iter().map(|section| candidate(index, &collections, section));
        Ok(rank(query, &term_stats, candidates.collect::<Result<_>>()?, limit))
    };
    match ranked(&rarest_first[..rare])? {
        hits if hits.len() < limit && rare < rarest_first.len() => ranked(&rarest_first),
        hits => Ok(hits),
    }
}

/// The best sections of so many documents, and the newer of two equals. `time_of` has none for what is not to be found.
fn shortlist(
    scores: &[(i64, f64)],
    documents: usize,
    mut time_of: impl FnMut(i64) -> Result<Option<DateTime<Utc>>>,
) -> Result<Vec<i64>> {
    let mut taken = HashMap::<i64, usize>::new();
    let mut shortlist = Vec::new();
    for equals in scores.chunk_by(|a, b| a.1 == b.1) {
        let mut visible = Vec::new();
        for &(section, _) in equals {
            visible.extend(time_of(section / SECTIONS_PER_DOCUMENT)?.map(|time| (Reverse(time), section)));
        }
        visible.sort_unstable();
        for (_, section) in visible {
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

fn candidate(index: &Connection, collections: &HashMap<String, &Collection>, section: i64) -> Result<Candidate> {
    let mut query = index.prepare_cached(
        "SELECT collection, key, time, title, text FROM sections, documents WHERE sections.id = ? AND documents.id = ?",
    )?;
    query.query_row((section, section / SECTIONS_PER_DOCUMENT), |row| {
        let (collection, key, Time(time), title, text): (String, Vec<u8>, _, _, _) = row.try_into()?;
        let collection = collections.get(&collection).ok_or(rusqlite::Error::QueryReturnedNoRows)?;
        Ok(Candidate { source: source(collection, &key), time, title, text })
    })
}
