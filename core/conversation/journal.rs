//! A running turn's conversation, with what it has not stored yet.

use async_trait::async_trait;

use super::{Commit, Conversation, Worker};
use crate::base::{Backoff, Caller, Member, StoreResult};
use crate::chat::{Incoming, Post};
use crate::transcript::Entry;
use crate::turn::{Journal, ModelInput, has_interrupted_call};

pub struct OpenJournal<'a> {
    worker: &'a Worker,
    /// The message with which the turn began.
    first: &'a Incoming,
    caller: Caller,
    input: ModelInput,
    unsaved: Commit,
}

impl<'a> OpenJournal<'a> {
    pub fn new(worker: &'a Worker, first: &'a Incoming, conversation: Conversation, member: Member) -> Self {
        let caller = Caller { member, place: conversation.place, conversation: conversation.id };
        Self { worker, first, caller, input: conversation.input, unsaved: Commit::default() }
    }

    /// What remains to be stored when the turn is over.
    pub fn close(self) -> (Member, Commit) {
        (self.caller.member, self.unsaved)
    }

    fn entries_of_turn(&self) -> &[Entry] {
        let is_first = |entry: &Entry| matches!(entry, Entry::Message(message) if message.id == self.first.id);
        self.input.entries.rsplit(is_first).next().unwrap_or_default()
    }

    fn post(&mut self, post: Post) {
        self.unsaved.letters.extend(self.worker.letters(&self.caller.place, &self.caller.member, post));
    }
}

#[async_trait]
impl Journal for OpenJournal<'_> {
    fn input(&self) -> &ModelInput {
        &self.input
    }

    fn caller(&self) -> &Caller {
        &self.caller
    }

    fn add(&mut self, mut entry: Entry) {
        let redactor = &self.worker.redactor;
        match &mut entry {
            Entry::Note { text } | Entry::Context { text } | Entry::OutsideContent { text, .. } => {
                *text = redactor.redact(text)
            }
            Entry::Message(message) => message.text = redactor.redact(&message.text),
            Entry::Reply(reply) => {
                // A call that kills u1z is followed by a step too, which may well make that call again.
                self.unsaved.advances = !has_interrupted_call(self.entries_of_turn());
                reply.text = redactor.redact(&reply.text);
                let arguments = reply.calls.iter_mut().map(|call| &mut call.arguments);
                for json in arguments.chain(reply.raw.as_mut().map(|raw| &mut raw.json)) {
                    *json = redactor.redact_json(json);
                }
            }
            // The gate has redacted results, and a summary is made of redacted entries.
            Entry::Result(_) | Entry::Cut(_) | Entry::Started { .. } => {}
        }
        self.input.entries.push(entry.clone());
        self.unsaved.entries.push(entry);
    }

    fn mention(&mut self, progress: &str) {
        // A scheduled task may yet turn out to have nothing to say.
        if !self.caller.place.is_job() {
            self.post(Post { silent: true, ..Post::text(progress) });
        }
    }

    async fn save(&mut self) {
        if self.unsaved != Commit::default() {
            self.worker.retry_forever(self.first, std::mem::take(&mut self.unsaved)).await;
        }
    }

    async fn wait_for_network(&self) -> bool {
        let mut backoff = Backoff::default();
        while !self.worker.intake.chat.is_reachable().await {
            if backoff.is_fresh() {
                tracing::warn!("the turn in {} waits for the network", self.caller.place.channel);
            }
            backoff.wait(&*self.worker.clock).await;
        }
        !backoff.is_fresh()
    }

    async fn listen(&mut self) -> StoreResult<bool> {
        let intake = &self.worker.intake;
        let mut waiting = self.worker.inbox.store.pending(self.caller.place.channel).await?;
        waiting.retain(|pending| !pending.taken && !self.unsaved.taken.contains(&pending.message.id));
        let (mut previous, mut is_shared) = (None, false);
        for message in waiting.iter().map(|pending| &pending.message) {
            is_shared |= message.author.id != self.caller.member.id;
            self.caller.member = message.author.clone();
            let context = intake.context(message, &self.input.entries).await?;
            let time = intake.time(message, previous.replace(message.sent_at));
            let (entries, notices) = intake.read(&self.caller, message).await;
            context.into_iter().chain(time).chain(entries).for_each(|entry| self.add(entry));
            notices.into_iter().for_each(|notice| self.post(Post::text(notice)));
            self.unsaved.taken.push(message.id);
        }
        if is_shared {
            self.add(Entry::note(format!(
                "Tools now act as {}, who spoke last. For another member's reminder, give `to`. \
                 For another's private list or event, have them ask again.",
                self.caller.member.name
            )));
        }
        Ok(!waiting.is_empty())
    }

    async fn reload(&mut self) -> StoreResult<()> {
        if let Some(stored) = self.worker.store.running(self.caller.place.channel).await? {
            self.input = stored.input;
            self.input.entries.extend_from_slice(&self.unsaved.entries);
        }
        Ok(())
    }
}
