//! The list that a member sees before something is forgotten.

use std::collections::BTreeSet;

use super::request::without_speaker;
use crate::base::text::preview;
use crate::memory::keywords::Keywords;
use crate::memory::lines::bare;
use crate::words::Words;

/// Enough to know a line by.
const SHOWN_WIDTH: usize = 110;
/// A line is compared with this many of those listed, which keeps a long list quick.
const COMPARED: usize = 50;

/// Each fact once, as memory has it if it does. A fact comes up again in every answer, call and receipt about it.
///
/// Nothing else is left out, since the gate attaches what doesn't fit a phone's screen.
pub(super) fn list_facts(words: Words, in_memory: &BTreeSet<String>, said: &BTreeSet<String>) -> String {
    let noted: BTreeSet<_> = in_memory.iter().map(|line| bare(line)).collect();
    let mut listed: Vec<_> = noted.iter().filter_map(|line| Keywords::of(line)).take(COMPARED).collect();
    // The shortest is the fact itself, and longer ones add words around it.
    let mut shortest_first: Vec<_> = said.iter().map(|line| bare(without_speaker(line))).collect();
    shortest_first.sort_by_key(|line| line.len());
    let mut only_said = BTreeSet::new();
    for line in shortest_first {
        if !noted.contains(line) && !listed.iter().any(|fact| fact.are_repeated_in(line)) {
            listed.extend(Keywords::of(line).filter(|_| listed.len() < COMPARED));
            only_said.insert(line);
        }
    }
    let mut list = section(&words.found_in_memory(), &noted) + &section(&words.found_in_conversations(), &only_said);
    if !said.is_empty() {
        list += &words.repeats_go_too();
    }
    list.trim_end().to_owned()
}

/// For adults who decide for a child, and may not read what was said or remembered where the child asks.
pub(super) fn list_household_facts(words: Words, in_household: &BTreeSet<String>) -> String {
    let noted = in_household.iter().map(|line| bare(line)).collect();
    section(&words.household_memory(), &noted) + &words.private_lines_go_too()
}

fn section(heading: &str, lines: &BTreeSet<&str>) -> String {
    let shown: String = lines.iter().map(|line| format!("• {}\n", preview(line, SHOWN_WIDTH))).collect();
    if shown.is_empty() { shown } else { format!("{heading}\n{shown}") }
}
