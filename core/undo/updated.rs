//! For stores that make a change only if its things are still as they were read.

use super::ChangeId;
use crate::base::StoreError;

/// How often a change is worked out anew when someone else keeps getting in between.
pub const TRIES: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Updated {
    /// With the id of its undo record, if it has one.
    Stored(Option<ChangeId>),
    /// Something in it is no longer as it was read, so none of it was stored.
    Stale,
}

pub fn kept_changing() -> StoreError {
    StoreError("it kept changing meanwhile; try again".into())
}
