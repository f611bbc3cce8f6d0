//! Where the home is.

use async_trait::async_trait;

use super::port::Coordinates;
use crate::base::StoreResult;
use crate::undo::{ChangeId, NewChange, UndoOutcome};

#[async_trait]
pub trait HomeStore: Send + Sync {
    async fn home(&self) -> StoreResult<Option<Coordinates>>;

    async fn set_home(&self, home: Coordinates, change: NewChange) -> StoreResult<ChangeId>;

    /// Puts `before` back and marks the change as undone, if the home is still at `after`.
    async fn restore_home(
        &self,
        change: ChangeId,
        before: Option<Coordinates>,
        after: Coordinates,
    ) -> StoreResult<UndoOutcome>;
}
