//! Changes that wait for approval and hold nothing up.
//!
//! A turn gathers them, and its end posts them as one question. On approval each call is made again.
//! A stored change, such as a task or a skill, can wait a day. An operation of an outside service has only minutes.

mod decisions;
mod outcome;
mod replay;
mod request;

use std::sync::Arc;
use std::time::Duration;

use chrono::{DateTime, Utc};
use tokio::sync::Mutex;

pub use decisions::{Decisions, TurnLocks};
pub use request::{Ending, RequestStore, WaitingChange, WaitingRequest};

use super::asked::{Approver, AskedQuestion, Recipients};
use super::running::refusal;
use crate::base::{Backoff, ChannelId, Clock, ConversationId, StoreResult, Wakeup};
use crate::chat::Post;
use crate::notes::Note;
use crate::tool::Refusal;
use request::Stage;

const NAME: &str = "change";
const LONGEST_WAIT: Duration = Duration::from_secs(24 * 60 * 60);
/// As many as fit in one message.
const MOST_CHANGES: usize = 10;

const WILL_ASK: &str = "Waiting for approval: not done yet. u1z asks with buttons after your answer, does it once \
    that is allowed, and tells you in a note. Don't repeat it or try another way. Do the rest of the request.";
const WILL_ASK_ADULT: &str = "Waiting for approval: not done yet. This member is a child, so u1z asks an adult by DM, \
    does it once that is allowed, and tells you in a note. Say so. Don't repeat it or try another way.";
const ALREADY_ASKED: &str = "Waiting for approval: not done yet. This was asked before, and its buttons still work.";

pub struct WaitingChanges {
    store: Arc<dyn RequestStore>,
    recipients: Recipients,
    clock: Arc<dyn Clock>,
    longest_operation_wait: Duration,
    /// Held from reading a request until its next stage is stored.
    changing: Mutex<()>,
    posted: Wakeup,
}

impl WaitingChanges {
    pub fn new(
        store: Arc<dyn RequestStore>,
        recipients: Recipients,
        clock: Arc<dyn Clock>,
        longest_operation_wait: Duration,
    ) -> Self {
        Self { store, recipients, clock, longest_operation_wait, changing: Mutex::default(), posted: Wakeup::default() }
    }

    /// Posts the questions that a crash left unposted, then for ever closes those that nobody answers.
    pub async fn run(&self) {
        if let Err(error) = self.post_gathered(None).await {
            tracing::error!("cannot ask for approval: {error}");
        }
        let mut backoff = Backoff::default();
        loop {
            match self.close_expired().await {
                Ok(Some(next)) => tokio::select! {
                    biased;
                    () = self.clock.sleep_until(next) => {}
                    () = self.posted.woken() => {}
                },
                Ok(None) => self.posted.woken().await,
                Err(error) => {
                    tracing::error!("cannot close unanswered questions: {error}");
                    backoff.wait(&*self.clock).await;
                }
            }
        }
    }

    /// Adds a change to the turn's question, or begins `asked`. Gives what the model is told.
    pub(super) async fn add(
        &self,
        asked: AskedQuestion,
        conversation: ConversationId,
        change: WaitingChange,
    ) -> Result<&'static str, Refusal> {
        let _changing = self.changing.lock().await;
        let told = if asked.approver == Approver::Adult { WILL_ASK_ADULT } else { WILL_ASK };
        let mut alike = self.requests().await.map_err(refusal)?;
        alike.retain(|request| request.is_like(&asked));
        if let Some(request) = alike.iter().find(|request| request.changes.contains(&change)) {
            return Ok(if request.stage == Stage::Gathering { told } else { ALREADY_ASKED });
        }
        let stored = match alike.into_iter().find(|request| request.stage == Stage::Gathering) {
            Some(request) if request.changes.len() >= MOST_CHANGES => {
                return Err(refusal(format!(
                    "Not done: one question can hold only {MOST_CHANGES} changes. Ask later."
                )));
            }
            Some(mut request) => {
                request.changes.push(change);
                self.store.update_request(request, Vec::new()).await
            }
            None => {
                self.store
                    .add_request(WaitingRequest { asked, conversation, stage: Stage::Gathering, changes: vec![change] })
                    .await
            }
        };
        stored.map(|()| told).map_err(refusal)
    }

    /// Asks about what the turn in `channel` has gathered, or with none, every turn.
    pub(super) async fn post_gathered(&self, channel: Option<ChannelId>) -> StoreResult<()> {
        let _changing = self.changing.lock().await;
        for request in self.gathered(channel).await? {
            let posts = request.asked.posts(request.card(self.recipients.words), NAME, &self.recipients);
            let stage = Stage::Open { posted_at: self.clock.now() };
            self.store.update_request(WaitingRequest { stage, ..request }, posts).await?;
            self.recipients.outbox.wake();
            self.posted.wake();
        }
        Ok(())
    }

    /// For a turn that was stopped.
    pub(super) async fn drop_gathered(&self, channel: ChannelId) -> StoreResult<()> {
        let _changing = self.changing.lock().await;
        for request in self.gathered(Some(channel)).await? {
            let note =
                self.note(&request, format!("The turn was stopped, so nobody is asked about: {}", request.calls()));
            self.store.close_request(&request, Ending { note, posts: Vec::new(), follow_up: None }).await?;
        }
        Ok(())
    }

    /// The stored requests, in which the operations that have waited too long are expired.
    async fn requests(&self) -> StoreResult<Vec<WaitingRequest>> {
        let mut requests = self.store.requests().await?;
        for request in &mut requests {
            if let Stage::Open { posted_at } = request.stage
                && posted_at + self.longest_operation_wait <= self.clock.now()
            {
                request.expire_operations();
            }
        }
        Ok(requests)
    }

    /// When its buttons stop working. `None` unless it waits for an answer.
    fn open_until(&self, request: &WaitingRequest) -> Option<DateTime<Utc>> {
        let Stage::Open { posted_at } = request.stage else { return None };
        Some(posted_at + if request.has_only_operations() { self.longest_operation_wait } else { LONGEST_WAIT })
    }

    async fn gathered(&self, channel: Option<ChannelId>) -> StoreResult<Vec<WaitingRequest>> {
        let mut requests = self.store.requests().await?;
        requests.retain(|request| {
            request.stage == Stage::Gathering && channel.is_none_or(|channel| request.asked.place.channel == channel)
        });
        Ok(requests)
    }

    /// Gives the time at which the next one expires.
    async fn close_expired(&self) -> StoreResult<Option<DateTime<Utc>>> {
        let Recipients { outbox, words, .. } = &self.recipients;
        let _changing = self.changing.lock().await;
        let mut coming = Vec::new();
        for request in self.store.requests().await? {
            let Some(until) = self.open_until(&request) else { continue };
            if until > self.clock.now() {
                coming.push(until);
                continue;
            }
            let text = format!("{}\n{}", request.card(*words).text, words.nobody_answered());
            let mut posts = request.asked.edits(text, &self.recipients);
            if request.asked.approver == Approver::Adult {
                let text = format!("{}\n{}", words.nobody_answered(), request.summaries());
                posts.extend(outbox.prepare(request.asked.requesters_address(), Post::text(text)));
            }
            let note = self.note(&request, format!("Nobody answered in time, so not done: {}", request.calls()));
            self.store.close_request(&request, Ending { note, posts, follow_up: None }).await?;
            outbox.wake();
        }
        Ok(coming.into_iter().min())
    }

    fn note(&self, request: &WaitingRequest, text: String) -> Note {
        let outside = request.changes.iter().any(WaitingChange::outcome_is_outside);
        let media = request.changes.iter().flat_map(WaitingChange::outcome_media).cloned().collect();
        Note { outside, media, ..Note::for_place(request.asked.place.scope, text, self.clock.now()) }
    }
}
