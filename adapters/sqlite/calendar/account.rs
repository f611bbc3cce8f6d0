//! What is kept about the calendar account, besides its events.

use std::collections::BTreeMap;

use async_trait::async_trait;
use rusqlite::OptionalExtension;
use u1z_core::base::StoreResult;
use u1z_core::calendar::AccountStore;
use u1z_core::outbox::Outgoing;

use crate::sqlite::{Database, outbox};

#[async_trait]
impl AccountStore for Database {
    async fn chosen_calendar(&self) -> StoreResult<Option<String>> {
        self.read(|tx| tx.query_row("SELECT href FROM calendar_choice", [], |row| row.get(0)).optional()).await
    }

    async fn choose_calendar(&self, href: String) -> StoreResult<()> {
        self.write(move |tx| {
            tx.execute("DELETE FROM calendar_choice", [])?;
            tx.execute("INSERT INTO calendar_choice VALUES (?)", [href]).map(drop)
        })
        .await
    }

    async fn named_calendars(&self) -> StoreResult<BTreeMap<String, String>> {
        self.read(|tx| {
            tx.prepare_cached("SELECT href, name FROM named_calendars")?.query_map([], |row| row.try_into())?.collect()
        })
        .await
    }

    async fn note_named_calendars(&self, names: BTreeMap<String, String>) -> StoreResult<()> {
        self.write(move |tx| {
            tx.execute("DELETE FROM named_calendars", [])?;
            names.into_iter().try_for_each(|row| tx.execute("INSERT INTO named_calendars VALUES (?, ?)", row).map(drop))
        })
        .await
    }

    async fn uploaded(&self) -> StoreResult<Vec<String>> {
        // An imported event keeps its UID, but u1z names its file with 32 hex digits.
        let own_name = format!("*/{}.ics", "[0-9a-f]".repeat(32));
        self.read(move |tx| {
            let mut query = tx.prepare(
                "SELECT href FROM calendar_events
                 WHERE shelf = 'household' AND href IS NOT NULL AND (uid GLOB '*@u1z' OR href GLOB ?)",
            )?;
            query.query_map([own_name], |row| row.get(0))?.collect()
        })
        .await
    }

    async fn unsent_lunar_series(&self) -> StoreResult<Vec<i64>> {
        self.read(|tx| {
            let mut query = tx.prepare_cached(
                "SELECT id FROM calendar_events INDEXED BY calendar_unsent_lunar
                 WHERE instr(ics, 'X-U1Z-LUNAR:') AND NOT instr(ics, 'X-U1Z-LUNAR-SENT:')
                 AND shelf = 'household' AND href IS NOT NULL",
            )?;
            query.query_map([], |row| row.get(0))?.collect()
        })
        .await
    }

    async fn notify_once(&self, notice: &'static str, subject: String, posts: Vec<Outgoing>) -> StoreResult<()> {
        self.write(move |tx| {
            let note = "INSERT INTO calendar_notices VALUES (?1, ?2) ON CONFLICT DO UPDATE SET subject = ?2 WHERE subject != ?2";
            if tx.execute(note, (notice, subject))? > 0 {
                outbox::enqueue(tx, &posts)?;
            }
            Ok(())
        })
        .await
    }

    async fn forget_notice(&self, notice: &'static str) -> StoreResult<()> {
        self.write(move |tx| tx.execute("DELETE FROM calendar_notices WHERE name = ?", [notice]).map(drop)).await
    }
}
