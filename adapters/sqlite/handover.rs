//! Giving one person's rows to another.

use u1z_core::base::{Address, Scope, StoreResult, UserId};

use super::columns::Text;
use super::{Database, calendar, lists, schedule};

impl Database {
    /// Afterwards nothing is left of `from`, who is no longer among the people.
    pub async fn hand_over(&self, from: UserId, to: UserId) -> StoreResult<()> {
        self.write(move |tx| {
            lists::adopt(tx, from, to)?;
            schedule::adopt(tx, from, to)?;
            calendar::adopt(tx, from, to)?;
            let scopes = [from, to].map(|id| Text(Scope::Member(id)));
            tx.execute("UPDATE conversations SET scope = ?2, ended = 1 WHERE scope = ?1", (&scopes[0], &scopes[1]))?;
            let addresses = [from, to].map(|id| Text(Address::Member(id)));
            tx.execute("UPDATE outbox SET address = ?2 WHERE address = ?1", (&addresses[0], &addresses[1]))?;
            tx.execute("DELETE FROM people WHERE id = ?", [Text(from)]).map(drop)
        })
        .await
    }
}
