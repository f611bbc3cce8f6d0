//! Storing a change of a list, and putting it back.

use std::collections::{BTreeMap, HashSet};

use async_trait::async_trait;
use serde::{Deserialize, Serialize};

use super::Lists;
use super::item::Item;
use super::store::{ListUpdate, Title};
use crate::base::{MatchKey, StoreResult, Swap};
use crate::tool::Receipt;
use crate::undo::{Author, Change, NewChange, UndoOutcome, Undoer, Updated, retry_while_stale};

const KIND: &str = "list";

/// What the undo record keeps.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct ListChange {
    pub title: Title,
    pub items: Vec<Swap<Item>>,
    pub list: ListFate,
}

/// What a change does to the list itself.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ListFate {
    Made,
    Kept,
    Removed,
}

impl Lists {
    /// `None` if the list is no longer as it was `read`, and nothing was stored.
    pub(super) async fn store_change(
        &self,
        author: Author,
        read: Vec<Item>,
        change: ListChange,
        summary: String,
    ) -> StoreResult<Option<Receipt>> {
        let update = ListUpdate {
            change: Some(NewChange::new(KIND, author, change.title.audience, &summary).with_state(&change)),
            remove_if_empty: change.list == ListFate::Removed,
            ..self.update_of(change.title, read, change.items)
        };
        Ok(match self.store.update_list(update).await? {
            Updated::Stored(change) => Some(Receipt { text: summary, change }),
            Updated::Stale => None,
        })
    }

    /// It also clears the items that were ticked long ago.
    pub(super) fn update_of(&self, title: Title, read: Vec<Item>, items: Vec<Swap<Item>>) -> ListUpdate {
        let touched: HashSet<_> = items.iter().map(|swap| swap.latest().id).collect();
        let cleared = read.iter().filter(|item| !self.is_shown(item) && !touched.contains(&item.id));
        let items = cleared.cloned().map(Swap::remove).chain(items).collect();
        ListUpdate { title, read, items, remove_if_empty: false, note: None, change: None, undoes: None }
    }
}

#[async_trait]
impl Undoer for Lists {
    fn kind(&self) -> &'static str {
        KIND
    }

    async fn undo(&self, change: &Change, _by: &Author) -> StoreResult<UndoOutcome> {
        let done: ListChange = change.state()?;
        retry_while_stale(|| async {
            let read = self.store.items(&done.title).await?;
            let Some(items) = reversal(&done.items, &read) else { return Ok(Some(UndoOutcome::ChangedSince)) };
            let update = ListUpdate {
                undoes: Some(change.id),
                remove_if_empty: done.list == ListFate::Made,
                ..self.update_of(done.title.clone(), read, items)
            };
            let updated = self.store.update_list(update).await?;
            Ok((updated != Updated::Stale).then_some(UndoOutcome::Restored))
        })
        .await
    }
}

/// The swaps that take `items` back to before `done`, or `None` if that would overwrite or double anything.
fn reversal(done: &[Swap<Item>], items: &[Item]) -> Option<Vec<Swap<Item>>> {
    let mut items: BTreeMap<_, _> = items.iter().map(|item| (item.id, item.clone())).collect();
    let mut swaps = Vec::new();
    for swap in done.iter().rev() {
        let id = swap.latest().id;
        let current = items.remove(&id);
        let was_cleared = current.is_none() && swap.after.as_ref().is_some_and(|item| !item.is_open());
        if current != swap.after && !was_cleared {
            return None;
        }
        items.extend(swap.before.clone().map(|item| (id, item)));
        swaps.push(Swap { before: current, after: swap.before.clone() });
    }
    let keys: HashSet<_> = items.values().map(|item| MatchKey::of(&item.text).0).collect();
    (keys.len() == items.len()).then_some(swaps)
}
