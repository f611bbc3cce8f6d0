//! A running turn's conversation, with what it has not stored yet.

use async_trait::async_trait;

use super::{Commit, Composer, Conversation, Progress, Recorder};
use crate::base::{Caller, StoreResult};
use crate::chat::{Button, Incoming};
use crate::secrets::Redactor;
use crate::transcript::Entry;
use crate::turn::{Arrival, Journal, ModelInput, entries_of_turn, has_interrupted_call, receipts};

pub struct OpenJournal<'a> {
    recorder: &'a Recorder,
    composer: &'a Composer,
    redactor: &'a Redactor,
    /// The message with which the turn began.
    first: &'a Incoming,
    caller: Caller,
    input: ModelInput,
    unsaved: Commit,
    /// They go under the answer. They are not stored, so a crash loses them.
    buttons: Vec<Button>,
}

impl<'a> OpenJournal<'a> {
    pub fn new(
        recorder: &'a Recorder,
        composer: &'a Composer,
        redactor: &'a Redactor,
        first: &'a Incoming,
        conversation: Conversation,
    ) -> Self {
        let caller = Caller { member: first.author.clone(), place: conversation.place, conversation: conversation.id };
        let (input, unsaved, buttons) = (conversation.input, Commit::default(), Vec::new());
        Self { recorder, composer, redactor, first, caller, input, unsaved, buttons }
    }

    /// Stores the rest together with the answer and the end of the turn.
    pub async fn close(mut self, answer: &str) {
        let receipts = receipts(self.entries_of_turn());
        let Caller { member, place, .. } = &self.caller;
        self.unsaved.posts.extend(self.composer.answer(place, member.id, answer, &receipts, self.buttons));
        self.recorder.commit_with_retries(self.first, self.unsaved.ending_turn(place, &receipts)).await;
    }

    fn entries_of_turn(&self) -> &[Entry] {
        entries_of_turn(&self.input.entries, self.first.id)
    }

    fn redact(&self, entry: &mut Entry) {
        let redact = |text: &mut String| *text = self.redactor.redact(text);
        match entry {
            Entry::Note { text } | Entry::Context { text } | Entry::Edit { text } => redact(text),
            Entry::OutsideContent { text, saved_as, .. } => {
                redact(text);
                saved_as.iter_mut().for_each(redact);
            }
            Entry::Message(message) => redact(&mut message.text),
            Entry::Reply(reply) => {
                redact(&mut reply.text);
                let arguments = reply.calls.iter_mut().map(|call| &mut call.arguments);
                for json in arguments.chain(reply.raw.as_mut().map(|raw| &mut raw.json)) {
                    *json = self.redactor.redact_json(json);
                }
            }
            // The gate has redacted a result's own text.
            Entry::Result(result) => result.receipt.iter_mut().for_each(|receipt| redact(&mut receipt.text)),
            // A summary is made of redacted entries.
            Entry::Cut(_) | Entry::Started { .. } => {}
        }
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
        // A call that kills u1z is followed by a step too, which may well make that call again.
        if matches!(entry, Entry::Reply(_)) && !has_interrupted_call(self.entries_of_turn()) {
            self.unsaved.progress = Progress::Advanced;
        }
        self.redact(&mut entry);
        self.input.entries.push(entry.clone());
        self.unsaved.entries.push(entry);
    }

    fn add_arrival(&mut self, Arrival { entries, messages, last_note, notices, buttons }: Arrival) {
        entries.into_iter().for_each(|entry| self.add(entry));
        self.unsaved.taken.extend(messages);
        self.unsaved.last_note = last_note.or(self.unsaved.last_note);
        for notice in notices {
            self.unsaved.posts.extend(self.composer.notice(&self.caller.place, self.caller.member.id, &notice));
        }
        self.buttons.extend(buttons);
    }

    fn add_progress(&mut self, text: &str) {
        self.unsaved.posts.extend(self.composer.progress(&self.caller.place, text));
    }

    async fn save(&mut self) {
        if self.unsaved != Commit::default() {
            self.recorder.commit_with_retries(self.first, std::mem::take(&mut self.unsaved)).await;
        }
    }

    async fn reload(&mut self) -> StoreResult<()> {
        if let Some(stored) = self.recorder.stored(self.caller.place.channel).await? {
            self.input = stored;
            self.input.entries.extend_from_slice(&self.unsaved.entries);
        }
        Ok(())
    }
}
