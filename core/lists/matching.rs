//! Finding the item that some words mean.

use super::item::Item;
use crate::base::MatchKey;

pub(super) enum Found<'a> {
    One(&'a Item),
    Several(Vec<&'a Item>),
    None,
}

/// Items with their keys, which are costly to work out.
pub(super) struct Matcher<'a>(Vec<(MatchKey, &'a Item)>);

impl<'a> Matcher<'a> {
    pub fn new(items: impl IntoIterator<Item = &'a Item>) -> Self {
        Self(items.into_iter().map(|item| (MatchKey::of(&item.text), item)).collect())
    }

    /// The closest kind of match decides: `우유` is `우유` before `우유 2개`, and that before `우유 식빵`.
    /// A ticked `우유 2개` also comes before an open `우유 식빵`, so that saying it twice ticks nothing else.
    pub fn find(&self, words: &str) -> Found<'a> {
        let wanted = MatchKey::of(words);
        let closeness = |key: &MatchKey, item: &Item| match item.is_open() {
            true if *key == wanted => Some(0),
            true if key.is_amount_of(&wanted) => Some(1),
            false if *key == wanted => Some(2),
            false if key.is_amount_of(&wanted) => Some(3),
            true => key.0.contains(&wanted.0).then_some(4),
            false => key.0.contains(&wanted.0).then_some(5),
        };
        let matches: Vec<_> = self.0.iter().filter_map(|(key, item)| Some((closeness(key, item)?, *item))).collect();
        let closest = matches.iter().map(|(closeness, _)| *closeness).min();
        let items: Vec<_> = matches.into_iter().filter(|(it, _)| Some(*it) == closest).map(|(_, item)| item).collect();
        match items[..] {
            [] => Found::None,
            [only] => Found::One(only),
            _ => Found::Several(items),
        }
    }
}
