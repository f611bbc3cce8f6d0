//! Changes that wait for approval.

use async_trait::async_trait;
use rusqlite::Transaction;
use u1z_core::base::StoreResult;
use u1z_core::gate::{Ending, RequestStore, WaitingRequest};
use u1z_core::outbox::Outgoing;

use crate::sqlite::columns::Json;
use crate::sqlite::{Database, inbox, notes, outbox, undo};

/// Erases the requests for which `is_forgotten` holds. Their buttons then do nothing.
pub fn erase(tx: &Transaction, is_forgotten: impl Fn(&WaitingRequest) -> bool) -> rusqlite::Result<()> {
    all(tx)?.iter().filter(|request| is_forgotten(request)).try_for_each(|request| delete(tx, &request.asked.id))
}

fn all(tx: &Transaction) -> rusqlite::Result<Vec<WaitingRequest>> {
    let mut query = tx.prepare_cached("SELECT request FROM approval_requests ORDER BY rowid")?;
    query.query_map([], |row| Ok(row.get::<_, Json<_>>(0)?.0))?.collect()
}

fn delete(tx: &Transaction, id: &str) -> rusqlite::Result<()> {
    tx.execute("DELETE FROM approval_requests WHERE id = ?", [id]).map(drop)
}

#[async_trait]
impl RequestStore for Database {
    async fn requests(&self) -> StoreResult<Vec<WaitingRequest>> {
        self.read(all).await
    }

    async fn add_request(&self, request: WaitingRequest) -> StoreResult<()> {
        let row = (request.asked.id.clone(), Json(request));
        self.write(|tx| tx.execute("INSERT INTO approval_requests (id, request) VALUES (?, ?)", row).map(drop)).await
    }

    async fn update_request(&self, request: WaitingRequest, posts: Vec<Outgoing>) -> StoreResult<()> {
        self.write(move |tx| {
            let row = (Json(&request), &request.asked.id);
            let is_kept = tx.execute("UPDATE approval_requests SET request = ? WHERE id = ?", row)? == 1;
            if is_kept { outbox::enqueue(tx, &posts) } else { Ok(()) }
        })
        .await
    }

    async fn close_request(&self, request: &WaitingRequest, ending: Ending) -> StoreResult<()> {
        let (id, made) = (request.asked.id.clone(), request.made_changes());
        self.write(move |tx| {
            delete(tx, &id)?;
            undo::put_on_one_receipt(tx, &made)?;
            notes::leave(tx, &ending.note)?;
            ending.follow_up.iter().try_for_each(|message| inbox::accept(tx, message))?;
            outbox::enqueue(tx, &ending.posts)
        })
        .await
    }
}
