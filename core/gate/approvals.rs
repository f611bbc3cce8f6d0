//! Questions that a running call waits for, such as about a password. A press of a button is the only answer.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use tokio::sync::oneshot;

use super::asked::{Approver, AskedQuestion, Recipients};
use crate::base::{Caller, ChannelId, Clock, MessageId, StoreResult, UserId, lock, within};
use crate::chat::{Controls, Incoming, Invoker, Post, Press, Pressed};
use crate::tool::Refusal;
use crate::transcript::Entry;

const NAME: &str = "approval";

/// Open questions are held in memory alone, so a restart refuses them all.
pub struct Approvals {
    recipients: Recipients,
    clock: Arc<dyn Clock>,
    timeout: Duration,
    next_id: AtomicU64,
    open: Mutex<BTreeMap<String, OpenQuestion>>,
    /// Each member's newest message in each channel, to tell whether one is waiting when a question opens.
    newest: Mutex<BTreeMap<(ChannelId, UserId), MessageId>>,
}

struct OpenQuestion {
    asked: AskedQuestion,
    /// Closed once the call has stopped waiting.
    answer: oneshot::Sender<bool>,
    /// The members who have been told that their messages wait for this answer.
    told: BTreeSet<UserId>,
}

impl Approvals {
    /// `first_id` must be random, so that a button of an earlier run never fits a question of this one.
    pub fn new(recipients: Recipients, clock: Arc<dyn Clock>, timeout: Duration, first_id: u64) -> Self {
        Self { recipients, clock, timeout, next_id: first_id.into(), open: Mutex::default(), newest: Mutex::default() }
    }

    /// Tells the sender, once for each question, if their message has to wait for its answer.
    pub async fn explain_wait(&self, message: &Incoming) -> StoreResult<()> {
        lock(&self.newest).insert((message.place.channel, message.author.id), message.id);
        let approver = {
            let mut open = lock(&self.open);
            let holds_it_up = |question: &&mut OpenQuestion| {
                question.asked.place.channel == message.place.channel && !question.answer.is_closed()
            };
            let Some(question) = open.values_mut().find(holds_it_up) else { return Ok(()) };
            if !question.told.insert(message.author.id) {
                return Ok(());
            }
            question.asked.approver
        };
        self.recipients.outbox.post(message.place.address, self.explanation(approver)).await
    }

    /// For a stop, which drops the messages that were waiting.
    pub(super) fn forget_messages(&self, channel: ChannelId) {
        lock(&self.newest).retain(|(of, _), _| *of != channel);
    }

    fn explanation(&self, approver: Approver) -> Post {
        let (words, minutes) = (self.recipients.words, self.timeout.as_secs().div_ceil(60));
        Post::text(match approver {
            Approver::Present => words.message_waits_for_answer(minutes),
            Approver::Adult => words.message_waits_for_adult(minutes),
        })
    }

    /// Those who have written in `channel` since its conversation began, and whose message is not in it yet.
    fn already_waiting(&self, channel: ChannelId, entries: &[Entry]) -> BTreeSet<UserId> {
        let id = |entry: &Entry| if let Entry::Message(message) = entry { Some(message.id) } else { None };
        let taken: BTreeSet<_> = entries.iter().filter_map(id).collect();
        let is_waiting = |message| taken.first().is_some_and(|first| message > first) && !taken.contains(message);
        let newest = lock(&self.newest);
        newest
            .iter()
            .filter(|((of, _), message)| *of == channel && is_waiting(*message))
            .map(|((_, member), _)| *member)
            .collect()
    }

    pub(super) fn new_question(&self, caller: &Caller, approver: Approver) -> AskedQuestion {
        let id = format!("{:x}", self.next_id.fetch_add(1, Ordering::Relaxed));
        AskedQuestion { id, requester: caller.member.clone(), place: caller.place, approver }
    }

    pub(super) async fn ask(&self, asked: AskedQuestion, card: Post, entries: &[Entry]) -> Result<(), Refusal> {
        let Recipients { outbox, words, .. } = &self.recipients;
        let mut posts = asked.posts(card, NAME, &self.recipients);
        if asked.approver == Approver::Adult {
            posts.extend(outbox.prepare(asked.requesters_address(), Post::text(words.asked_an_adult())));
        }
        let told = self.already_waiting(asked.place.channel, entries);
        if !told.is_empty() {
            posts.extend(outbox.prepare(asked.place.address, self.explanation(asked.approver)));
        }
        let answer = self.open(asked, told);
        let posted = outbox.store.enqueue(posts).await;
        posted.map_err(|error| Refusal(format!("It needs approval, but nobody could be asked: {error}")))?;
        outbox.wake();
        let why = match within(&*self.clock, self.timeout, answer).await {
            Some(Ok(true)) => return Ok(()),
            Some(_) => "A member refused this, so it was not done. Don't try again or another way.",
            None => "Nobody approved this in time, so it was not done. Say so, and wait for a member.",
        };
        Err(Refusal(why.into()))
    }

    fn open(&self, asked: AskedQuestion, told: BTreeSet<UserId>) -> oneshot::Receiver<bool> {
        let (answer, answered) = oneshot::channel();
        let mut open = lock(&self.open);
        open.retain(|_, question| !question.answer.is_closed());
        open.insert(asked.id.clone(), OpenQuestion { asked, answer, told });
        answered
    }
}

#[async_trait]
impl Controls for Approvals {
    fn name(&self) -> &'static str {
        NAME
    }

    async fn press(&self, invoker: &Invoker, press: &Press) -> StoreResult<Pressed> {
        let Recipients { members, outbox, words } = &self.recipients;
        let Some((id, allowed)) = AskedQuestion::read_press(&press.action) else { return Ok(Pressed::Stale) };
        let question = {
            let mut open = lock(&self.open);
            if open.get(id).is_some_and(|question| !question.asked.may_answer(invoker, members)) {
                return Ok(Pressed::Private(words.not_yours_to_approve()));
            }
            open.remove(id)
        };
        let Some(OpenQuestion { asked, answer, .. }) = question else { return Ok(Pressed::Stale) };
        if answer.send(allowed).is_err() {
            return Ok(Pressed::Stale);
        }
        let text = format!("{}\n{}", press.text, asked.answer_line(&invoker.member, allowed, *words));
        if asked.approver == Approver::Adult {
            outbox.store.enqueue(asked.edits(text.clone(), &self.recipients)).await?;
            outbox.wake();
        }
        Ok(Pressed::Replace(Post::text(text)))
    }
}
