//! Finding and changing what comes due.

mod rows;

use async_trait::async_trait;
use chrono::{DateTime, Utc};
use rusqlite::{Params, Transaction};
use u1z_core::base::{ChannelId, StoreResult, UserId};
use u1z_core::calendar::alerts::AlertsChecked;
use u1z_core::schedule::{Coming, Due, Job, JobViewer, Occurrence, ScheduleStore, Update};
use u1z_core::undo::Updated;

pub use rows::adopt;

use super::columns::{Json, Text, Time};
use super::{Database, calendar, inbox, notes, outbox, undo};
use rows::{select_jobs, select_occurrences};

/// [`JobViewer::sees`], with its audiences as `?1` and its member as `?2`.
const SEEN: &str = "(audience IN (SELECT value FROM json_each(?1))
                     OR reached != '[]' AND EXISTS (SELECT 1 FROM json_each(reached) WHERE value = CAST(?2 AS INTEGER)))";

#[async_trait]
impl ScheduleStore for Database {
    async fn next_job_id(&self) -> StoreResult<i64> {
        let next = "SELECT ifnull(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = 'jobs'";
        self.read(move |tx| tx.query_row(next, [], |row| row.get(0))).await
    }

    async fn count_jobs(&self, creator: UserId, tasks: bool) -> StoreResult<u32> {
        let count =
            "SELECT count(*) FROM jobs WHERE status IN ('active', 'paused') AND creator = ? AND (kind = 'task') = ?";
        self.read(move |tx| tx.query_row(count, (Text(creator), tasks), |row| row.get(0))).await
    }

    async fn job(&self, id: i64) -> StoreResult<Option<Job>> {
        self.read(move |tx| job(tx, id)).await
    }

    async fn coming(&self, viewer: JobViewer, before: Option<DateTime<Utc>>, take: usize) -> StoreResult<Coming> {
        self.read(move |tx| {
            let coming =
                format!("status IN ('active', 'paused') AND (status = 'active' OR ?3) AND due < ?4 AND {SEEN}");
            let (visible, member, with_paused) = (&Json(viewer.visible), &viewer.member.map(Text), before.is_none());
            let before = &Time(before.unwrap_or(DateTime::<Utc>::MAX_UTC));
            let mut count = tx.prepare_cached(&format!("SELECT count(*) FROM jobs WHERE {coming}"))?;
            let total: u32 = count.query_row((visible, member, with_paused, before), |row| row.get(0))?;
            let soonest =
                format!("id IN (SELECT id FROM jobs WHERE {coming} ORDER BY due, id LIMIT ?5) ORDER BY due, id");
            let jobs = select_jobs(tx, &soonest, (visible, member, with_paused, before, limit(take)))?;
            Ok(Coming { jobs, total: total as usize })
        })
        .await
    }

    async fn occurrence(&self, job: i64, at: DateTime<Utc>) -> StoreResult<Option<Occurrence>> {
        self.read(move |tx| occurrence(tx, job, at)).await
    }

    async fn occurrences(&self, job: i64, take: usize) -> StoreResult<Vec<Occurrence>> {
        self.read(move |tx| select_occurrences(tx, "job_id = ? ORDER BY id DESC LIMIT ?", [job, limit(take)])).await
    }

    async fn open(&self, viewer: JobViewer, since: DateTime<Utc>, take: usize) -> StoreResult<Vec<(Job, Occurrence)>> {
        let open = format!(
            "id IN (SELECT id FROM occurrences WHERE again IS NOT NULL UNION ALL
                    SELECT id FROM occurrences AS newest WHERE done_at IS NULL AND at > ?3
                    AND id = (SELECT max(id) FROM occurrences WHERE job_id = newest.job_id))
             AND EXISTS (SELECT 1 FROM jobs WHERE id = job_id AND (status != 'cancelled' OR again IS NOT NULL) AND {SEEN})
             ORDER BY id DESC LIMIT ?4"
        );
        self.read(move |tx| {
            with_jobs(tx, &open, (Json(viewer.visible), viewer.member.map(Text), Time(since), limit(take)))
        })
        .await
    }

    async fn done(&self, viewer: JobViewer, since: DateTime<Utc>, take: usize) -> StoreResult<Vec<(Job, Occurrence)>> {
        let done = format!(
            "done_at > ?3 AND EXISTS (SELECT 1 FROM jobs WHERE id = job_id AND {SEEN}) ORDER BY done_at DESC LIMIT ?4"
        );
        self.read(move |tx| {
            with_jobs(tx, &done, (Json(viewer.visible), viewer.member.map(Text), Time(since), limit(take)))
        })
        .await
    }

    async fn due(&self, now: DateTime<Utc>) -> StoreResult<Due> {
        let restored_at = self.restored_at().await?;
        self.read(move |tx| {
            let jobs = select_jobs(tx, "status = 'active' AND due <= ? ORDER BY due, id", [Time(now)])?;
            let (mut running, mut pending) = (Vec::new(), Vec::new());
            for job in &jobs {
                let mut unfinished = tx.prepare_cached("SELECT 1 FROM inbox WHERE channel_id = ?")?;
                running.extend(unfinished.exists([Text(ChannelId::Job(job.id))])?.then_some(job.id));
                pending.extend(select_occurrences(tx, "job_id = ? AND again IS NOT NULL", [job.id])?);
            }
            let again = with_jobs(tx, "again <= ? ORDER BY again", [Time(now)])?;
            let mut soonest = tx.prepare_cached(
                "SELECT min(time) FROM (SELECT min(due) AS time FROM jobs WHERE status = 'active' AND due > ?1
                                        UNION ALL SELECT min(again) FROM occurrences WHERE again > ?1)",
            )?;
            let next: Option<Time> = soonest.query_row([Time(now)], |row| row.get(0))?;
            Ok(Due { jobs, running, pending, again, next: next.map(|time| time.0), restored_at })
        })
        .await
    }

    async fn repeating(&self, now: DateTime<Utc>) -> StoreResult<Vec<Job>> {
        let repeating = "status = 'active' AND due > ? AND coalesce(repeat, cron) IS NOT NULL";
        self.read(move |tx| select_jobs(tx, repeating, [Time(now)])).await
    }

    async fn update(&self, updates: Vec<Update>) -> StoreResult<Vec<Updated>> {
        self.write(move |tx| updates.iter().map(|update| store(tx, update)).collect()).await
    }
}

fn store(tx: &Transaction, update: &Update) -> rusqlite::Result<Updated> {
    if is_stale(tx, update)? {
        return Ok(Updated::Stale);
    }
    if let Some(change) = update.undoes
        && !undo::mark_undone(tx, change)?
    {
        return Ok(Updated::Stored(None));
    }
    for swap in update.jobs.iter().filter(|swap| swap.before != swap.after) {
        let job = swap.latest();
        if swap.before.is_none() {
            rows::prune_jobs(tx, job.last)?;
        }
        rows::put_job(tx, job)?;
    }
    for swap in &update.occurrences {
        let occurrence = swap.latest();
        if swap.after.is_some() {
            rows::put_occurrence(tx, occurrence)?;
            rows::prune_occurrences(tx)?;
        } else {
            tx.execute("DELETE FROM occurrences WHERE job_id = ? AND at = ?", (occurrence.job, Time(occurrence.at)))?;
        }
    }
    if let Some(AlertsChecked { record, done_until, next }) = &update.alerts {
        let checked = "UPDATE calendar_events SET alerted_until = ?, alert_due = ? WHERE id = ?";
        tx.prepare_cached(checked)?.execute((Time(*done_until), Time(*next), record.id))?;
    }
    outbox::enqueue(tx, &update.posts)?;
    update.run.iter().try_for_each(|message| inbox::accept(tx, message))?;
    update.notes.iter().try_for_each(|note| notes::leave(tx, note))?;
    Ok(Updated::Stored(update.change.as_ref().map(|change| undo::record(tx, change)).transpose()?))
}

fn is_stale(tx: &Transaction, update: &Update) -> rusqlite::Result<bool> {
    for swap in &update.jobs {
        if job(tx, swap.latest().id)? != swap.before {
            return Ok(true);
        }
    }
    // A new occurrence is vouched for by its job. It may take the place of one that a wrong clock fired.
    for before in update.occurrences.iter().filter_map(|swap| swap.before.as_ref()) {
        if occurrence(tx, before.job, before.at)?.as_ref() != Some(before) {
            return Ok(true);
        }
    }
    let Some(AlertsChecked { record, .. }) = &update.alerts else { return Ok(false) };
    Ok(calendar::records(tx, "id = ?", [record.id])?.first() != Some(record))
}

fn job(tx: &Transaction, id: i64) -> rusqlite::Result<Option<Job>> {
    Ok(select_jobs(tx, "id = ?", [id])?.pop())
}

fn occurrence(tx: &Transaction, job: i64, at: DateTime<Utc>) -> rusqlite::Result<Option<Occurrence>> {
    Ok(select_occurrences(tx, "job_id = ? AND at = ?", (job, Time(at)))?.pop())
}

/// The occurrences that meet `condition`, each with its job.
fn with_jobs(tx: &Transaction, condition: &str, values: impl Params) -> rusqlite::Result<Vec<(Job, Occurrence)>> {
    let mut found = Vec::new();
    for occurrence in select_occurrences(tx, condition, values)? {
        found.extend(job(tx, occurrence.job)?.map(|job| (job, occurrence)));
    }
    Ok(found)
}

fn limit(take: usize) -> i64 {
    take.try_into().unwrap_or(i64::MAX)
}
