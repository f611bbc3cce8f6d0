//! What a press on a question about waiting changes does.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use futures::future::BoxFuture;

use super::replay::{Pass, replay};
use super::request::{ChangeProgress, Ending, Stage, WaitingChange, WaitingKind, WaitingRequest};
use super::{NAME, outcome};
use crate::base::text::preview;
use crate::base::{ChannelId, Member, MessageId, StoreResult, lock};
use crate::chat::{Controls, Incoming, Invoker, MESSAGE_LIMIT, Post, Press, Pressed};
use crate::gate::Gate;
use crate::gate::asked::{Approver, AskedQuestion, Recipients};
use crate::undo::receipt_post;

#[async_trait]
pub trait TurnLocks: Send + Sync {
    /// Does `work` once the channel's turn under way is over, and holds back its next one meanwhile.
    async fn after_turn(&self, channel: ChannelId, work: BoxFuture<'_, ()>);
}

pub struct Decisions {
    gate: Arc<Gate>,
    turn_locks: Arc<dyn TurnLocks>,
    wake_inbox: Box<dyn Fn() + Send + Sync>,
    /// The requests that this process has begun to carry out, and not finished.
    under_way: Mutex<BTreeSet<String>>,
}

impl Decisions {
    pub fn new(gate: Arc<Gate>, turn_locks: Arc<dyn TurnLocks>, wake_inbox: Box<dyn Fn() + Send + Sync>) -> Self {
        Self { gate, turn_locks, wake_inbox, under_way: Mutex::default() }
    }

    /// Finishes what had been approved when u1z last stopped.
    pub async fn resume(&self) -> StoreResult<()> {
        let waiting = &self.gate.waiting;
        let mut requests = {
            let _changing = waiting.changing.lock().await;
            let mut requests = waiting.store.requests().await?;
            requests.retain(|request| !lock(&self.under_way).contains(&request.asked.id));
            requests
        };
        for request in &mut requests {
            if let Stage::Approved { by } = request.stage.clone() {
                let card = request.card(waiting.recipients.words).text;
                // u1z may have been off for hours, and a door must not open when it is back.
                request.expire_operations();
                self.carry_out(request, &by).await?;
                self.close(request, &by, &card, Occasion::Restart).await?;
            }
        }
        Ok(())
    }

    /// Every target is checked before any change is made, since one change may alter the next one's target.
    async fn carry_out(&self, request: &mut WaitingRequest, by: &Member) -> StoreResult<()> {
        let (store, caller) = (&self.gate.waiting.store, request.caller());
        for change in &mut request.changes {
            change.progress = match change.progress {
                ChangeProgress::Waiting => replay(&self.gate, &caller, change, by, Pass::Check).await,
                ChangeProgress::Started => ChangeProgress::Interrupted,
                _ => continue,
            };
        }
        keep_skills_together(&mut request.changes);
        for index in 0..request.changes.len() {
            if request.changes[index].progress == ChangeProgress::Checked {
                request.changes[index].progress = ChangeProgress::Started;
                store.update_request(request.clone(), Vec::new()).await?;
                request.changes[index].progress = self.make(request, index, by).await;
            }
        }
        Ok(())
    }

    async fn make(&self, request: &WaitingRequest, index: usize, by: &Member) -> ChangeProgress {
        let (caller, change) = (request.caller(), &request.changes[index]);
        let mut progress = ChangeProgress::Started;
        let make = Box::pin(async { progress = replay(&self.gate, &caller, change, by, Pass::Make).await });
        match change.kind {
            // An answer that is being written would store the words again.
            WaitingKind::Forgetting => self.turn_locks.after_turn(caller.place.channel, make).await,
            WaitingKind::Skill | WaitingKind::Operation | WaitingKind::Other => make.await,
        }
        progress
    }

    /// Tells the model and the people what came of it, and gives the question as it now stands.
    async fn close(&self, request: &WaitingRequest, by: &Member, card: &str, occasion: Occasion) -> StoreResult<Post> {
        let waiting = &self.gate.waiting;
        let (recipients @ Recipients { outbox, words, .. }, asked) = (&waiting.recipients, &request.asked);
        let allowed = matches!(request.stage, Stage::Approved { .. });
        let mut lines = vec![asked.answer_line(by, allowed, *words)];
        lines.extend(request.changes.iter().filter_map(|change| outcome::warning(change, *words)));
        let answer = lines.join("\n");
        let receipts = receipt_post(&request.receipts(), *words);
        let done = Post { text: format!("{answer}\n{}", receipts.text).trim_end().into(), ..receipts };

        let is_forgotten = allowed && request.changes.iter().any(|change| change.kind == WaitingKind::Forgetting);
        let card = if is_forgotten { "" } else { card };
        let mut posts = Vec::new();
        let answered = match asked.approver {
            Approver::Present => Post { text: under(card, &done.text), ..done },
            Approver::Adult => {
                let text = if request.receipts().is_empty() { under(&answer, &request.summaries()) } else { done.text };
                posts.extend(outbox.prepare(asked.requesters_address(), Post { text, ..done }));
                Post::text(under(card, &answer))
            }
        };
        match (asked.approver, occasion) {
            (Approver::Present, Occasion::Press(_)) => {}
            (Approver::Present, Occasion::Restart) => {
                posts.extend(outbox.prepare(asked.requesters_address(), answered.clone()))
            }
            (Approver::Adult, _) => posts.extend(asked.edits(answered.text.clone(), recipients)),
        }

        let told = if allowed { outcome::allowed(request, by) } else { outcome::refused(request, by) };
        let ending = Ending { note: waiting.note(request, told), posts, follow_up: self.follow_up(request, occasion) };
        waiting.store.close_request(request, ending).await?;
        outbox.wake();
        (self.wake_inbox)();
        Ok(answered)
    }

    /// An operation has no receipt, so the requester gets a further turn in which the model tells its result.
    fn follow_up(&self, request: &WaitingRequest, occasion: Occasion) -> Option<Incoming> {
        let Occasion::Press(at) = occasion else { return None };
        let (asked, text) = (&request.asked, self.gate.recipients.words.go_on_after_approval());
        let message = Incoming::new(at, asked.place, asked.requester.clone(), self.gate.clock.now(), text);
        request.has_operation_result().then_some(message)
    }
}

/// What ends a request.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Occasion {
    /// Its answer replaces the question that was pressed.
    Press(MessageId),
    /// It had been approved before a restart.
    Restart,
}

#[async_trait]
impl Controls for Decisions {
    fn name(&self) -> &'static str {
        NAME
    }

    async fn press(&self, invoker: &Invoker, press: &Press) -> StoreResult<Pressed> {
        let (waiting, by) = (&self.gate.waiting, &invoker.member);
        let Recipients { members, words, .. } = &waiting.recipients;
        let Some((id, allowed)) = AskedQuestion::read_press(&press.action) else { return Ok(Pressed::Stale) };
        let changing = waiting.changing.lock().await;
        let is_open = |request: &WaitingRequest| {
            let is_in_time = waiting.open_until(request).is_some_and(|until| until > waiting.clock.now());
            request.asked.id == id && is_in_time && members.get(request.asked.requester.id).is_some()
        };
        let Some(mut request) = waiting.requests().await?.into_iter().find(is_open) else {
            return Ok(Pressed::Stale);
        };
        if !request.asked.may_answer(invoker, members) {
            return Ok(Pressed::Private(words.not_yours_to_approve()));
        }
        if !allowed {
            return self.close(&request, by, &press.text, Occasion::Press(invoker.at)).await.map(Pressed::Replace);
        }
        request.stage = Stage::Approved { by: by.clone() };
        waiting.store.update_request(request.clone(), Vec::new()).await?;
        lock(&self.under_way).insert(id.into());
        drop(changing);
        self.carry_out(&mut request, by).await?;
        let answered = self.close(&request, by, &press.text, Occasion::Press(invoker.at)).await?;
        lock(&self.under_way).remove(id);
        Ok(Pressed::Replace(answered))
    }
}

/// A skill without its line in SKILLS.md, or the line without the skill, is not what was approved.
fn keep_skills_together(changes: &mut [WaitingChange]) {
    let is_stuck = |change: &WaitingChange| {
        matches!(change.progress, ChangeProgress::TargetChanged | ChangeProgress::Failed { .. })
    };
    if changes.iter().any(|change| change.kind == WaitingKind::Skill && is_stuck(change)) {
        let ready = changes
            .iter_mut()
            .filter(|change| change.kind == WaitingKind::Skill && change.progress == ChangeProgress::Checked);
        ready.for_each(|change| change.progress = ChangeProgress::TargetChanged);
    }
}

/// One message with `last` whole. Where both don't fit, `first` loses its exact action, and then its end.
fn under(first: &str, last: &str) -> String {
    let room = MESSAGE_LIMIT.saturating_sub(last.encode_utf16().count() + 1);
    let without_action = first.split("\n```").next().unwrap_or_default();
    let first = if first.encode_utf16().count() <= room { first.into() } else { preview(without_action, room) };
    format!("{first}\n{last}").trim().into()
}
