//! Asking a member, whose press of a button is the only answer.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use tokio::sync::oneshot;

use super::policy::Question;
use super::prompt;
use crate::base::text::preview;
use crate::base::{Address, Caller, Clock, Place, Scope, StoreResult, lock, within};
use crate::chat::{Button, Controls, Invoker, Post, Press, Pressed, Tone};
use crate::outbox::Outbox;
use crate::secrets::Redactor;
use crate::tool::{ProposedAction, Refusal};
use crate::words::Words;

const NAME: &str = "approval";
const YES: &str = "yes";
const NO: &str = "no";
const LONGEST_NAME: usize = 40;

/// Open questions are held in memory alone, so a restart refuses them all.
pub struct Approvals {
    outbox: Outbox,
    redactor: Arc<Redactor>,
    clock: Arc<dyn Clock>,
    words: Words,
    timeout: Duration,
    next_id: AtomicU64,
    open: Mutex<BTreeMap<String, OpenQuestion>>,
}

struct OpenQuestion {
    place: Place,
    /// Closed once the call has stopped waiting.
    answer: oneshot::Sender<bool>,
}

impl Approvals {
    /// `first_id` must be random, so that a button of an earlier run never fits a question of this one.
    pub fn new(
        outbox: Outbox,
        redactor: Arc<Redactor>,
        clock: Arc<dyn Clock>,
        words: Words,
        timeout: Duration,
        first_id: u64,
    ) -> Self {
        Self { outbox, redactor, clock, words, timeout, next_id: first_id.into(), open: Mutex::default() }
    }

    pub(super) async fn ask(
        &self,
        caller: &Caller,
        questions: &[Question],
        proposed: &ProposedAction,
    ) -> Result<(), Refusal> {
        let id = format!("{:x}", self.next_id.fetch_add(1, Ordering::Relaxed));
        let mut post = prompt::write(self.words, questions, &self.redactor.redact(&proposed.action))?;
        post.files.extend(proposed.picture.clone());
        post.buttons = vec![
            Button::new(NAME, format!("{id}:{YES}"), self.words.approve(), Tone::Approve),
            Button::new(NAME, format!("{id}:{NO}"), self.words.refuse(), Tone::Refuse),
        ];
        let answer = self.open(id, caller.place);
        let posted = self.outbox.post(address(&caller.place), post).await;
        posted.map_err(|error| Refusal(format!("It needs approval, but nobody could be asked: {error}")))?;
        let why = match within(&*self.clock, self.timeout, answer).await {
            Some(Ok(true)) => return Ok(()),
            Some(_) => "A member refused this, so it was not done. Don't try again or another way.",
            None => "Nobody approved this in time, so it was not done. Say so, and wait for a member.",
        };
        Err(Refusal(why.into()))
    }

    fn open(&self, id: String, place: Place) -> oneshot::Receiver<bool> {
        let (answer, answered) = oneshot::channel();
        let mut open = lock(&self.open);
        open.retain(|_, question| !question.answer.is_closed());
        open.insert(id, OpenQuestion { place, answer });
        answered
    }
}

#[async_trait]
impl Controls for Approvals {
    fn name(&self) -> &'static str {
        NAME
    }

    async fn press(&self, asker: &Invoker, press: &Press) -> StoreResult<Pressed> {
        let Some((id, button @ (YES | NO))) = press.action.split_once(':') else { return Ok(Pressed::Stale) };
        let mut open = lock(&self.open);
        if open.get(id).is_some_and(|question| !takes_part(asker, &question.place)) {
            return Ok(Pressed::Private(self.words.not_yours_to_approve()));
        }
        let approved = button == YES;
        if open.remove(id).is_none_or(|question| question.answer.send(approved).is_err()) {
            return Ok(Pressed::Stale);
        }
        let name = preview(&asker.member.name, LONGEST_NAME);
        let outcome = match (asker.place.scope, approved) {
            (Scope::Member(_), true) => self.words.approved(),
            (Scope::Member(_), false) => self.words.refused(),
            (Scope::Channel(_), true) => self.words.approved_by(name),
            (Scope::Channel(_), false) => self.words.refused_by(name),
        };
        Ok(Pressed::Replace(Post::text(format!("{}\n{outcome}", press.text))))
    }
}

/// A member's private task may report to others, but what it is about to do is for that member's eyes.
fn address(place: &Place) -> Address {
    place.scope.member().filter(|_| place.is_job()).map_or(place.address, Address::Member)
}

fn takes_part(asker: &Invoker, place: &Place) -> bool {
    let there = match address(place) {
        Address::Channel(channel) => asker.place.channel == channel,
        Address::Member(member) => asker.place.scope == Scope::Member(member),
    };
    there && place.scope.member().is_none_or(|member| member == asker.member.id)
}
