//! The rows of jobs and of their occurrences.

use chrono::{DateTime, TimeDelta, Utc};
use rusqlite::types::Type;
use rusqlite::{Params, Row, Transaction};
use u1z_core::base::{Address, Audience, Scope, UserId};
use u1z_core::schedule::{BriefingPeriod, Job, JobKind, Occurrence, OccurrenceState, Recipient, Repeat, Setup, Status};
use u1z_core::undo::UNDO_PERIOD;

use crate::sqlite::columns::{Json, Text, Time};

/// The buttons of this many occurrences keep working. By count, since the clock may be wrong.
const OCCURRENCES_KEPT: i64 = 5000;
const STATUSES: [(Status, &str); 4] = [
    (Status::Active, "active"),
    (Status::Paused, "paused"),
    (Status::Finished, "finished"),
    (Status::Cancelled, "cancelled"),
];
const KINDS: [(JobKind, &str); 5] = [
    (JobKind::Reminder, "reminder"),
    (JobKind::Alert, "alert"),
    (JobKind::Briefing(BriefingPeriod::Today), "briefing/today"),
    (JobKind::Briefing(BriefingPeriod::Tomorrow), "briefing/tomorrow"),
    (JobKind::Briefing(BriefingPeriod::Week), "briefing/week"),
];
const TASK: &str = "task";

/// Hands one member's jobs to another.
pub fn adopt(tx: &Transaction, from: UserId, to: UserId) -> rusqlite::Result<()> {
    let handed = |member: UserId| if member == from { to } else { member };
    let readdress = |recipients: &mut Vec<Recipient>| {
        for recipient in recipients {
            recipient.person = recipient.person.map(handed);
            if let Address::Member(member) = &mut recipient.address {
                *member = handed(*member);
            }
        }
    };
    for mut job in select_jobs(tx, "true", [])? {
        job.setup.creator = handed(job.setup.creator);
        job.reached = job.reached.iter().copied().map(handed).collect();
        readdress(&mut job.setup.recipients);
        if let Audience::Member(member) = &mut job.audience {
            *member = handed(*member);
        }
        if let JobKind::Task { scope: Scope::Member(member), .. } = &mut job.setup.kind {
            *member = handed(*member);
        }
        put_job(tx, &job)?;
    }
    for mut occurrence in select_occurrences(tx, "true", [])? {
        readdress(&mut occurrence.recipients);
        if let OccurrenceState::Done { by, .. } = &mut occurrence.progress {
            *by = handed(*by);
        }
        put_occurrence(tx, &occurrence)?;
    }
    Ok(())
}

pub(super) fn select_jobs(tx: &Transaction, condition: &str, values: impl Params) -> rusqlite::Result<Vec<Job>> {
    tx.prepare_cached(&format!("SELECT * FROM jobs WHERE {condition}"))?.query_map(values, job)?.collect()
}

pub(super) fn select_occurrences(
    tx: &Transaction,
    condition: &str,
    values: impl Params,
) -> rusqlite::Result<Vec<Occurrence>> {
    let mut query = tx.prepare_cached(&format!("SELECT * FROM occurrences WHERE {condition}"))?;
    query.query_map(values, occurrence)?.collect()
}

pub(super) fn put_job(tx: &Transaction, job: &Job) -> rusqlite::Result<()> {
    let Setup { kind, creator, text, title, repeat, recipients, rotate, nag_minutes, outside } = &job.setup;
    let (scope, parent) =
        if let JobKind::Task { scope, parent } = kind { (Some(scope), *parent) } else { (None, None) };
    let mut put = tx.prepare_cached(
        "REPLACE INTO jobs (id, kind, task_scope, task_parent, creator, text, title, repeat, recipients, rotate,
                            nag_minutes, outside, audience, reached, status, due, last, runs, failures)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?;
    put.execute(rusqlite::params![
        job.id,
        name_of(&KINDS, *kind).unwrap_or(TASK),
        scope.map(Text),
        parent.map(Text),
        Text(creator),
        text,
        title,
        repeat.as_ref().map(Json),
        Json(recipients),
        rotate,
        nag_minutes,
        outside,
        Text(job.audience),
        Json(&job.reached),
        name_of(&STATUSES, job.status),
        Time(job.due),
        Time(job.last),
        job.runs,
        job.failures,
    ])
    .map(drop)
}

pub(super) fn put_occurrence(tx: &Transaction, occurrence: &Occurrence) -> rusqlite::Result<()> {
    let Occurrence { job, at, text, recipients, progress } = occurrence;
    let done_at = if let OccurrenceState::Done { at, .. } = progress { Some(Time(*at)) } else { None };
    let mut put = tx.prepare_cached(
        "INSERT INTO occurrences (job_id, at, text, recipients, progress, again, done_at) VALUES (?, ?, ?, ?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET text = ?3, recipients = ?4, progress = ?5, again = ?6, done_at = ?7",
    )?;
    put.execute((job, Time(*at), text, Json(recipients), Json(progress), progress.again().map(Time), done_at)).map(drop)
}

/// Drops the oldest occurrences.
pub(super) fn prune_occurrences(tx: &Transaction) -> rusqlite::Result<()> {
    let oldest = "DELETE FROM occurrences WHERE id <= (SELECT max(id) FROM occurrences) - ? AND +again IS NULL";
    tx.prepare_cached(oldest)?.execute([OCCURRENCES_KEPT]).map(drop)
}

/// Drops the jobs that are long over, have no occurrence left and can no longer be brought back.
pub(super) fn prune_jobs(tx: &Transaction, now: DateTime<Utc>) -> rusqlite::Result<()> {
    // The clock may be ahead, so the undo record has a say too.
    let oldest_change: Option<Time> = tx.query_row("SELECT min(made_at) FROM changes", [], |row| row.get(0))?;
    let undoable_since = oldest_change.map_or(now, |oldest| oldest.0).min(now - UNDO_PERIOD);
    let mut delete = tx.prepare_cached(
        "DELETE FROM jobs WHERE status IN ('finished', 'cancelled') AND due < ?
         AND NOT EXISTS (SELECT 1 FROM occurrences WHERE job_id = jobs.id)",
    )?;
    delete.execute([Time(undoable_since - TimeDelta::days(1))]).map(drop)
}

fn job(row: &Row) -> rusqlite::Result<Job> {
    let last = row.get::<_, Time>("last")?.0;
    let kind = match row.get::<_, Option<Text<_>>>("task_scope")? {
        Some(Text(scope)) => {
            JobKind::Task { scope, parent: row.get::<_, Option<Text<_>>>("task_parent")?.map(|it| it.0) }
        }
        None => named(&KINDS, row, "kind")?,
    };
    // SQL cannot turn a cron line into rules, so a job from before they came has it until it is next written.
    let repeat = match row.get::<_, Option<String>>("cron")? {
        Some(line) => Some(Repeat::from_cron(&line, DateTime::UNIX_EPOCH.naive_utc()).map_err(unreadable)?),
        None => row.get::<_, Option<Json<_>>>("repeat")?.map(|repeat| repeat.0),
    };
    let setup = Setup {
        kind,
        creator: row.get::<_, Text<_>>("creator")?.0,
        text: row.get("text")?,
        title: row.get("title")?,
        repeat,
        recipients: row.get::<_, Json<_>>("recipients")?.0,
        rotate: row.get("rotate")?,
        nag_minutes: row.get("nag_minutes")?,
        outside: row.get("outside")?,
    };
    Ok(Job {
        id: row.get("id")?,
        setup,
        audience: row.get::<_, Text<_>>("audience")?.0,
        reached: row.get::<_, Json<_>>("reached")?.0,
        status: named(&STATUSES, row, "status")?,
        due: row.get::<_, Time>("due")?.0,
        last,
        runs: row.get("runs")?,
        failures: row.get("failures")?,
    })
}

fn occurrence(row: &Row) -> rusqlite::Result<Occurrence> {
    Ok(Occurrence {
        job: row.get("job_id")?,
        at: row.get::<_, Time>("at")?.0,
        text: row.get("text")?,
        recipients: row.get::<_, Json<_>>("recipients")?.0,
        progress: row.get::<_, Json<_>>("progress")?.0,
    })
}

fn name_of<T: PartialEq>(names: &[(T, &'static str)], value: T) -> Option<&'static str> {
    names.iter().find(|(named, _)| *named == value).map(|(_, name)| *name)
}

fn named<T: Copy>(names: &[(T, &str)], row: &Row, column: &str) -> rusqlite::Result<T> {
    let stored: String = row.get(column)?;
    let found = names.iter().find(|(_, name)| *name == stored);
    found.map(|(value, _)| *value).ok_or_else(|| unreadable(format!("a job has the unknown {column} `{stored}`")))
}

fn unreadable(cause: String) -> rusqlite::Error {
    rusqlite::Error::FromSqlConversionFailure(0, Type::Text, cause.into())
}
