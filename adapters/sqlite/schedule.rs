//! Reminders and tasks.

use async_trait::async_trait;
use chrono::{DateTime, Utc};
use rusqlite::{OptionalExtension, Params, Row, Transaction};
use u1z_core::base::{Address, ChannelId, Scope, StoreResult, UserId};
use u1z_core::outbox::Outgoing;
use u1z_core::schedule::{Coming, CronRule, Due, Firing, FiringAction, Job, Notice, ScheduleStore, Task};

use super::columns::{Text, Time};
use super::{Database, inbox, outbox};

/// The buttons of this many unanswered reminders keep working. By count, since the clock may be wrong.
const POSTED_KEPT: i64 = 5000;

/// Hands one member's reminders and tasks to another.
pub fn adopt(tx: &Transaction, from: UserId, to: UserId) -> rusqlite::Result<()> {
    let replace = |table, column, from: String, to: String| {
        tx.execute(&format!("UPDATE {table} SET {column} = ?2 WHERE {column} = ?1"), (from, to)).map(drop)
    };
    for table in ["jobs", "posted_reminders"] {
        for column in ["creator", "person", "audience"] {
            replace(table, column, from.to_string(), to.to_string())?;
        }
        replace(table, "address", Address::Member(from).to_string(), Address::Member(to).to_string())?;
    }
    replace("jobs", "task_scope", Scope::Member(from).to_string(), Scope::Member(to).to_string())
}

#[async_trait]
impl ScheduleStore for Database {
    async fn add_jobs(&self, jobs: Vec<Job>, most: u32) -> StoreResult<Option<Vec<i64>>> {
        self.write(move |tx| {
            let Some(first) = jobs.first() else { return Ok(Some(Vec::new())) };
            let count = "SELECT count(*) FROM jobs WHERE creator = ? AND (task_scope IS NOT NULL) = ?";
            let had: u32 = tx.query_row(count, (Text(first.notice.creator), first.task.is_some()), |row| row.get(0))?;
            if had as usize + jobs.len() > most as usize {
                return Ok(None);
            }
            jobs.iter().map(|job| insert(tx, job).map(Some)).collect()
        })
        .await
    }

    async fn job(&self, id: i64) -> StoreResult<Option<Job>> {
        self.read(move |tx| Ok(select(tx, "id = ?", [id])?.pop())).await
    }

    async fn coming(
        &self,
        member: Option<UserId>,
        before: Option<DateTime<Utc>>,
        skip: usize,
        take: usize,
    ) -> StoreResult<Coming> {
        const SEEN: &str = "(audience IS NULL OR audience = ?1 OR creator = ?1) AND due < ?2 AND paused <= ?3";
        let number = |number| i64::try_from(number).unwrap_or(i64::MAX);
        self.read(move |tx| {
            let (member, with_paused) = (member.map(Text), before.is_none());
            let before = Time(before.unwrap_or(DateTime::<Utc>::MAX_UTC));
            let mut count = tx.prepare_cached(&format!("SELECT count(*) FROM jobs WHERE {SEEN}"))?;
            let total: u32 = count.query_row((&member, &before, with_paused), |row| row.get(0))?;
            let page = format!("{SEEN} ORDER BY due, id LIMIT ?4 OFFSET ?5");
            let jobs = select(tx, &page, (member, before, with_paused, number(take), number(skip)))?;
            Ok(Coming { jobs, total: total as usize })
        })
        .await
    }

    async fn cancel_job(&self, id: i64) -> StoreResult<()> {
        self.write(move |tx| remove(tx, id)).await
    }

    async fn due(&self, now: DateTime<Utc>) -> StoreResult<Due> {
        let due = self.read(move |tx| {
            let jobs = select(tx, "due <= ? AND NOT paused ORDER BY due, id", [Time(now)])?;
            let mut running = Vec::new();
            for job in jobs.iter().filter(|job| job.task.is_some()) {
                let mut unfinished = tx.prepare_cached("SELECT 1 FROM inbox WHERE channel_id = ?")?;
                running.extend(unfinished.exists([Text(ChannelId::Job(job.id))])?.then_some(job.id));
            }
            let mut soonest = tx.prepare_cached("SELECT min(due) FROM jobs WHERE due > ? AND NOT paused")?;
            let next: Option<Time> = soonest.query_row([Time(now)], |row| row.get(0))?;
            Ok(Due { jobs, running, next: next.map(|time| time.0), restored_at: None })
        });
        let due = due.await?;
        Ok(if due.jobs.is_empty() { due } else { Due { restored_at: self.restored_at().await?, ..due } })
    }

    async fn repeating(&self, now: DateTime<Utc>) -> StoreResult<Vec<Job>> {
        self.read(move |tx| select(tx, "due > ? AND cron IS NOT NULL AND NOT paused", [Time(now)])).await
    }

    async fn fire(&self, firings: Vec<Firing>) -> StoreResult<()> {
        self.write(move |tx| firings.iter().try_for_each(|firing| fire(tx, firing))).await
    }

    async fn count_run(&self, id: i64, failed: bool) -> StoreResult<u32> {
        let count = "UPDATE jobs SET failures = iif(?2, failures + 1, 0) WHERE id = ?1 AND (?2 OR failures)
                     RETURNING failures";
        self.write(move |tx| Ok(tx.query_row(count, (id, failed), |row| row.get(0)).optional()?.unwrap_or(0))).await
    }

    async fn pause(&self, id: i64, letters: Vec<Outgoing>) -> StoreResult<()> {
        self.write(move |tx| match tx.execute("UPDATE jobs SET paused = 1 WHERE id = ? AND NOT paused", [id])? {
            0 => Ok(()),
            _ => outbox::enqueue(tx, &letters),
        })
        .await
    }

    async fn resume(&self, id: i64, due: DateTime<Utc>) -> StoreResult<()> {
        let resume = "UPDATE jobs SET paused = 0, failures = 0, due = ? WHERE id = ? AND paused";
        self.write(move |tx| tx.execute(resume, (Time(due), id)).map(drop)).await
    }

    async fn posted(&self, id: i64, occurrence: DateTime<Utc>) -> StoreResult<Option<Notice>> {
        let posted = "SELECT * FROM posted_reminders WHERE job_id = ? AND due = ?";
        self.read(move |tx| tx.query_row(posted, (id, Time(occurrence)), notice).optional()).await
    }

    async fn answer(&self, id: i64, occurrence: DateTime<Utc>, again: Option<DateTime<Utc>>) -> StoreResult<bool> {
        self.write(move |tx| {
            if let Some(again) = again {
                tx.execute(
                    "INSERT INTO jobs (text, creator, person, address, audience, due, last)
                     SELECT text, creator, person, address, audience, ?3, due FROM posted_reminders
                     WHERE job_id = ?1 AND due = ?2",
                    (id, Time(occurrence), Time(again)),
                )?;
            }
            Ok(tx.execute("DELETE FROM posted_reminders WHERE job_id = ? AND due = ?", (id, Time(occurrence)))? == 1)
        })
        .await
    }
}

fn fire(tx: &Transaction, Firing { id, due, then, act }: &Firing) -> rusqlite::Result<()> {
    let mut unchanged = tx.prepare_cached("SELECT 1 FROM jobs WHERE id = ? AND due = ? AND NOT paused")?;
    if !unchanged.exists((id, Time(*due)))? {
        return Ok(());
    }
    match act {
        FiringAction::Nothing => {}
        FiringAction::Run(message) => inbox::accept(tx, message)?,
        FiringAction::Post { occurrence, audience, letters } => {
            let mut keep = tx.prepare_cached(
                "REPLACE INTO posted_reminders (job_id, due, text, creator, person, address, audience)
                 SELECT id, ?2, text, creator, person, address, ?3 FROM jobs WHERE id = ?1",
            )?;
            let newest = keep.insert((id, Time(*occurrence), audience.map(Text)))?;
            tx.prepare_cached("DELETE FROM posted_reminders WHERE id <= ?")?.execute([newest - POSTED_KEPT])?;
            outbox::enqueue(tx, letters)?;
        }
    }
    let Some(job) = then else { return remove(tx, *id) };
    let mut update =
        tx.prepare_cached("UPDATE jobs SET due = ?, last = ?, runs = ?, paused = ?, audience = ? WHERE id = ?")?;
    update.execute((Time(job.due), Time(job.last), job.runs, job.paused, job.notice.audience.map(Text), id)).map(drop)
}

fn insert(tx: &Transaction, Job { notice, task, repeat, due, last, .. }: &Job) -> rusqlite::Result<i64> {
    let mut insert = tx.prepare(
        "INSERT INTO jobs (text, creator, person, address, audience, task_scope, task_parent, cron, due, last)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?;
    insert.insert((
        &notice.text,
        Text(notice.creator),
        notice.person.map(Text),
        Text(notice.address),
        notice.audience.map(Text),
        task.map(|task| Text(task.scope)),
        task.and_then(|task| task.parent).map(Text),
        repeat.as_ref().map(|repeat| &repeat.0),
        Time(*due),
        Time(*last),
    ))
}

fn remove(tx: &Transaction, id: i64) -> rusqlite::Result<()> {
    tx.prepare_cached("DELETE FROM jobs WHERE id = ?")?.execute([id]).map(drop)
}

fn select(tx: &Transaction, condition: &str, params: impl Params) -> rusqlite::Result<Vec<Job>> {
    tx.prepare_cached(&format!("SELECT * FROM jobs WHERE {condition}"))?.query_map(params, job)?.collect()
}

fn job(row: &Row) -> rusqlite::Result<Job> {
    let parent = row.get::<_, Option<Text<_>>>("task_parent")?.map(|parent| parent.0);
    Ok(Job {
        id: row.get("id")?,
        notice: notice(row)?,
        task: row.get::<_, Option<Text<_>>>("task_scope")?.map(|scope| Task { scope: scope.0, parent }),
        repeat: row.get::<_, Option<String>>("cron")?.map(CronRule),
        due: row.get::<_, Time>("due")?.0,
        last: row.get::<_, Time>("last")?.0,
        runs: row.get("runs")?,
        paused: row.get("paused")?,
    })
}

fn notice(row: &Row) -> rusqlite::Result<Notice> {
    let member = |column| row.get::<_, Option<Text<UserId>>>(column).map(|id| id.map(|id| id.0));
    Ok(Notice {
        text: row.get("text")?,
        creator: row.get::<_, Text<_>>("creator")?.0,
        person: member("person")?,
        address: row.get::<_, Text<_>>("address")?.0,
        audience: member("audience")?,
    })
}
