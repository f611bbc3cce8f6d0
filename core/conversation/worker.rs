//! Answering one channel's pending messages, a turn at a time.

use std::sync::Arc;

use super::journal::OpenJournal;
use super::{Commit, Composer, Conversation, Conversations, Pending, Recorder};
use crate::base::{MessageId, StoreError, StoreResult, TurnOutcome, UserId};
use crate::chat::Incoming;
use crate::secrets::Redactor;
use crate::transcript::Entry;
use crate::turn::{Conclusion, Turns, abandoned_calls, entries_of_turn, receipts};
use crate::words::Words;

pub(super) const CRASHES_TO_SET_ASIDE: u32 = 3;

const STOPPED: &str = "The member stopped that turn. Don't take it up again unless asked.";
const SET_ASIDE: &str = "u1z crashed three times during that turn, so it was set aside. \
    Don't take it up again unless asked. If one of its messages comes again, do only what is not done yet.";

pub struct Worker {
    conversations: Arc<Conversations>,
    turns: Turns,
    recorder: Recorder,
    composer: Composer,
    redactor: Arc<Redactor>,
    words: Words,
}

impl Worker {
    pub fn new(
        conversations: Arc<Conversations>,
        turns: Turns,
        recorder: Recorder,
        composer: Composer,
        redactor: Arc<Redactor>,
        words: Words,
    ) -> Self {
        Self { conversations, turns, recorder, composer, redactor, words }
    }

    /// Takes one turn on a channel's pending messages. Dropped at any point, it can be taken up again.
    pub(super) async fn answer(&self, pending: &[Pending]) -> StoreResult<()> {
        let Some(first) = first_of_turn(pending) else { return Ok(()) };
        let place = first.message.place;
        let own: Vec<_> = pending.iter().filter(|pending| pending.is_in_turn_of(first)).collect();
        let crashing: Vec<_> = own.iter().copied().filter(|own| own.crashes >= CRASHES_TO_SET_ASIDE).collect();
        if !crashing.is_empty() {
            return self
                .abandon(pending, &crashing, SET_ASIDE, Conclusion::failed(self.words.message_set_aside()))
                .await;
        }
        // A conversation with a turn under way is never over.
        let running = match first.taken {
            true => self.conversations.running(place.channel).await?,
            false => self.conversations.continued(place).await?,
        };
        let conversation = match running {
            Some(conversation) => conversation,
            None => match self.conversations.next_prompt(&place).await {
                Ok(prompt) => {
                    self.conversations
                        .begin(place, self.turns.model_name(), prompt, self.turns.tool_specs(&place))
                        .await?
                }
                Err(broken) => {
                    tracing::error!("{broken}");
                    return self.abandon(pending, &own, "", Conclusion::failed(self.words.cannot_begin(broken))).await;
                }
            },
        };
        self.take_turn(&first.message, conversation).await
    }

    /// Ends the turn under way, and drops what its speaker and `by` sent before `at`. Other members' messages stay.
    /// Says whether there was anything to stop.
    pub(super) async fn stop(&self, pending: &[Pending], by: UserId, at: MessageId) -> StoreResult<bool> {
        let Some(first) = first_of_turn(pending) else { return Ok(false) };
        let is_stopped = |pending: &&Pending| {
            let is_concerned = pending.is_in_turn_of(first) || pending.message.author.id == by;
            pending.taken || pending.message.place.is_job() || (is_concerned && pending.message.id < at)
        };
        let stopped: Vec<_> = pending.iter().filter(is_stopped).collect();
        let conclusion = Conclusion { text: String::new(), outcome: TurnOutcome::Stopped };
        self.abandon(pending, &stopped, STOPPED, conclusion).await?;
        Ok(!stopped.is_empty())
    }

    /// Tells the sender of `message` that it waits for the store.
    pub(super) async fn report(&self, message: &Incoming, error: &StoreError) {
        self.recorder.report(message, error).await;
    }

    async fn take_turn(&self, first: &Incoming, conversation: Conversation) -> StoreResult<()> {
        let (id, place) = (conversation.id, conversation.place);
        let mut journal = OpenJournal::new(&self.recorder, &self.composer, &self.redactor, first, conversation);
        let Conclusion { text, outcome } = self.turns.run(&mut journal).await?;
        journal.close(&text).await;
        self.conversations.turn_ended(&place, Some(id), outcome).await;
        Ok(())
    }

    /// Finishes with `dropped` unanswered, leaving the transcript fit for the next turn, which takes the rest.
    /// What the turn has changed so far still gets its receipts.
    async fn abandon(
        &self,
        pending: &[Pending],
        dropped: &[&Pending],
        note: &str,
        conclusion: Conclusion,
    ) -> StoreResult<()> {
        let Some(Pending { message, .. }) = dropped.first() else { return Ok(()) };
        let place = message.place;
        let taken: Vec<_> = dropped.iter().map(|pending| pending.message.id).collect();
        let in_turn: Vec<_> = pending.iter().filter(|pending| pending.taken).map(|taken| taken.message.id).collect();
        let returned = in_turn.iter().copied().filter(|id| !taken.contains(id)).collect();
        let mut commit = Commit { taken, returned, ..Commit::default() };
        let mut changed = Vec::new();
        let running = self.conversations.running(place.channel).await?;
        if let (Some(running), Some(&first)) = (&running, in_turn.first()) {
            changed = receipts(entries_of_turn(&running.input.entries, first));
            commit.entries = abandoned_calls(&running.input.entries);
            commit.entries.push(Entry::note(note));
        }
        commit.posts = self.composer.answer(&place, message.author.id, &conclusion.text, &changed, Vec::new());
        self.recorder.commit(place.channel, commit.ending_turn(&place, &changed)).await?;
        self.conversations.turn_ended(&place, running.map(|running| running.id), conclusion.outcome).await;
        Ok(())
    }
}

/// The message that began the turn under way, or else the one that begins the next.
pub(super) fn first_of_turn(pending: &[Pending]) -> Option<&Pending> {
    pending.iter().find(|pending| pending.taken).or(pending.first())
}

impl Pending {
    /// A turn has one speaker, because its tools act as that member.
    pub(super) fn is_in_turn_of(&self, first: &Self) -> bool {
        self.taken || self.message.author.id == first.message.author.id
    }
}
