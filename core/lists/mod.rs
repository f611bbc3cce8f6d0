//! Named lists: the household's, a member's or a closed channel's.

mod board;
mod changes;
mod item;
mod matching;
mod store;
mod tool;
mod views;

use std::sync::Arc;

use chrono::{DateTime, NaiveDate, SubsecRound, TimeDelta, Utc};
use chrono_tz::Tz;

pub use item::{Deadline, Item};
pub use store::{List, ListStore, ListUpdate, Title};

use crate::base::text::one_line;
use crate::base::{Audience, Clock, MatchKey, Place, StoreResult};
use crate::members::Members;
use crate::words::Words;

/// A ticked item is still shown for this long, so that a slip of the thumb can be seen and undone.
const TICKED_FOR: TimeDelta = TimeDelta::hours(24);

/// The `list` tool and the `/list` command.
pub struct Lists {
    pub store: Arc<dyn ListStore>,
    pub members: Arc<Members>,
    pub clock: Arc<dyn Clock>,
    pub zone: Tz,
    pub words: Words,
}

impl Lists {
    /// In whole milliseconds, as the store keeps it, so that a stored item equals the one that was written.
    fn now(&self) -> DateTime<Utc> {
        self.clock.now().trunc_subsecs(3)
    }

    fn today(&self) -> NaiveDate {
        self.now().with_timezone(&self.zone).date_naive()
    }

    async fn seen_from(&self, place: &Place) -> StoreResult<Vec<List>> {
        self.store.lists(self.members.visible_from(place)).await
    }

    /// The list that `name` means there, which may not exist yet. No name means the shopping list.
    fn title(&self, name: Option<&str>, place: &Place, seen: &[List]) -> Title {
        let name = one_line(name.unwrap_or_default());
        let key = MatchKey::of(&name);
        let shopping = self.words.shopping_list();
        let spellings = ["", &shopping, "장보기", "장보기 목록", "장보기 리스트", &format!("{shopping} list")];
        if spellings.into_iter().any(|spelling| MatchKey::of(spelling) == key) {
            return Title { name: shopping, key: MatchKey::shopping(), audience: Audience::Household };
        }
        let own = self.members.audience_of(place.scope);
        let audiences = seen.iter().filter(|list| list.title.key == key).map(|list| list.title.audience);
        // The place's own comes first, and the family's last: it must not catch a surprise.
        let audience = audiences.min_by_key(|audience| (*audience != own, *audience == Audience::Household));
        Title { name, key, audience: audience.unwrap_or(own) }
    }

    /// Whether it is open, or was ticked lately.
    fn is_shown(&self, item: &Item) -> bool {
        item.done_at.is_none_or(|ticked| ticked > self.now() - TICKED_FOR)
    }
}
