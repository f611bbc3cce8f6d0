//! `/list`: a list to tick off by tapping.

use async_trait::async_trait;

use super::Lists;
use super::item::Item;
use super::store::{List, ListUpdate, Title};
use super::views::label;
use crate::base::text::{preview, width};
use crate::base::{MatchKey, Member, StoreResult, Swap};
use crate::chat::{
    Arguments, Button, CommandSpec, Controls, Field, Input, Invoker, Pages, Post, Press, Pressed, Tone, literal,
};
use crate::notes::Note;
use crate::undo::{Updated, retry_while_stale};

const CONTROLS: &str = "list";
/// A post holds 25 buttons, and up to five are not items.
const PAGE: usize = 20;
/// With these widths a full page fits one message.
const LINE_WIDTH: usize = 80;
const ITEM_WIDTH: usize = 60;
const SHORTEST_ITEM_WIDTH: usize = 20;
const MEMBER_WIDTH: usize = 16;
const NAMES_WIDTH: usize = 150;

/// A button says what it does, not "toggle": two people may tap the same item on posts of different ages.
#[derive(Clone, Copy)]
enum Tap {
    Tick(i64),
    Untick(i64),
    ClearTicked,
}

#[async_trait]
impl Controls for Lists {
    fn name(&self) -> &'static str {
        CONTROLS
    }

    fn commands(&self) -> Vec<CommandSpec> {
        let name = Field { name: "name", label: self.words.list_name_field(), required: false, secret: false };
        let input = Input::Options(vec![name]);
        vec![CommandSpec { name: "list", description: self.words.list_command(), private: false, input }]
    }

    async fn command(&self, invoker: &Invoker, _name: &str, arguments: &Arguments) -> StoreResult<Post> {
        let words = self.words;
        let seen = self.seen_from(&invoker.place).await?;
        let title = self.title(arguments.get("name").map(String::as_str), &invoker.place, &seen);
        if let Some(list) = title.among(&seen) {
            return self.board(list, &seen, None).await;
        }
        let mut lines = match title.key == MatchKey::shopping() {
            true => vec![words.list_title(&title.name, words.whose(title.audience), 0), words.list_is_empty()],
            false => vec![words.no_such_list(literal(&title.name, ITEM_WIDTH))],
        };
        lines.extend(self.other_lists(&title, &seen));
        Ok(Post::text(lines.join("\n")))
    }

    /// An action is `<list>:<verb>:<page>` or `<list>:<verb>:<page>:<item>`.
    async fn press(&self, invoker: &Invoker, press: &Press) -> StoreResult<Pressed> {
        let seen = self.seen_from(&invoker.place).await?;
        let parts: Vec<_> = press.action.split(':').collect();
        let [list, verb, page, item @ ..] = parts.as_slice() else { return Ok(Pressed::Stale) };
        let Some(list) = seen.iter().find(|seen| list.parse() == Ok(seen.id)) else { return Ok(Pressed::Stale) };
        match (*verb, item.first().and_then(|id| id.parse().ok())) {
            ("tick", Some(item)) => self.tap(&list.title, Tap::Tick(item), &invoker.member).await?,
            ("untick", Some(item)) => self.tap(&list.title, Tap::Untick(item), &invoker.member).await?,
            ("clear", None) => self.tap(&list.title, Tap::ClearTicked, &invoker.member).await?,
            ("show", None) => {}
            _ => return Ok(Pressed::Stale),
        }
        Ok(Pressed::Replace(self.board(list, &seen, page.parse().ok()).await?))
    }
}

impl Lists {
    async fn tap(&self, title: &Title, tap: Tap, by: &Member) -> StoreResult<()> {
        retry_while_stale(|| self.try_tap(title, tap, by)).await
    }

    async fn try_tap(&self, title: &Title, tap: Tap, by: &Member) -> StoreResult<Option<()>> {
        let (read, now) = (self.store.items(title).await?, self.now());
        let swap = |item: &Item| match tap {
            Tap::Tick(id) if item.id == id && item.is_open() => {
                Some(Swap::replace(item.clone(), item.ticked(by.id, now)))
            }
            Tap::Untick(id) if item.id == id && !item.is_open() => {
                Some(Swap::replace(item.clone(), Item { done_at: None, done_by: None, ..item.clone() }))
            }
            Tap::ClearTicked if !item.is_open() => Some(Swap::remove(item.clone())),
            _ => None,
        };
        let swaps: Vec<_> = read.iter().filter_map(swap).collect();
        let Some(first) = swaps.first() else { return Ok(Some(())) };
        let note = first.after.as_ref().map(|item| {
            let verb = if item.is_open() { "unticked" } else { "ticked" };
            Note::for_running(title.audience, format!("{} {verb} {} on {}", by.name, item.text, label(title)), now)
        });
        let updated = self.store.update_list(ListUpdate { note, ..self.update_of(title.clone(), read, swaps) }).await?;
        Ok((updated != Updated::Stale).then_some(()))
    }

    /// Ticked items keep their place, so that no button moves under the thumb.
    /// Without a page, it opens at the first item that is left.
    async fn board(&self, list: &List, seen: &[List], page: Option<usize>) -> StoreResult<Post> {
        let (words, title) = (self.words, &list.title);
        let mut items = self.store.items(title).await?;
        items.retain(|item| self.is_shown(item));
        let open = items.iter().filter(|item| item.is_open()).count();
        let first_open = items.iter().position(Item::is_open).unwrap_or_default();
        let pages = Pages::new(items.len(), PAGE, page.unwrap_or(first_open / PAGE));
        let page = pages.current;
        let button = |action: String, label| Button::new(CONTROLS, action, label, Tone::Neutral);

        let heading = words.list_title(literal(&title.name, ITEM_WIDTH), words.whose(title.audience), open);
        let mut lines = vec![pages.heading(heading, words)];
        let mut buttons = Vec::new();
        for item in items.iter().skip(pages.first_row()).take(PAGE) {
            let (mark, verb) = if item.is_open() { ("⬜", "tick") } else { ("✅", "untick") };
            lines.push(format!("{mark} {}", self.row(item)));
            let label = format!("{mark} {}", preview(&item.text, ITEM_WIDTH));
            buttons.push(button(format!("{}:{verb}:{page}:{}", list.id, item.id), label));
        }
        lines.extend(items.is_empty().then(|| words.list_is_empty()));
        lines.extend(self.other_lists(title, seen));

        buttons.extend(pages.turns(CONTROLS, &format!("{}:show", list.id), words));
        buttons.push(button(format!("{}:show:{page}", list.id), words.refresh_list()));
        buttons.extend((open < items.len()).then(|| button(format!("{}:clear:0", list.id), words.clear_ticked())));
        if let Some(List { id, title, .. }) = title.namesake(seen) {
            buttons.push(button(format!("{id}:show:0"), format!("{} ({})", title.name, words.whose(title.audience))));
        }
        Ok(Post { buttons, ..Post::text(lines.join("\n")) })
    }

    /// With who is to do it and when, or else with who added it.
    fn row(&self, item: &Item) -> String {
        if item.who.is_none() && item.due.is_none() {
            let added_by = literal(&self.members.named(item.added_by).name, MEMBER_WIDTH);
            return format!("{} · {added_by}", literal(&item.text, ITEM_WIDTH));
        }
        // The item gets the room that who and when leave, as measured with its text cut to nothing.
        let details = width(&self.spoken_item(item, 1));
        let row = self.spoken_item(item, LINE_WIDTH.saturating_sub(details).max(SHORTEST_ITEM_WIDTH));
        preview(&row, LINE_WIDTH).into_owned()
    }

    fn other_lists(&self, shown: &Title, seen: &[List]) -> Option<String> {
        let others = seen.iter().filter(|list| list.open > 0 && Some(*list) != shown.among(seen));
        let names: Vec<_> = others.map(|list| list.title.name.as_str()).collect();
        (!names.is_empty()).then(|| self.words.other_lists(literal(&names.join(", "), NAMES_WIDTH)))
    }
}
