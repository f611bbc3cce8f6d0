//! What the `list` tool tells the model, and its receipts.

use super::args::{Action, LONGEST_ITEM};
use super::edits::Edits;
use crate::lists::Lists;
use crate::lists::changes::ListFate;
use crate::lists::item::Item;
use crate::lists::store::{List, Title};
use crate::lists::views::label;

const RECEIPT_ITEMS: usize = 10;
const RECEIPT_ITEM_WIDTH: usize = 40;

impl Lists {
    pub(super) fn shown(&self, title: &Title, items: &[Item]) -> String {
        let (open, done): (Vec<_>, Vec<_>) =
            items.iter().filter(|item| self.is_shown(item)).partition(|item| item.is_open());
        let row = |item: &&Item| {
            format!("\n- {} (added by {})", self.model_line(item, LONGEST_ITEM), self.members.named(item.added_by).name)
        };
        let rows: String = open.iter().map(row).collect();
        let done = line("Done in the last day", done.into_iter().map(|item| self.done_line(item)));
        format!("{}: {} open{rows}{done}", label(title), open.len())
    }

    pub(super) fn receipt(&self, action: Action, title: &Title, edits: &Edits, list: ListFate) -> String {
        let (words, title) = (self.words, self.spoken_title(title));
        let items = self.some_of(edits.named.iter().map(|item| self.spoken_item(item, RECEIPT_ITEM_WIDTH)).collect());
        match action {
            _ if list == ListFate::Removed => words.list_removed(title),
            Action::Add => words.items_added(title, items),
            Action::Done => words.items_ticked(title, items),
            Action::Remove => words.items_removed(title, items),
            Action::Change | Action::Show => words.items_changed(title, items),
        }
    }

    /// The first few, and a count of the rest.
    fn some_of(&self, items: Vec<String>) -> String {
        let (named, rest) = items.split_at(items.len().min(RECEIPT_ITEMS));
        match rest.len() {
            0 => named.join(", "),
            rest => format!("{} {}", named.join(", "), self.words.and_so_many_more(rest)),
        }
    }
}

pub(super) fn past_tense(action: Action) -> &'static str {
    match action {
        Action::Add => "Added",
        Action::Done => "Done",
        Action::Remove => "Removed",
        Action::Change | Action::Show => "Changed to",
    }
}

pub(super) fn others(shown: &Title, seen: &[List]) -> String {
    let others = seen.iter().filter(|list| Some(*list) != shown.among(seen));
    line("Other lists", others.map(|list| format!("{} {} open", label(&list.title), list.open)))
}

/// A further line, unless there is nothing to put on it.
fn line(heading: &str, texts: impl Iterator<Item = String>) -> String {
    let texts: Vec<_> = texts.collect();
    if texts.is_empty() { String::new() } else { format!("\n{heading}: {}", texts.join("; ")) }
}
