//! The arguments of the `list` tool.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::text::{one_line, width};
use crate::base::{Caller, MatchKey, UserId};
use crate::lists::item::{Deadline, Item};
use crate::members::Members;
use crate::tool::ToolError;

pub(super) const MOST_ITEMS: usize = 1000;
pub(super) const LONGEST_ITEM: usize = 300;
const LONGEST_NAME: usize = 50;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    pub(super) action: Action,
    /// Default 장보기
    pub(super) name: Option<String>,
    /// Part of one finds it
    #[serde(default)]
    items: Vec<String>,
    /// change: new wording
    text: Option<String>,
    /// A member
    who: Option<String>,
    /// 2027-03-05
    due: Option<String>,
    /// Default: private in a DM
    pub(super) shared: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Action {
    Add,
    Change,
    Done,
    Remove,
    Show,
}

/// What a call says about items, checked. In `who` and `due`, the inner `None` clears it.
pub(super) struct ItemRequest {
    pub items: Vec<String>,
    pub text: Option<String>,
    who: Option<Option<UserId>>,
    due: Option<Option<Deadline>>,
}

impl Action {
    pub fn uses(self) -> &'static [&'static str] {
        match self {
            Self::Add => &["action", "name", "items", "who", "due", "shared"],
            Self::Change => &["action", "name", "items", "text", "who", "due", "shared"],
            Self::Done | Self::Remove => &["action", "name", "items", "shared"],
            Self::Show => &["action", "name", "shared"],
        }
    }
}

impl Args {
    pub(super) fn checked(&self, caller: &Caller, members: &Members) -> Result<ItemRequest, ToolError> {
        if self.items.len() > MOST_ITEMS {
            return Err(ToolError(format!("Give at most {MOST_ITEMS} items.")));
        }
        if self.name.as_ref().is_some_and(|name| width(&one_line(name)) > LONGEST_NAME) {
            return Err(ToolError(format!("A list's name has at most {LONGEST_NAME} characters.")));
        }
        let tidy = |text: &String| Some(one_line(text)).filter(|text| !MatchKey::of(text).0.is_empty());
        let (items, text): (Vec<_>, _) =
            (self.items.iter().filter_map(tidy).collect(), self.text.as_ref().and_then(tidy));
        if items.iter().chain(&text).any(|text| width(text) > LONGEST_ITEM) {
            return Err(ToolError(format!("Nothing changed: an item has at most {LONGEST_ITEM} characters.")));
        }
        let needs_items = matches!(self.action, Action::Add | Action::Change | Action::Done);
        if items.is_empty() && (needs_items || !self.items.is_empty()) {
            return Err(ToolError::new("Give at least one item in `items`."));
        }
        if self.action == Action::Change && text.is_none() && self.who.is_none() && self.due.is_none() {
            return Err(ToolError::new("Give what to change: `text`, `who` or `due`."));
        }
        if text.is_some() && items.len() > 1 {
            return Err(ToolError::new("`text` rewords one item. Make a call for each."));
        }
        let who = self.who.as_deref().map(|who| match MatchKey::of(who) {
            key if key.0 == "none" => Ok(None),
            key if key.means_me() => Ok(Some(caller.member.id)),
            _ => members.called(who).map(|member| Some(member.id)),
        });
        let due = self.due.as_deref().map(|due| match due.trim().to_lowercase().as_str() {
            "none" => Ok(None),
            _ => due.parse().map(Some).map_err(ToolError::new),
        });
        Ok(ItemRequest { items, text, who: who.transpose()?, due: due.transpose()? })
    }
}

impl ItemRequest {
    /// `item` with whatever is given, and the rest as it is.
    pub fn applied_to(&self, item: &Item) -> Item {
        Item {
            text: self.text.clone().unwrap_or_else(|| item.text.clone()),
            who: self.who.unwrap_or(item.who),
            due: self.due.unwrap_or(item.due),
            ..item.clone()
        }
    }
}
