//! The `list` tool.

mod args;
mod edits;
mod wording;

use async_trait::async_trait;

use super::Lists;
use super::changes::{ListChange, ListFate};
use super::item::Item;
use super::matching::{Found, Matcher};
use super::store::{List, Title};
use super::views::label;
use crate::base::{Audience, Caller, MatchKey, Swap, Visible};
use crate::tool::{Output, Permit, Plan, Tool, ToolError, ToolResult};
use crate::undo::{Author, retry_while_stale};
use args::{Action, Args, ItemRequest, LONGEST_ITEM};
use edits::Edits;
use wording::{others, past_tense};

const MOST_LISTS: usize = 100;

#[async_trait]
impl Tool for Lists {
    const NAME: &'static str = "list";
    const DESCRIPTION: &'static str = "Shopping, to-do and other lists.";
    const TAKES_LAST: bool = true;
    type Args = Args;

    fn uses(&self, args: &Args) -> Option<&'static [&'static str]> {
        Some(args.action.uses())
    }

    fn plan(&self, _caller: &Caller, args: &Args) -> Plan {
        if args.action == Action::Show { Plan::read() } else { Plan::write() }
    }

    async fn call(&self, caller: &Caller, _permit: &dyn Permit, args: Args) -> ToolResult {
        let request = args.checked(caller, &self.members)?;
        retry_while_stale(|| self.try_call(caller, &args, &request)).await
    }
}

impl Lists {
    /// `None` if someone changed the list meanwhile, and it must be tried again.
    async fn try_call(&self, caller: &Caller, args: &Args, request: &ItemRequest) -> Result<Option<Output>, ToolError> {
        let seen = self.seen_from(&caller.place).await?;
        let title = self.list_meant(caller, args, request, &seen).await?;
        let is_seen_here = self.members.visible_from(&caller.place).includes(title.audience);
        if args.action != Action::Add {
            if !is_seen_here {
                return Err(ToolError::new("Private lists can be read and changed only in a DM."));
            }
            if title.among(&seen).is_none() && title.key != MatchKey::shopping() {
                return Err(ToolError(format!("There is no list {} here.{}", title.name, others(&title, &seen))));
            }
        }
        let read = self.store.items(&title).await?;
        let (mut edits, list) = match args.action {
            Action::Show => return Ok(Some((self.shown(&title, &read) + &others(&title, &seen)).into())),
            Action::Add => {
                (self.additions(&read, request, caller.member.id).await?, self.fate_on_adding(&title).await?)
            }
            Action::Remove if request.items.is_empty() => (emptied(&read)?, ListFate::Removed),
            action => (self.edits(action, &read, request, caller.member.id), ListFate::Kept),
        };
        if !is_seen_here {
            // In a channel, "already there" would tell what a private list holds.
            let as_if_new = self.additions(&[], request, caller.member.id).await?;
            edits = Edits { swaps: edits.swaps, ..as_if_new };
        }
        if edits.named.is_empty() && list != ListFate::Removed {
            let why = format!("Nothing changed. {}", edits.remarks.join("\n"));
            return match args.action {
                Action::Add => Ok(Some(format!("{}\n{why}", label(&title)).into())),
                _ => Err(ToolError(format!("{why}\n{}{}", self.shown(&title, &read), others(&title, &seen)))),
            };
        }
        let items: Vec<_> = edits.named.iter().map(|item| self.model_line(item, LONGEST_ITEM)).collect();
        let said = match args.action {
            _ if list == ListFate::Removed => format!("Removed the list {}.", label(&title)),
            action => format!("{}\n{}: {}", label(&title), past_tense(action), items.join("; ")),
        };
        // A `shared: false` that the model merely filled in must not take the milk off the family's list unnoticed.
        let is_own_shopping = title.key == MatchKey::shopping() && title.audience != Audience::Household;
        let namesake = title.namesake(&seen).filter(|_| args.shared != Some(true)).map(|list| label(&list.title));
        let other = namesake.or_else(|| is_own_shopping.then(|| "The family's shopping list".into()));
        edits.remarks.extend(other.map(|other| format!("{other} is another list, and is unchanged.")));

        let summary = self.receipt(args.action, &title, &edits, list);
        let change = ListChange { title, items: edits.swaps, list };
        let receipt = self.store_change(Author::of_call(caller, self.now()), read, change, summary).await?;
        Ok(receipt.map(|receipt| edits.remarks.iter().fold(Output::changed(said, receipt), Output::with_remark)))
    }

    /// The one that `name` and `shared` say. Without them, an item that is not shopping is sought on the others.
    async fn list_meant(
        &self,
        caller: &Caller,
        args: &Args,
        request: &ItemRequest,
        seen: &[List],
    ) -> Result<Title, ToolError> {
        let mut title = self.title(args.name.as_deref(), &caller.place, seen);
        if args.shared.is_some() {
            title.audience = self.members.audience_of_new(&caller.place, caller.member.id, args.shared);
        }
        let may_be_another = args.name.is_none() && args.shared.is_none() && args.action != Action::Add;
        if !may_be_another || request.items.is_empty() || self.has_any(&title, request).await? {
            return Ok(title.among(seen).map_or(title.clone(), |list| list.title.clone()));
        }
        let mut holders = Vec::new();
        for list in seen.iter().filter(|list| list.open > 0) {
            if self.has_any(&list.title, request).await? {
                holders.push(&list.title);
            }
        }
        match holders[..] {
            [] => Ok(title),
            [only] => Ok(only.clone()),
            _ => {
                let labels: Vec<_> = holders.into_iter().map(label).collect();
                Err(ToolError(format!("Nothing changed. Give the list's `name`: {}.", labels.join(" or "))))
            }
        }
    }

    async fn has_any(&self, title: &Title, request: &ItemRequest) -> Result<bool, ToolError> {
        let items = self.store.items(title).await?;
        let matcher = Matcher::new(items.iter().filter(|item| self.is_shown(item)));
        Ok(request.items.iter().any(|words| !matches!(matcher.find(words), Found::None)))
    }

    async fn fate_on_adding(&self, title: &Title) -> Result<ListFate, ToolError> {
        let mut siblings = self.store.lists(Visible::household_and([title.audience])).await?;
        siblings.retain(|list| list.title.audience == title.audience);
        if title.among(&siblings).is_some() {
            return Ok(ListFate::Kept);
        }
        if siblings.len() >= MOST_LISTS && title.key != MatchKey::shopping() {
            return Err(ToolError(format!("There are {MOST_LISTS} lists already. Remove one first.")));
        }
        Ok(ListFate::Made)
    }
}

/// A call that merely forgot its `items` must not wipe a list.
fn emptied(items: &[Item]) -> Result<Edits, ToolError> {
    if items.iter().any(Item::is_open) {
        return Err(ToolError::new("Give the `items` to remove. Without them, only a finished list is removed."));
    }
    Ok(Edits { swaps: items.iter().cloned().map(Swap::remove).collect(), ..Edits::default() })
}
