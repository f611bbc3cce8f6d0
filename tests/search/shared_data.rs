//! How often search finds the right document, on public data.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::paths;
use crate::support::home::Home;
use crate::support::shared;

#[derive(Deserialize)]
struct Document {
    collection: String,
    id: String,
    text: String,
}

#[derive(Deserialize)]
struct Question {
    collection: String,
    query: String,
    relevant: Vec<String>,
}

fn lines<T: DeserializeOwned>(file: &Path) -> Vec<T> {
    fs::read_to_string(file).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Each collection is a home's `doc/`, and each question is put to `u1z search`.
fn check(set: &str, least_first: f64, least_in_five: f64) {
    let Some(shared) = shared() else { return eprintln!("skipped: ../shared is missing") };
    let folder = shared.join("data/retrieval").join(set);
    let mut homes = BTreeMap::new();
    for Document { collection, id, text } in lines(&folder.join("docs.jsonl")) {
        homes.entry(collection).or_insert_with(Home::new).write(format!("doc/{id}.md"), text);
    }
    let rank = |question: &Question| {
        let is_relevant = |path: &String| question.relevant.iter().any(|id| *path == format!("doc/{id}.md"));
        paths(&homes[&question.collection], &question.query, &["--limit", "5"]).iter().position(is_relevant)
    };
    let ranks: Vec<_> = lines(&folder.join("queries.jsonl")).iter().map(rank).collect();
    let report = |part: &str, first: usize, step: usize| {
        let ranks: Vec<_> = ranks.iter().skip(first).step_by(step).collect();
        let within = |top| ranks.iter().filter(|rank| rank.is_some_and(|rank| rank < top)).count();
        let [first, in_five] = [1, 5].map(|top| 100.0 * within(top) as f64 / ranks.len() as f64);
        println!("{set}, {part} ({}): hit@1 {first:.1}%, hit@5 {in_five:.1}%", ranks.len());
        (first, in_five)
    };
    report("odd lines", 0, 2);
    report("even lines", 1, 2);
    let (first, in_five) = report("all", 0, 1);
    assert!(first >= least_first && in_five >= least_in_five);
}

#[test]
fn korean_questions_find_their_paragraph() {
    check("korean", 92.0, 99.0);
}

#[test]
fn english_questions_find_their_chat() {
    check("locomo", 72.0, 93.0);
}
