//! The `list` tool.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Change, Item, List, Lists, MatchKey, Title};
use crate::base::Caller;
use crate::base::text::one_line;
use crate::tool::{Permit, Plan, Tool, ToolError, ToolResult};

const MOST_ITEMS: usize = 1000;
const MOST_LISTS: usize = 100;
const LONGEST_ITEM: usize = 300;
const LONGEST_NAME: usize = 50;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    action: Action,
    /// Default 장보기
    name: Option<String>,
    /// e.g. 우유 2개
    #[serde(default)]
    items: Vec<String>,
    /// Default: new lists are private in a DM
    shared: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Add,
    Done,
    Remove,
    Show,
}

type Said = Result<String, ToolError>;

#[async_trait]
impl Tool for Lists {
    const NAME: &'static str = "list";
    const DESCRIPTION: &'static str = "Shopping, to-do and other lists.";
    type Args = Args;

    fn plan(&self, _caller: &Caller, args: &Args) -> Plan {
        if args.action == Action::Show { Plan::read() } else { Plan::write() }
    }

    async fn call(&self, caller: &Caller, _permit: &dyn Permit, args: Args) -> ToolResult {
        let texts = checked(&args)?;
        let seen = self.seen_from(caller.place.scope).await?;
        let mut title = self.title(args.name.as_deref(), caller.place.scope, &seen);
        if let Some(shared) = args.shared {
            title.owner = (!shared).then_some(caller.member.id);
        }
        let in_sight = title.owner.is_none() || title.owner == caller.place.scope.member();
        let said = match (args.action, title.among(&seen)) {
            (Action::Add, _) => self.add(caller, &title, texts, in_sight).await?,
            _ if !in_sight => return Err(ToolError::new("Private lists can be read and changed only in a DM.")),
            (Action::Show, Some(list)) => self.show(list).await? + &others(&title, &seen),
            (_, None) if title.key == MatchKey::shopping() => {
                format!("{} is empty.{}", label(&title), others(&title, &seen))
            }
            (_, None) => {
                return Err(ToolError(format!("There is no list {} here.{}", title.name, others(&title, &seen))));
            }
            (Action::Remove, Some(list)) if texts.is_empty() => self.discard(list).await?,
            (action, Some(list)) => self.strike(list, action, &texts).await?,
        };
        let namesake = title.namesake(&seen).filter(|_| args.action != Action::Show);
        let note = namesake.map(|list| format!("\n{} is another list, and is unchanged.", label(&list.title)));
        Ok((said + &note.unwrap_or_default()).into())
    }
}

impl Lists {
    async fn add(&self, caller: &Caller, title: &Title, texts: Vec<String>, in_sight: bool) -> Said {
        let mut siblings = self.store.lists(title.owner).await?;
        siblings.retain(|list| list.title.owner == title.owner);
        if siblings.len() >= MOST_LISTS && title.among(&siblings).is_none() && title.key != MatchKey::shopping() {
            return Err(ToolError(format!("There are {MOST_LISTS} lists already. Remove one first.")));
        }
        let list = label(title);
        let added = self.store.add_items(title.clone(), texts.clone(), caller.member.id, MOST_ITEMS).await?;
        let full = || ToolError(format!("Nothing was added: {list} can hold {MOST_ITEMS} open items."));
        let added = added.ok_or_else(full)?;
        // In a channel, "already there" would tell what a private list holds.
        let with = |new| texts.iter().zip(&added).filter(move |(_, added)| (**added || !in_sight) == new);
        let lines = [("Added", true), ("Already there", false)]
            .map(|(heading, new)| line(heading, with(new).map(|(text, _)| text.as_str())));
        Ok(format!("{list}{}", lines.concat()))
    }

    async fn show(&self, list: &List) -> Said {
        let items = self.items_in_sight(list).await?;
        let (open, done): (Vec<_>, Vec<_>) = items.iter().partition(|item| item.done_at.is_none());
        let row = |item: &&Item| format!("\n- {} (added by {})", item.text, self.members.named(item.added_by).name);
        let rows: String = open.iter().map(row).collect();
        let done = line("Done in the last day", done.iter().map(|item| item.text.as_str()));
        Ok(format!("{}: {} open{rows}{done}", label(&list.title), open.len()))
    }

    /// Ticks or removes the items that `texts` name.
    async fn strike(&self, list: &List, action: Action, texts: &[String]) -> Said {
        let items = self.items_in_sight(list).await?;
        let keyed: Vec<_> = items.iter().map(|item| (MatchKey::of(&item.text), item)).collect();
        let (mut found, mut missing) = (Vec::new(), Vec::new());
        for text in texts {
            match named(&keyed, &MatchKey::of(text)) {
                Some(item) => found.push(item),
                None => missing.push(text.as_str()),
            }
        }
        let ids = found.iter().map(|item| item.id).collect();
        let (heading, change) = match action {
            Action::Done => ("Done", Change::Tick(ids, self.clock.now())),
            _ => ("Removed", Change::Remove(ids)),
        };
        self.change(list, change).await?;
        let struck = line(heading, found.iter().map(|item| item.text.as_str()));
        Ok(match missing.is_empty() {
            true => label(&list.title) + &struck,
            false => self.show(list).await? + &struck + &line("No one item matches", missing.into_iter()),
        })
    }

    /// A call that merely forgot its `items` must not wipe a list.
    async fn discard(&self, list: &List) -> Said {
        if list.open > 0 {
            return Err(ToolError::new("Give the `items` to remove. Without them, only a finished list is removed."));
        }
        self.change(list, Change::Discard).await?;
        Ok(format!("Removed the list {}.", label(&list.title)))
    }
}

/// The items as they would be stored.
fn checked(args: &Args) -> Result<Vec<String>, ToolError> {
    let longer = |text: &str, most| text.encode_utf16().nth(most).is_some();
    if args.items.len() > MOST_ITEMS {
        return Err(ToolError(format!("Give at most {MOST_ITEMS} items.")));
    }
    if args.name.as_ref().is_some_and(|name| longer(&one_line(name), LONGEST_NAME)) {
        return Err(ToolError(format!("A list's name has at most {LONGEST_NAME} characters.")));
    }
    let texts = args.items.iter().map(|text| one_line(text));
    let texts: Vec<_> = texts.filter(|text| !MatchKey::of(text).0.is_empty()).collect();
    if texts.iter().any(|text| longer(text, LONGEST_ITEM)) {
        return Err(ToolError(format!("Nothing changed: an item has at most {LONGEST_ITEM} characters.")));
    }
    if texts.is_empty() && (matches!(args.action, Action::Add | Action::Done) || !args.items.is_empty()) {
        return Err(ToolError::new("Give at least one item in `items`."));
    }
    Ok(texts)
}

/// The item with that text, or else the only one that is an amount of it. An open one comes before a ticked one.
fn named<'a>(items: &[(MatchKey, &'a Item)], wanted: &MatchKey) -> Option<&'a Item> {
    let open = items.iter().any(|(key, item)| item.done_at.is_none() && (key == wanted || key.is_amount_of(wanted)));
    let items = items.iter().filter(|(_, item)| item.done_at.is_none() == open);
    let mut amounts = items.clone().filter(|(key, _)| key.is_amount_of(wanted));
    let only_amount = amounts.next().filter(|_| amounts.next().is_none());
    items.clone().find(|(key, _)| key == wanted).or(only_amount).map(|(_, item)| *item)
}

fn label(title: &Title) -> String {
    format!("{} ({})", title.name, if title.owner.is_some() { "private" } else { "the family's" })
}

fn others(shown: &Title, seen: &[List]) -> String {
    let others = seen.iter().filter(|list| Some(*list) != shown.among(seen));
    let labels: Vec<_> = others.map(|list| format!("{} {} open", label(&list.title), list.open)).collect();
    line("Other lists", labels.iter().map(String::as_str))
}

/// A further line, unless there is nothing to put on it.
fn line<'a>(heading: &str, texts: impl Iterator<Item = &'a str>) -> String {
    let texts: Vec<_> = texts.collect();
    if texts.is_empty() { String::new() } else { format!("\n{heading}: {}", texts.join("; ")) }
}
