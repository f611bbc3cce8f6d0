//! Events, the spans that find them, and their alerts.

mod account;

use std::collections::HashSet;
use std::sync::Arc;

use async_trait::async_trait;
use chrono::{DateTime, TimeDelta, Utc};
use rusqlite::{OptionalExtension, Params, Row, Transaction};
use u1z_core::base::{Address, Audience, StoreResult, UserId};
use u1z_core::calendar::{Alerting, CalendarStore, ETags, Event, EventOwner, EventToStore, Record, Remote, TimeRange};

use super::Database;
use super::columns::{Json, Text, Time};

const LONGEST_SHORT_SPAN: TimeDelta = TimeDelta::days(10);
const SELECT: &str =
    "SELECT id, shelf, uid, ics, href, etag, alert_to, alert_member, alerted_until FROM calendar_events";

/// Hands one member's private events and alerts to another.
pub fn adopt(tx: &Transaction, from: UserId, to: UserId) -> rusqlite::Result<()> {
    let changes = [
        ("shelf", Audience::Member(from).to_string(), Audience::Member(to).to_string()),
        ("alert_to", Address::Member(from).to_string(), Address::Member(to).to_string()),
        ("alert_member", from.to_string(), to.to_string()),
    ];
    for (column, from, to) in changes {
        tx.execute(&format!("UPDATE calendar_events SET {column} = ? WHERE {column} = ?"), (to, from))?;
    }
    Ok(())
}

#[async_trait]
impl CalendarStore for Database {
    async fn during(&self, owners: Vec<EventOwner>, span: TimeRange) -> StoreResult<Vec<Record>> {
        // The plus keeps SQLite from going through all of an owner's events.
        let touching = "+shelf IN (SELECT value FROM json_each(?1)) AND id IN (
            SELECT event_id FROM calendar_spans WHERE long = 0 AND ends BETWEEN ?2 AND ?4 AND starts <= ?3 UNION ALL
            SELECT event_id FROM calendar_spans WHERE long = 1 AND ends >= ?2 AND starts <= ?3)";
        let bounds = (names(&owners), Time(span.start), Time(span.end), Time(span.end + LONGEST_SHORT_SPAN));
        self.read(move |tx| records(tx, touching, bounds)).await
    }

    async fn record(&self, id: i64) -> StoreResult<Option<Record>> {
        self.read(move |tx| Ok(records(tx, "id = ?", [id])?.pop())).await
    }

    async fn with_uids(&self, uids: Vec<String>) -> StoreResult<Vec<Record>> {
        self.read(move |tx| records(tx, "uid IN (SELECT value FROM json_each(?)) ORDER BY id", [Json(uids)])).await
    }

    async fn household(&self, after: i64) -> StoreResult<Vec<Record>> {
        self.read(move |tx| records(tx, "+shelf = 'household' AND id > ? ORDER BY id LIMIT 500", [after])).await
    }

    async fn built_in(&self) -> StoreResult<Vec<i64>> {
        self.read(|tx| {
            let mut query = tx.prepare("SELECT id FROM calendar_events WHERE shelf = 'household' AND href IS NULL")?;
            query.query_map([], |row| row.get(0))?.collect()
        })
        .await
    }

    async fn save(&self, events: Vec<EventToStore>) -> StoreResult<Vec<i64>> {
        self.write(move |tx| {
            let save = |new: &EventToStore| {
                new.id.map(|id| forget_version(tx, id)).transpose()?;
                let id = store(tx, new)?;
                forget_version(tx, id).map(|()| id)
            };
            events.iter().map(save).collect()
        })
        .await
    }

    async fn remove(&self, id: i64) -> StoreResult<()> {
        self.write(move |tx| {
            forget_version(tx, id)?;
            tx.execute("DELETE FROM calendar_events WHERE id = ?", [id]).map(drop)
        })
        .await
    }

    async fn version(&self, owner: EventOwner) -> StoreResult<Option<String>> {
        let query = "SELECT version FROM calendar_versions WHERE shelf = ?";
        self.read(move |tx| tx.query_row(query, [Text(owner)], |row| row.get(0)).optional()).await
    }

    async fn copies(&self, owner: EventOwner) -> StoreResult<ETags> {
        self.read(move |tx| {
            let mut query =
                tx.prepare("SELECT href, etag FROM calendar_events WHERE shelf = ? AND href IS NOT NULL")?;
            query.query_map([Text(owner)], |row| row.try_into())?.collect()
        })
        .await
    }

    async fn copy(&self, events: Vec<EventToStore>, listed: Arc<HashSet<String>>) -> StoreResult<()> {
        self.write(move |tx| {
            for mut new in events {
                let Event { owner, uid, remote, .. } = &new.event;
                let href = remote.as_ref().map(|remote| &remote.href);
                let same = records(tx, "shelf = ? AND href = ?", (Text(owner), href))?.pop();
                let is_left = |old: &Record| old.event.remote.as_ref().is_none_or(|at| !listed.contains(&at.href));
                let old = match same {
                    None => records(tx, "shelf = ? AND uid = ?", (Text(owner), uid))?.into_iter().find(is_left),
                    same => same,
                };
                new.id = old.as_ref().map(|old| old.id);
                new.event.alerting = old.as_ref().and_then(|old| old.event.alerting);
                if old.is_none_or(|old| old.event != new.event) {
                    store(tx, &new)?;
                }
            }
            Ok(())
        })
        .await
    }

    async fn finish_copying(&self, owner: EventOwner, gone: Vec<String>, version: Option<String>) -> StoreResult<()> {
        self.write(move |tx| {
            let mut delete = tx.prepare("DELETE FROM calendar_events WHERE shelf = ? AND href = ?")?;
            gone.iter().try_for_each(|href| delete.execute((Text(&owner), href)).map(drop))?;
            match version {
                Some(version) => tx.execute("REPLACE INTO calendar_versions VALUES (?, ?)", (Text(owner), version)),
                None => tx.execute("DELETE FROM calendar_versions WHERE shelf = ?", [Text(owner)]),
            }
            .map(drop)
        })
        .await
    }

    async fn make_built_in(&self) -> StoreResult<()> {
        let update = "UPDATE OR IGNORE calendar_events SET href = NULL, etag = NULL
                      WHERE shelf = 'household' AND href IS NOT NULL;
                      DELETE FROM calendar_versions WHERE shelf = 'household'";
        self.write(move |tx| tx.execute_batch(update)).await
    }

    async fn keep_subscriptions(&self, owners: Vec<EventOwner>) -> StoreResult<()> {
        let delete = "DELETE FROM calendar_events
                      WHERE shelf GLOB 'subscription/*' AND shelf NOT IN (SELECT value FROM json_each(?))";
        self.write(move |tx| tx.execute(delete, [names(&owners)]).map(drop)).await
    }

    async fn rewind_alerts(&self, beyond: DateTime<Utc>, now: DateTime<Utc>) -> StoreResult<()> {
        let update = "UPDATE calendar_events SET alerted_until = ?, alert_due = 0
                      WHERE alert_due IS NOT NULL AND alerted_until > ?";
        self.write(move |tx| tx.execute(update, (Time(now), Time(beyond))).map(drop)).await
    }

    async fn next_alert(&self) -> StoreResult<Option<DateTime<Utc>>> {
        let query = "SELECT min(alert_due) FROM calendar_events WHERE alert_due IS NOT NULL";
        let next = self.read(move |tx| tx.query_row(query, [], |row| row.get::<_, Option<Time>>(0)));
        Ok(next.await?.map(|time| time.0))
    }

    async fn alerts_due(&self, now: DateTime<Utc>) -> StoreResult<Vec<Record>> {
        self.read(move |tx| records(tx, "alert_due <= ? ORDER BY alert_due LIMIT 100", [Time(now)])).await
    }
}

fn store(tx: &Transaction, EventToStore { id, event, spans }: &EventToStore) -> rusqlite::Result<i64> {
    let (remote, alerting) = (event.remote.as_ref(), event.alerting);
    // An alert that went off since the event was read stays done.
    let mut replace = tx.prepare_cached(
        "REPLACE INTO calendar_events (id, shelf, uid, ics, href, etag, alert_to, alert_member, alerted_until, alert_due)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8,
                 max(?9, coalesce((SELECT alerted_until FROM calendar_events WHERE id = ?1), 0)), iif(?9 IS NULL, NULL, 0))",
    )?;
    let id = replace.insert((
        id,
        Text(&event.owner),
        &event.uid,
        &event.ics,
        remote.map(|remote| &remote.href),
        remote.and_then(|remote| remote.etag.as_ref()),
        alerting.map(|alerting| Text(alerting.to)),
        alerting.map(|alerting| Text(alerting.member)),
        alerting.map(|alerting| Time(alerting.done_until)),
    ))?;
    let mut insert = tx.prepare_cached("INSERT OR IGNORE INTO calendar_spans VALUES (?, ?, ?, ?)")?;
    for span in spans {
        insert.execute((span.end - span.start > LONGEST_SHORT_SPAN, Time(span.end), Time(span.start), id))?;
    }
    Ok(id)
}

fn forget_version(tx: &Transaction, event: i64) -> rusqlite::Result<()> {
    let delete = "DELETE FROM calendar_versions WHERE shelf = (SELECT shelf FROM calendar_events WHERE id = ?)";
    tx.prepare_cached(delete)?.execute([event]).map(drop)
}

fn names(owners: &[EventOwner]) -> Json<Vec<String>> {
    Json(owners.iter().map(EventOwner::to_string).collect())
}

pub(super) fn records(tx: &Transaction, condition: &str, values: impl Params) -> rusqlite::Result<Vec<Record>> {
    tx.prepare_cached(&format!("{SELECT} WHERE {condition}"))?.query_map(values, record)?.collect()
}

fn record(row: &Row) -> rusqlite::Result<Record> {
    let (id, Text(owner), uid, ics, href, etag, to, member, until) = row.try_into()?;
    let remote = Option::map(href, |href| Remote { href, etag });
    let alerting = match (to, member, until) {
        (Some(Text(to)), Some(Text(member)), Some(Time(done_until))) => Some(Alerting { to, member, done_until }),
        _ => None,
    };
    Ok(Record { id, event: Event { owner, uid, ics, remote, alerting } })
}
