//! Ordering the sections that the index found: by BM25, and by how closely the query's terms stand together.

use std::collections::HashSet;
use std::ops::Range;

use chrono::{DateTime, Utc};

use super::bm25::{TermStats, saturated};
use super::query::Match;
use super::{Hit, Query, Source};
use crate::base::text::one_line;

const PASSAGE_WEIGHT: f64 = 0.5;
/// A name says what the whole is about.
const TITLE_WEIGHT: f64 = 2.0;
/// A sentence or two.
const PASSAGE_BYTES: usize = 200;
/// How far a snippet reaches to either side of the matches.
const MARGIN_BYTES: usize = 160;

/// A section of a document that holds some of the query's terms.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub source: Source,
    pub time: DateTime<Utc>,
    pub title: String,
    pub text: String,
}

/// The best hit of each document, best first, and the newer of two equals.
pub fn rank(query: &Query, term_stats: &TermStats, candidates: Vec<Candidate>, limit: usize) -> Vec<Hit> {
    let bytes: usize = candidates.iter().map(|candidate| candidate.text.len()).sum();
    let usual_length = bytes.max(1) as f64 / candidates.len() as f64;
    let in_section = term_stats.worth_in_section(query);
    // As a term is worth more in a section the fewer sections hold it, so it is in a passage.
    let passages = f64::from(term_stats.sections) * usual_length / PASSAGE_BYTES as f64;
    let in_passage = term_stats.worth(query, |count| (passages / (f64::from(count.mentions) + 0.5)).ln_1p());
    let score = |candidate: Candidate| {
        let matches = query.matches(&candidate.text);
        let (closeness, passage) = best_passage(&matches, &in_passage);
        let score = bm25(&matches, &in_section, candidate.text.len() as f64 / usual_length)
            + PASSAGE_WEIGHT * closeness
            + TITLE_WEIGHT * coverage(&query.matches(&candidate.title), &in_section);
        (score, Hit { snippet: snippet(&candidate.text, passage), source: candidate.source, time: candidate.time })
    };
    let mut scored: Vec<_> = candidates.into_iter().map(score).collect();
    scored.sort_by(|(a, first), (b, second)| b.total_cmp(a).then(second.time.cmp(&first.time)));
    let mut seen = HashSet::new();
    scored.into_iter().map(|(_, hit)| hit).filter(|hit| seen.insert(hit.source.clone())).take(limit).collect()
}

fn bm25(matches: &[Match], worth: &[f64], relative_length: f64) -> f64 {
    let mut counts = vec![0.0; worth.len()];
    matches.iter().for_each(|found| counts[found.term] += 1.0);
    counts.into_iter().zip(worth).map(|(count, worth)| worth * saturated(count, relative_length)).sum()
}

/// The worth of the different terms among the matches.
fn coverage(matches: &[Match], worth: &[f64]) -> f64 {
    let held = |term: &usize| matches.iter().any(|found| found.term == *term);
    (0..worth.len()).filter(held).map(|term| worth[term]).sum()
}

/// The stretch that covers most of the query, and how much.
fn best_passage(matches: &[Match], worth: &[f64]) -> (f64, Range<usize>) {
    let mut best = (0.0, 0..0);
    for (index, first) in matches.iter().enumerate() {
        let near = &matches[index..matches.partition_point(|found| found.at < first.at + PASSAGE_BYTES)];
        let covered = coverage(near, worth);
        if covered > best.0 {
            best = (covered, first.at..near.last().map_or(first.at, |last| last.at));
        }
    }
    best
}

/// The passage and what surrounds it, in whole words and on one line.
fn snippet(text: &str, passage: Range<usize>) -> String {
    let mut start = text.floor_char_boundary(passage.start.saturating_sub(MARGIN_BYTES));
    let mut end = text.ceil_char_boundary(passage.end + MARGIN_BYTES);
    if start > 0 {
        start += text[start..passage.start].find(char::is_whitespace).unwrap_or(0);
    }
    if end < text.len() {
        end = text[passage.end..end].rfind(char::is_whitespace).map_or(end, |space| passage.end + space);
    }
    let ellipsis = |left_out: &str| if left_out.trim().is_empty() { "" } else { "…" };
    format!("{}{}{}", ellipsis(&text[..start]), one_line(&text[start..end]), ellipsis(&text[end..]))
}
