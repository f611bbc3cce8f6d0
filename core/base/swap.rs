//! A stored thing before and after a change.

use serde::{Deserialize, Serialize};

/// A store makes the change only if it still holds `before`, and undoing it is the same swap the other way round.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Swap<T> {
    /// `None` for a new thing.
    pub before: Option<T>,
    /// `None` removes it.
    pub after: Option<T>,
}

impl<T> Swap<T> {
    pub fn add(after: T) -> Self {
        Self { before: None, after: Some(after) }
    }

    pub fn replace(before: T, after: T) -> Self {
        Self { before: Some(before), after: Some(after) }
    }

    pub fn remove(before: T) -> Self {
        Self { before: Some(before), after: None }
    }

    pub fn reversed(self) -> Self {
        Self { before: self.after, after: self.before }
    }

    /// The thing as it ends up, or as it was if it is removed.
    pub fn latest(&self) -> &T {
        self.after.as_ref().or(self.before.as_ref()).expect("a swap has a thing on at least one side")
    }
}
