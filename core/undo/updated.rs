//! For stores that make a change only if its things are still as they were read.

use super::ChangeId;
use crate::base::StoreError;

/// How often a change is worked out anew when someone else keeps getting in between.
const TRIES: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Updated {
    /// With the id of its undo record, if it has one.
    Stored(Option<ChangeId>),
    /// Something in it is no longer as it was read, so none of it was stored.
    Stale,
}

/// Repeats `attempt`, which reads, works out a change and stores it, for as long as it gives `None` for "stale".
///
/// # Errors
/// Its own, or that it was stale every time.
pub async fn retry_while_stale<T, E, F>(attempt: impl Fn() -> F) -> Result<T, E>
where
    E: From<StoreError>,
    F: Future<Output = Result<Option<T>, E>>,
{
    for _ in 0..TRIES {
        if let Some(done) = attempt().await? {
            return Ok(done);
        }
    }
    Err(StoreError("it kept changing meanwhile; try again".into()).into())
}
