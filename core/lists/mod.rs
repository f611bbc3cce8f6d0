//! Named lists, the household's or one member's.

mod board;
mod tool;

use std::sync::Arc;

use async_trait::async_trait;
use chrono::{DateTime, TimeDelta, Utc};

pub use crate::base::MatchKey;

use crate::base::text::one_line;
use crate::base::{Clock, Scope, StoreResult, UserId};
use crate::members::Members;
use crate::words::Words;

/// A ticked item stays in sight this long, so that a slip of the thumb can be undone.
const TICKED_FOR: TimeDelta = TimeDelta::hours(24);

/// Which list. A member's own may have the same name as one of the household's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Title {
    pub name: String,
    pub key: MatchKey,
    /// `None` for the household's.
    pub owner: Option<UserId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct List {
    pub id: i64,
    pub title: Title,
    /// How many items are not ticked.
    pub open: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    pub id: i64,
    pub text: String,
    pub added_by: UserId,
    pub done_at: Option<DateTime<Utc>>,
}

/// Each names its items, so that two people's changes never overwrite each other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    Tick(Vec<i64>, DateTime<Utc>),
    Untick(i64),
    Remove(Vec<i64>),
    /// Removes what was ticked up to then.
    ClearTicked(DateTime<Utc>),
    /// Removes the list, unless it has open items.
    Discard,
}

#[async_trait]
pub trait ListStore: Send + Sync {
    /// The household's lists and those of `member`, oldest first.
    async fn lists(&self, member: Option<UserId>) -> StoreResult<Vec<List>>;

    /// Oldest first.
    async fn items(&self, list: i64) -> StoreResult<Vec<Item>>;

    /// The first `limit` items that are not ticked.
    async fn open_items(&self, list: i64, limit: usize) -> StoreResult<Vec<String>>;

    /// Makes the list if need be, and says of each text whether it was new. A ticked item comes back as a new one.
    /// `None`, with nothing changed, if more than `most` would be open.
    async fn add_items(&self, to: Title, texts: Vec<String>, by: UserId, most: usize)
    -> StoreResult<Option<Vec<bool>>>;

    async fn change_list(&self, list: i64, changes: Vec<Change>) -> StoreResult<()>;
}

/// The `list` tool and the `/list` command.
pub struct Lists {
    store: Arc<dyn ListStore>,
    members: Arc<Members>,
    clock: Arc<dyn Clock>,
    words: Words,
}

impl Lists {
    pub fn new(store: Arc<dyn ListStore>, members: Arc<Members>, clock: Arc<dyn Clock>, words: Words) -> Self {
        Self { store, members, clock, words }
    }

    async fn seen_from(&self, scope: Scope) -> StoreResult<Vec<List>> {
        self.store.lists(scope.member()).await
    }

    /// The list that `name` means there, which may not exist yet. No name means the shopping list.
    fn title(&self, name: Option<&str>, scope: Scope, seen: &[List]) -> Title {
        let name = one_line(name.unwrap_or_default());
        let key = MatchKey::of(&name);
        let shopping = self.words.shopping_list();
        let spellings = ["", &shopping, "장보기", "장보기 목록", "장보기 리스트", &format!("{shopping} list")];
        if spellings.into_iter().any(|spelling| MatchKey::of(spelling) == key) {
            return Title { name: shopping, key: MatchKey::shopping(), owner: None };
        }
        let exists = |owner| seen.iter().any(|list| list.title.key == key && list.title.owner == owner);
        // One's own comes first: a family list of the same name must not catch a surprise.
        let owner = scope.member().filter(|member| exists(Some(*member)) || !exists(None));
        Title { name, key, owner }
    }

    async fn items_in_sight(&self, list: &List) -> StoreResult<Vec<Item>> {
        let mut items = self.store.items(list.id).await?;
        let cleared = self.clock.now() - TICKED_FOR;
        items.retain(|item| item.done_at.is_none_or(|ticked| ticked > cleared));
        Ok(items)
    }

    async fn change(&self, list: &List, change: Change) -> StoreResult<()> {
        self.store.change_list(list.id, vec![Change::ClearTicked(self.clock.now() - TICKED_FOR), change]).await
    }
}

impl Title {
    fn among<'a>(&self, lists: &'a [List]) -> Option<&'a List> {
        lists.iter().find(|list| list.title.key == self.key && list.title.owner == self.owner)
    }

    /// The list of the same name and another owner.
    fn namesake<'a>(&self, lists: &'a [List]) -> Option<&'a List> {
        lists.iter().find(|list| list.title.key == self.key && list.title.owner != self.owner)
    }

    pub fn whose(&self, words: Words) -> String {
        if self.owner.is_some() { words.only_yours() } else { words.the_familys() }
    }
}
