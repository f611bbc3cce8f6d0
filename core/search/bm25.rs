//! BM25: what a section is worth to a query, by how often it holds each term and how few others do.

use super::Query;

// The usual constants.
const SATURATION: f64 = 1.2;
const LENGTH_PENALTY: f64 = 0.75;
/// The rarest terms pick the shortlist, as many as match this many sections together. Common ones would add only time.
const MATCH_BUDGET: u32 = 2_000;

/// How common the query's terms are.
#[derive(Clone, Debug)]
pub struct TermStats {
    pub sections: u32,
    /// One for each term.
    pub counts: Vec<Count>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Count {
    /// Those that hold the term.
    pub sections: u32,
    pub mentions: u32,
}

impl TermStats {
    /// The numbers of the terms that any section holds, and how many of those to try first.
    pub fn rarest_first(&self) -> (Vec<usize>, usize) {
        let holding = |term: &usize| self.counts[*term].sections;
        let mut terms: Vec<_> = (0..self.counts.len()).filter(|term| holding(term) > 0).collect();
        terms.sort_by_key(holding);
        let mut total = 0;
        let within_budget = terms.iter().enumerate().take_while(|(place, term)| {
            total += holding(term);
            *place == 0 || total <= MATCH_BUDGET
        });
        let rare = within_budget.count();
        (terms, rare)
    }

    /// Each term's weight, times its `rarity`.
    pub(super) fn worth(&self, query: &Query, rarity: impl Fn(&Count) -> f64) -> Vec<f64> {
        self.counts.iter().zip(query.weights()).map(|(count, weight)| weight * rarity(count)).collect()
    }

    pub(super) fn worth_in_section(&self, query: &Query) -> Vec<f64> {
        self.worth(query, |count| ((f64::from(self.sections) + 1.0) / (f64::from(count.sections) + 0.5)).ln())
    }
}

/// Each further mention counts for less, and all count for less in a long section.
pub(super) fn saturated(mentions: f64, relative_length: f64) -> f64 {
    let damping = SATURATION * (1.0 - LENGTH_PENALTY + LENGTH_PENALTY * relative_length);
    mentions * (SATURATION + 1.0) / (mentions + damping)
}
