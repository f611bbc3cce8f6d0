//! Storing a member's change with its receipt, and putting it back.

use async_trait::async_trait;
use serde::{Deserialize, Serialize};

use super::Schedule;
use super::job::{Job, Status};
use super::occurrence::Occurrence;
use super::store::Update;
use crate::base::{Audience, StoreResult, Swap};
use crate::notes::Note;
use crate::outbox::Outgoing;
use crate::tool::Receipt;
use crate::undo::{Author, Change, NewChange, UndoOutcome, Undoer, Updated, retry_while_stale};

const KIND: &str = "schedule";

/// A member's change to one job. The undo record keeps it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct JobChange {
    /// The same on both sides if only occurrences change.
    pub job: Swap<Job>,
    pub occurrences: Vec<Swap<Occurrence>>,
    /// Its line of the receipt.
    pub summary: String,
}

impl Schedule {
    /// `None` if something has changed since it was read, and nothing was stored.
    pub(super) async fn store_changes(&self, author: Author, changes: &[JobChange]) -> StoreResult<Option<Receipt>> {
        let summary = changes.iter().map(|change| change.summary.as_str()).collect::<Vec<_>>().join("\n");
        let audience = self.audience_of_all(changes, &author);
        let update = Update {
            jobs: changes.iter().map(|change| change.job.clone()).collect(),
            occurrences: changes.iter().flat_map(|change| change.occurrences.clone()).collect(),
            posts: changes.iter().flat_map(|change| self.edited_copies(change)).collect(),
            notes: changes.iter().flat_map(|change| notes_beyond(audience, change, &author, "changed")).collect(),
            change: Some(NewChange::new(KIND, author, audience, &summary).with_state(&changes)),
            ..Update::default()
        };
        Ok(match self.store_update(update).await? {
            Updated::Stored(change) => Some(Receipt { text: summary, change }),
            Updated::Stale => None,
        })
    }

    pub(super) async fn store_update(&self, update: Update) -> StoreResult<Updated> {
        let updated = self.store.update(vec![update]).await?.pop().unwrap_or(Updated::Stale);
        self.outbox.wake();
        self.wakeup.wake();
        Ok(updated)
    }

    /// Who may read the whole receipt and undo it: the jobs' audience if they share one, or else the author's place.
    fn audience_of_all(&self, changes: &[JobChange], author: &Author) -> Audience {
        let visible = self.members.visible_from(&author.place);
        let mut audiences = changes.iter().map(|change| change.job.latest().audience);
        match audiences.next() {
            Some(first) if visible.includes(first) && audiences.all(|other| other == first) => first,
            _ => self.members.audience_of(author.place.scope),
        }
    }

    fn edited_copies(&self, change: &JobChange) -> Vec<Outgoing> {
        let sides = change.occurrences.iter().filter_map(|swap| swap.before.as_ref().zip(swap.after.as_ref()));
        sides.flat_map(|(before, after)| self.edits(change.job.latest(), before, after)).collect()
    }

    /// The change that puts `done` back, or `None` if that would overwrite a later one.
    async fn reversal(&self, done: &JobChange) -> StoreResult<Option<JobChange>> {
        let left = done.job.latest();
        let Some(current) = self.store.job(left.id).await? else { return Ok(None) };
        let is_about_the_job = done.job.before != done.job.after;
        if is_about_the_job && !current.is_set_like(left) {
            return Ok(None);
        }
        let mut occurrences = Vec::new();
        for swap in &done.occurrences {
            if self.store.occurrence(left.id, swap.latest().at).await? == swap.after {
                occurrences.push(swap.clone().reversed());
            } else if !is_about_the_job {
                return Ok(None);
            }
        }
        let restored = match &done.job.before {
            _ if !is_about_the_job => current.clone(),
            Some(before) => self.restored(before, left, &current),
            None => Job { status: Status::Cancelled, ..current.clone() },
        };
        Ok(Some(JobChange { job: Swap::replace(current, restored), occurrences, summary: done.summary.clone() }))
    }

    /// The job as it was set `before` a change, without repeating what has fired since.
    /// `left` is the job just after that change.
    fn restored(&self, before: &Job, left: &Job, current: &Job) -> Job {
        let mut job = before.clone();
        if current != left {
            job = Job { setup: job.setup, status: job.status, due: job.due, ..current.clone() };
        }
        let has_come_as_set = job.setup.repeat.is_none() && current.status != left.status && before.due == left.due;
        match job.status {
            Status::Active if has_come_as_set => Job { status: current.status, ..job },
            Status::Active if job.setup.repeat.is_some() => job.planned(self.now(), &self.time),
            _ => job,
        }
    }
}

#[async_trait]
impl Undoer for Schedule {
    fn kind(&self) -> &'static str {
        KIND
    }

    async fn undo(&self, change: &Change, by: &Author) -> StoreResult<UndoOutcome> {
        let changes: Vec<JobChange> = change.state()?;
        retry_while_stale(|| async {
            let mut update = Update { undoes: Some(change.id), ..Update::default() };
            for done in &changes {
                let Some(reversal) = self.reversal(done).await? else { return Ok(Some(UndoOutcome::ChangedSince)) };
                update.posts.extend(self.edited_copies(&reversal));
                update.notes.extend(notes_beyond(change.audience, &reversal, by, "undid"));
                update.jobs.push(reversal.job);
                update.occurrences.extend(reversal.occurrences);
            }
            let updated = self.store_update(update).await?;
            Ok((updated != Updated::Stale).then_some(UndoOutcome::Restored))
        })
        .await
    }
}

/// Notes for those who see the job, but are not among the `told`, who get the undo record's own.
fn notes_beyond(told: Audience, change: &JobChange, author: &Author, verb: &str) -> Vec<Note> {
    let job = change.job.latest();
    let text = format!("{} {verb}: {}", author.member.name, change.summary);
    let others = job.audiences().filter(|audience| told != Audience::Household && *audience != told);
    others.map(|audience| Note::for_running(audience, &text, author.at).except(author.conversation)).collect()
}
