//! What a query asks for. It is only ever text: no sign or word in it is syntax.

use super::terms::{each_term, pairs};
use super::words::{Word, WritingSystem, words};
use super::{Period, english, korean};
use crate::base::text;

/// Bounds the work of one search.
const MOST_TERMS: usize = 64;
/// The weight of a term that may not be what was meant: a word's family, or the 사 of 사과.
const GUESS: f64 = 0.5;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    terms: Vec<String>,
    weights: Vec<f64>,
    /// Only documents of this period are found.
    pub period: Option<Period>,
}

/// A place in a text that holds one of a query's terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Match {
    pub at: usize,
    pub term: usize,
}

impl Query {
    pub fn new(text: &str) -> Self {
        let text = text::clean(text);
        let (filler, telling): (Vec<_>, Vec<_>) = words(&text).partition(is_filler);
        let mut query = Self::default();
        for word in if telling.is_empty() { filler } else { telling } {
            query.add_word(&word);
        }
        query
    }

    pub fn during(self, period: Option<Period>) -> Self {
        Self { period, ..self }
    }

    pub fn terms(&self) -> &[String] {
        &self.terms
    }

    pub(super) fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// In the order of the text.
    pub(super) fn matches(&self, text: &str) -> Vec<Match> {
        let mut found = Vec::new();
        for word in words(text).filter(|word| self.may_match(word)) {
            each_term(&word, &mut |term| found.extend(self.position(term).map(|term| Match { at: word.at, term })));
        }
        found
    }

    /// Spares most words the work of finding their terms.
    fn may_match(&self, word: &Word) -> bool {
        match word.writing_system {
            WritingSystem::Syllables => {
                word.text.chars().any(|character| self.terms.iter().any(|term| term.starts_with(character)))
            }
            WritingSystem::Letters => {
                let initials = english::initials(&word.text);
                self.terms.iter().any(|term| term.starts_with(initials))
            }
            WritingSystem::Digits => true,
        }
    }

    fn add_word(&mut self, word: &Word) {
        if word.writing_system != WritingSystem::Syllables {
            return each_term(word, &mut |term| self.add(term, if english::is_family(term) { GUESS } else { 1.0 }));
        }
        let stem = korean::stem(&word.text);
        let is_one_syllable = stem.chars().count() == 1;
        pairs(if is_one_syllable { &word.text } else { stem }).for_each(|pair| self.add(pair, 1.0));
        if is_one_syllable {
            self.add(stem, if stem == word.text { 1.0 } else { GUESS });
        }
    }

    fn add(&mut self, term: &str, weight: f64) {
        if self.terms.len() < MOST_TERMS && self.position(term).is_none() {
            self.terms.push(term.into());
            self.weights.push(weight);
        }
    }

    fn position(&self, term: &str) -> Option<usize> {
        self.terms.iter().position(|known| known == term)
    }
}

fn is_filler(word: &Word) -> bool {
    english::is_function_word(&word.text) || korean::is_question_word(&word.text)
}
