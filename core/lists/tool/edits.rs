//! What each action of the `list` tool does to a list's items.

use std::collections::{HashMap, HashSet};

use super::args::{Action, ItemRequest, LONGEST_ITEM, MOST_ITEMS};
use crate::base::{MatchKey, Swap, UserId};
use crate::lists::Lists;
use crate::lists::item::Item;
use crate::lists::matching::{Found, Matcher};
use crate::tool::ToolError;

const MOST_NAMED: usize = 10;

#[derive(Default)]
pub(super) struct Edits {
    pub swaps: Vec<Swap<Item>>,
    /// The items that the receipt names, as they end up.
    pub named: Vec<Item>,
    /// Why some of the call's items were left as they are.
    pub remarks: Vec<String>,
}

impl Lists {
    /// A ticked item comes back as a new one. One that is open only takes `who` and `due`.
    pub(super) async fn additions(&self, read: &[Item], request: &ItemRequest, by: UserId) -> Result<Edits, ToolError> {
        let present: HashMap<_, _> = read.iter().map(|item| (MatchKey::of(&item.text).0, item)).collect();
        let (mut edits, mut given, mut already) = (Edits::default(), HashSet::new(), Vec::new());
        let (mut id, mut open) = (self.store.next_item_id().await?, read.iter().filter(|item| item.is_open()).count());
        for text in &request.items {
            let key = MatchKey::of(text).0;
            match present.get(&key).copied() {
                _ if !given.insert(key.clone()) => {}
                Some(item) if item.is_open() && request.applied_to(item) == *item => already.push(text.as_str()),
                Some(item) if item.is_open() => edits.replace(item, request.applied_to(item)),
                ticked => {
                    let blank = Item {
                        id,
                        text: text.clone(),
                        added_by: by,
                        who: None,
                        due: None,
                        done_at: None,
                        done_by: None,
                    };
                    let item = request.applied_to(&blank);
                    edits.swaps.extend(ticked.cloned().map(Swap::remove).into_iter().chain([Swap::add(item.clone())]));
                    edits.named.push(item);
                    (id, open) = (id + 1, open + 1);
                }
            }
        }
        if open > MOST_ITEMS {
            return Err(ToolError(format!("Nothing was added: a list can hold {MOST_ITEMS} open items.")));
        }
        edits.remarks.extend((!already.is_empty()).then(|| format!("Already there: {}", already.join("; "))));
        Ok(edits)
    }

    /// Changes, ticks or removes the items that the request names.
    pub(super) fn edits(&self, action: Action, read: &[Item], request: &ItemRequest, by: UserId) -> Edits {
        let matcher = Matcher::new(read.iter().filter(|item| self.is_shown(item)));
        let (mut edits, mut seen) = (Edits::default(), HashSet::new());
        for words in &request.items {
            let item = match matcher.find(words) {
                Found::One(item) if seen.insert(item.id) => item,
                Found::One(_) => continue,
                Found::Several(items) => {
                    let texts: Vec<_> = items.iter().take(MOST_NAMED).map(|item| item.text.as_str()).collect();
                    edits.remarks.push(format!("`{words}` fits several items: {}", texts.join("; ")));
                    continue;
                }
                Found::None => {
                    edits.remarks.push(format!("No item has `{words}`."));
                    continue;
                }
            };
            match action {
                Action::Remove => {
                    edits.swaps.push(Swap::remove(item.clone()));
                    edits.named.push(item.clone());
                }
                _ if !item.is_open() => edits.remarks.push(format!("Done already: {}", self.done_line(item))),
                Action::Done => edits.replace(item, item.ticked(by, self.now())),
                _ => edits.change(read, item, request.applied_to(item)),
            }
        }
        edits
    }

    /// `우유 2개 (by 아빠, 03-05T18:20)`
    pub(super) fn done_line(&self, item: &Item) -> String {
        let by = item.done_by.map(|by| format!("by {}", self.members.named(by).name));
        let at = item.done_at.map(|at| at.with_timezone(&self.zone).format("%m-%dT%H:%M").to_string());
        format!("{} ({})", self.model_line(item, LONGEST_ITEM), by.into_iter().chain(at).collect::<Vec<_>>().join(", "))
    }
}

impl Edits {
    fn replace(&mut self, before: &Item, after: Item) {
        self.swaps.push(Swap::replace(before.clone(), after.clone()));
        self.named.push(after);
    }

    /// No two items of a list read the same, so a ticked one makes way and an open one stops the change.
    fn change(&mut self, items: &[Item], before: &Item, after: Item) {
        let key = MatchKey::of(&after.text);
        let is_twin =
            |item: &&Item| after.text != before.text && item.id != before.id && MatchKey::of(&item.text) == key;
        match items.iter().find(is_twin) {
            _ if after == *before => self.remarks.push(format!("`{}` is like that already.", before.text)),
            Some(twin) if twin.is_open() => self.remarks.push(format!("`{}` is on the list already.", twin.text)),
            ticked => {
                self.swaps.extend(ticked.cloned().map(Swap::remove));
                self.replace(before, after);
            }
        }
    }
}
