//! Learning what became of a post, for a tool that must tell the model the truth.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::Mutex;

use chrono::{DateTime, Utc};
use tokio::sync::oneshot;

use super::Outbox;
use crate::base::{Address, Scope, StoreResult, lock};
use crate::chat::{Post, Tracking};
use crate::notes::Note;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PostOutcome {
    Arrived,
    /// Its text arrived, but the chat would not take its file.
    FileLeftOut,
    /// Its address takes no posts, for this cause. It goes to its fallback, if it has one.
    Refused(String),
    /// It is stored and will be sent. If that fails, the model gets a note.
    Waiting,
}

/// The tools that wait for a post, by its ticket.
#[derive(Default)]
pub(crate) struct Trackers(Mutex<BTreeMap<u64, oneshot::Sender<PostOutcome>>>);

impl Outbox {
    /// Posts, and waits for the outcome until `timeout` ends. `asked_in` is where the model hears of a later failure.
    pub async fn post_and_wait(
        &self,
        to: Address,
        post: Post,
        asked_in: Scope,
        timeout: impl Future<Output = ()>,
    ) -> StoreResult<PostOutcome> {
        // Random, so that no post of an earlier run or another process has the same.
        let ticket = RandomState::new().hash_one(asked_in);
        let outcome = self.trackers.track(ticket);
        let mut parts = self.prepare(to, post);
        if let Some(last) = parts.last_mut() {
            last.post.tracking = Some(Tracking { ticket, asked_in });
        }
        self.store.enqueue(parts).await?;
        self.wake();
        tokio::select! {
            biased;
            outcome = outcome => Ok(outcome.unwrap_or(PostOutcome::Waiting)),
            () = timeout => Ok(PostOutcome::Waiting),
        }
    }
}

impl Trackers {
    fn track(&self, ticket: u64) -> oneshot::Receiver<PostOutcome> {
        let (sender, receiver) = oneshot::channel();
        let mut trackers = lock(&self.0);
        trackers.retain(|_, tracker| !tracker.is_closed());
        trackers.insert(ticket, sender);
        receiver
    }

    /// Hands the outcome to the tool that waits for it. If none does any more, a failure becomes a note.
    pub fn report(&self, post: &Post, outcome: PostOutcome, now: DateTime<Utc>) -> Option<Note> {
        let Tracking { ticket, asked_in } = post.tracking?;
        let tracker = lock(&self.0).remove(&ticket);
        if tracker.is_some_and(|tracker| tracker.send(outcome.clone()).is_ok()) {
            return None;
        }
        let what = post.files.first().map_or("message".into(), |file| format!("file {}", file.name));
        let text = match outcome {
            PostOutcome::Arrived | PostOutcome::Waiting => return None,
            PostOutcome::FileLeftOut => format!("The {what} that you sent did not arrive: the chat refused it."),
            PostOutcome::Refused(cause) => format!("The {what} that you sent could not be posted there: {cause}"),
        };
        Some(Note::for_place(asked_in, text, now))
    }
}
