//! Who can view each channel.

use rusqlite::Transaction;
use u1z_core::members::{Channels, KnownChannel};

use super::columns::{Json, Text};

pub(super) fn load(tx: &Transaction) -> rusqlite::Result<Channels> {
    let mut query = tx.prepare_cached("SELECT id, viewers, has_been_closed, is_out_of_reach FROM channels")?;
    let rows = query.query_map([], |row| {
        let (Text(id), Json(viewers), has_been_closed, is_out_of_reach) = row.try_into()?;
        Ok((id, KnownChannel { viewers, has_been_closed, is_out_of_reach }))
    })?;
    rows.collect::<Result<_, _>>().map(Channels)
}

pub(super) fn save(tx: &Transaction, channels: &Channels) -> rusqlite::Result<()> {
    let stored = load(tx)?;
    let mut replace =
        tx.prepare_cached("REPLACE INTO channels (id, viewers, has_been_closed, is_out_of_reach) VALUES (?, ?, ?, ?)")?;
    for (id, channel) in channels.0.iter().filter(|(id, channel)| stored.0.get(id) != Some(channel)) {
        replace.execute((Text(id), Json(&channel.viewers), channel.has_been_closed, channel.is_out_of_reach))?;
    }
    Ok(())
}
