//! Where lists are kept.

use async_trait::async_trait;
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::item::Item;
use crate::base::{Audience, MatchKey, StoreResult, Swap, Visible};
use crate::notes::Note;
use crate::undo::{ChangeId, NewChange, Updated};

/// Which list. A member's own may have the same name as one of the household's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Title {
    pub name: String,
    pub key: MatchKey,
    pub audience: Audience,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct List {
    pub id: i64,
    pub title: Title,
    /// How many items are not ticked.
    pub open: usize,
}

#[async_trait]
pub trait ListStore: Send + Sync {
    /// Oldest first.
    async fn lists(&self, visible: Visible) -> StoreResult<Vec<List>>;

    /// Oldest first, and none if there is no such list.
    async fn items(&self, list: &Title) -> StoreResult<Vec<Item>>;

    /// The first `take` items that are not ticked.
    async fn open_items(&self, list: i64, take: usize) -> StoreResult<Vec<Item>>;

    /// The first `take` open items that are due before `day`, soonest first, and how many there are in all.
    async fn due_items(&self, visible: Visible, day: NaiveDate, take: usize) -> StoreResult<(Vec<Item>, usize)>;

    /// The first that no item has ever had.
    async fn next_item_id(&self) -> StoreResult<i64>;

    /// Makes the list if need be.
    async fn update_list(&self, update: ListUpdate) -> StoreResult<Updated>;
}

/// A change of one list, stored whole or not at all.
#[derive(Clone, Debug)]
pub struct ListUpdate {
    pub title: Title,
    /// All its items as they were read. If they differ now, or a new one's id is taken, the update is stale.
    pub read: Vec<Item>,
    pub items: Vec<Swap<Item>>,
    /// The list itself goes if nothing is left on it.
    pub remove_if_empty: bool,
    pub note: Option<Note>,
    pub change: Option<NewChange>,
    pub undoes: Option<ChangeId>,
}

impl Title {
    pub(super) fn among<'a>(&self, lists: &'a [List]) -> Option<&'a List> {
        lists.iter().find(|list| list.title.key == self.key && list.title.audience == self.audience)
    }

    /// A list of the same name that is someone else's.
    pub(super) fn namesake<'a>(&self, lists: &'a [List]) -> Option<&'a List> {
        lists.iter().find(|list| list.title.key == self.key && list.title.audience != self.audience)
    }
}
