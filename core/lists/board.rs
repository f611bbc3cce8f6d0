//! `/list`: a list to tick off by tapping.

use async_trait::async_trait;

use super::{Change, Item, List, Lists, MatchKey, Title};
use crate::base::StoreResult;
use crate::base::text::preview;
use crate::chat::{
    Arguments, Button, CommandSpec, Controls, Field, Input, Invoker, Pages, Post, Press, Pressed, Tone, literal,
};

const CONTROLS: &str = "list";
/// A post holds 25 buttons, and up to five are not items.
const PAGE: usize = 20;
/// With these widths a full page fits one message.
const ITEM_WIDTH: usize = 60;
const MEMBER_WIDTH: usize = 16;
const NAMES_WIDTH: usize = 150;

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

    async fn command(&self, asker: &Invoker, _name: &str, arguments: &Arguments) -> StoreResult<Post> {
        let seen = self.seen_from(asker.place.scope).await?;
        let title = self.title(arguments.get("name").map(String::as_str), asker.place.scope, &seen);
        if let Some(list) = title.among(&seen) {
            return self.board(list, &seen, None).await;
        }
        let mut lines = match title.key == MatchKey::shopping() {
            true => vec![self.words.list_title(&title.name, title.whose(self.words), 0), self.words.list_is_empty()],
            false => vec![self.words.no_such_list(literal(&title.name, ITEM_WIDTH))],
        };
        lines.extend(self.other_lists(&title, &seen));
        Ok(Post::text(lines.join("\n")))
    }

    /// An action is `<list>:<verb>:<page>` or `<list>:<verb>:<page>:<item>`.
    async fn press(&self, asker: &Invoker, press: &Press) -> StoreResult<Pressed> {
        let seen = self.seen_from(asker.place.scope).await?;
        let parts: Vec<_> = press.action.split(':').collect();
        let [list, verb, page, item @ ..] = parts.as_slice() else { return Ok(Pressed::Stale) };
        let Some(list) = seen.iter().find(|seen| list.parse() == Ok(seen.id)) else { return Ok(Pressed::Stale) };
        // A button says what it does, not "toggle": two people may tap the same item on posts of different ages.
        match (*verb, item.first().and_then(|id| id.parse().ok())) {
            ("tick", Some(item)) => self.change(list, Change::Tick(vec![item], self.clock.now())).await?,
            ("untick", Some(item)) => self.change(list, Change::Untick(item)).await?,
            ("clear", None) => self.change(list, Change::ClearTicked(self.clock.now())).await?,
            ("show", None) => {}
            _ => return Ok(Pressed::Stale),
        }
        Ok(Pressed::Replace(self.board(list, &seen, page.parse().ok()).await?))
    }
}

impl Lists {
    /// Ticked items keep their place, so that no button moves under the thumb.
    /// Without a page, it opens at the first item that is left.
    async fn board(&self, list: &List, seen: &[List], page: Option<usize>) -> StoreResult<Post> {
        let (words, title) = (self.words, &list.title);
        let items = self.items_in_sight(list).await?;
        let is_open = |item: &Item| item.done_at.is_none();
        let open = items.iter().filter(|item| is_open(item)).count();
        let first_open = items.iter().position(is_open).unwrap_or_default();
        let pages = Pages::new(items.len(), PAGE, page.unwrap_or(first_open / PAGE));
        let page = pages.current;
        let button = |action: String, label| Button::new(CONTROLS, action, label, Tone::Neutral);

        let heading = words.list_title(literal(&title.name, ITEM_WIDTH), title.whose(words), open);
        let mut lines = vec![pages.heading(heading, words)];
        let mut buttons = Vec::new();
        for item in items.iter().skip(pages.first_row()).take(PAGE) {
            let (mark, verb) = if is_open(item) { ("⬜", "tick") } else { ("✅", "untick") };
            let added_by = literal(&self.members.named(item.added_by).name, MEMBER_WIDTH);
            lines.push(format!("{mark} {} · {added_by}", literal(&item.text, ITEM_WIDTH)));
            let label = format!("{mark} {}", preview(&item.text, ITEM_WIDTH));
            buttons.push(button(format!("{}:{verb}:{page}:{}", list.id, item.id), label));
        }
        lines.extend(items.is_empty().then(|| words.list_is_empty()));
        lines.extend(self.other_lists(title, seen));

        buttons.extend(pages.turns(CONTROLS, &format!("{}:show", list.id), words));
        buttons.push(button(format!("{}:show:{page}", list.id), words.refresh_list()));
        buttons.extend((open < items.len()).then(|| button(format!("{}:clear:0", list.id), words.clear_ticked())));
        if let Some(List { id, title, .. }) = title.namesake(seen) {
            buttons.push(button(format!("{id}:show:0"), format!("{} ({})", title.name, title.whose(words))));
        }
        Ok(Post { buttons, ..Post::text(lines.join("\n")) })
    }

    fn other_lists(&self, shown: &Title, seen: &[List]) -> Option<String> {
        let others = seen.iter().filter(|list| list.open > 0 && Some(*list) != shown.among(seen));
        let names: Vec<_> = others.map(|list| list.title.name.as_str()).collect();
        (!names.is_empty()).then(|| self.words.other_lists(literal(&names.join(", "), NAMES_WIDTH)))
    }
}
