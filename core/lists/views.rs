//! Items in words: for people, and for the model's glance.

use async_trait::async_trait;
use chrono::NaiveDate;

use super::Lists;
use super::item::{Deadline, Item};
use super::store::Title;
use crate::base::text::{join_present, preview};
use crate::base::{Audience, Place, StoreResult, Visible};
use crate::chat::literal;
use crate::glance::{GlanceSource, MOST_LINES, Section};

const ITEM_WIDTH: usize = 60;
const MEMBER_WIDTH: usize = 16;
/// The glance has no room for the items of more lists.
const LISTS_WITH_ITEMS: usize = 12;

#[async_trait]
impl GlanceSource for Lists {
    async fn glance(&self, place: &Place) -> StoreResult<Vec<Section>> {
        let mut lists = self.seen_from(place).await?;
        lists.retain(|list| list.open > 0);
        if lists.is_empty() {
            return Ok(vec![Section { heading: "Open lists".into(), see_all: "list show", ..Section::default() }]);
        }
        let mut sections = Vec::new();
        for list in lists {
            let mut lines = Vec::new();
            if sections.len() < LISTS_WITH_ITEMS {
                let items = self.store.open_items(list.id, MOST_LINES).await?;
                lines.extend(items.iter().map(|item| format!("- {}", self.model_line(item, ITEM_WIDTH))));
            }
            let (heading, more) = (format!("List {}", label(&list.title)), list.open.saturating_sub(lines.len()));
            sections.push(Section { heading, lines, more, see_all: "list show" });
        }
        Ok(sections)
    }
}

impl Lists {
    /// A line for each of the first `take` items that are due before `day`, and how many there are in all.
    pub async fn due_lines(&self, visible: &Visible, day: NaiveDate, take: usize) -> StoreResult<(Vec<String>, usize)> {
        let (items, total) = self.store.due_items(visible.clone(), day, take).await?;
        Ok((items.iter().map(|item| self.spoken_item(item, ITEM_WIDTH)).collect(), total))
    }

    /// `전구 갈기 · 아빠 담당 · 3월 6일(토)까지`
    pub(super) fn spoken_item(&self, item: &Item, width: usize) -> String {
        let who = item.who.map(|who| self.words.item_for(literal(&self.members.named(who).name, MEMBER_WIDTH)));
        let due = item.due.filter(|_| item.is_open()).map(|due| self.spoken_deadline(due));
        join_present([Some(literal(&item.text, width)), who, due], " · ")
    }

    /// `**장보기**(가족 공용)`
    pub(super) fn spoken_title(&self, title: &Title) -> String {
        format!("**{}**({})", literal(&title.name, ITEM_WIDTH), self.words.whose(title.audience))
    }

    /// `전구 갈기 (for 아빠, due 2027-03-06)`
    pub(super) fn model_line(&self, item: &Item, width: usize) -> String {
        let who = item.who.map(|who| format!("for {}", self.members.named(who).name));
        let details: Vec<_> = who.into_iter().chain(item.due.map(|due| format!("due {due}"))).collect();
        let text = preview(&item.text, width);
        if details.is_empty() { text.into() } else { format!("{text} ({})", details.join(", ")) }
    }

    fn spoken_deadline(&self, Deadline { day, time }: Deadline) -> String {
        let (words, today) = (self.words, self.today());
        let when = time.map_or_else(|| words.spoken_day(day, today), |time| words.spoken(day.and_time(time), today));
        if day < today { words.item_overdue(when) } else { words.due_by(when) }
    }
}

/// A list's name for the model.
pub(super) fn label(title: &Title) -> String {
    let whose = match title.audience {
        Audience::Household => "the family's",
        Audience::Member(_) => "private",
        Audience::Channel(_) => "a closed channel's",
    };
    format!("{} ({whose})", title.name)
}
