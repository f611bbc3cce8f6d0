//! Answering one channel's pending messages, a turn at a time.

use std::sync::Arc;

use chrono::TimeDelta;

use super::journal::OpenJournal;
use super::{Commit, Conversation, ConversationStore, Inbox, Intake, NewConversation, Pending};
use crate::base::{
    Backoff, ChannelId, Clock, ConversationId, Ending, Lifecycle, Member, MessageId, Place, StoreError, StoreResult,
    TurnOutcome,
};
use crate::chat::{Delivery, Incoming, Post, tables_as_lists};
use crate::models::Role;
use crate::outbox::{Outbox, Outgoing};
use crate::prompt::SystemPrompt;
use crate::secrets::Redactor;
use crate::transcript::Entry;
use crate::turn::{Conclusion, ModelInput, Turns, abandoned_calls};
use crate::words::Words;

pub(super) const CRASHES_TO_SET_ASIDE: u32 = 3;

const STOPPED: &str = "The member stopped that turn. Don't take it up again unless asked.";
const SET_ASIDE: &str = "u1z crashed three times during that turn, so it was set aside. \
    Don't take it up again unless asked. If one of its messages comes again, do only what is not done yet.";

pub struct Worker {
    pub inbox: Inbox,
    pub store: Arc<dyn ConversationStore>,
    pub outbox: Outbox,
    pub intake: Intake,
    pub turns: Turns,
    pub prompt: Arc<dyn SystemPrompt>,
    pub redactor: Arc<Redactor>,
    pub listeners: Arc<dyn Lifecycle>,
    pub clock: Arc<dyn Clock>,
    pub words: Words,
    pub idle: TimeDelta,
}

impl Worker {
    /// Takes one turn on a channel's pending messages. Dropped at any point, it can be taken up again.
    pub(super) async fn answer(&self, pending: &[Pending]) -> StoreResult<()> {
        let crashing: Vec<_> = pending.iter().filter(|pending| pending.crashes >= CRASHES_TO_SET_ASIDE).collect();
        if !crashing.is_empty() {
            let text = self.words.message_set_aside();
            return self
                .abandon(pending, &crashing, SET_ASIDE, Conclusion { text, outcome: TurnOutcome::Failed })
                .await;
        }
        let Some(first) = pending.first() else { return Ok(()) };
        let speaker = pending.iter().rfind(|pending| pending.taken).unwrap_or(first);
        let (place, member) = (speaker.message.place, speaker.message.author.clone());
        let conversation = match self.continued(place, speaker.taken).await? {
            Some(conversation) => conversation,
            None => match self.prompt.build(&place).await {
                Ok(system_prompt) => self.begin(place, &system_prompt).await?,
                Err(broken) => {
                    tracing::error!("{broken}");
                    let conclusion = Conclusion { text: self.words.cannot_begin(broken), outcome: TurnOutcome::Failed };
                    return self.abandon(pending, &Vec::from_iter(pending), "", conclusion).await;
                }
            },
        };
        let id = conversation.id;
        let mut journal = OpenJournal::new(self, &first.message, conversation, member);
        let Conclusion { text, outcome } = self.turns.run(&mut journal).await?;
        let (member, commit) = journal.close();
        self.retry_forever(&first.message, self.last_commit(&place, &member, commit, text)).await;
        self.announce(&place, Some(id), outcome).await;
        Ok(())
    }

    /// Ends the turn under way, and drops the messages before `at`. Says whether there was anything to stop.
    pub(super) async fn stop(&self, channel: ChannelId, at: MessageId) -> StoreResult<bool> {
        let pending = self.inbox.store.pending(channel).await?;
        let stopped = |pending: &&Pending| pending.taken || pending.message.id < at || pending.message.place.is_job();
        let stopped: Vec<_> = pending.iter().filter(stopped).collect();
        self.abandon(&pending, &stopped, STOPPED, Conclusion { text: String::new(), outcome: TurnOutcome::Stopped })
            .await?;
        Ok(!stopped.is_empty())
    }

    /// Ends the channel's conversation, and returns once its listeners have dealt with that.
    pub(super) async fn end(
        &self,
        channel: ChannelId,
        history_cutoff: Option<MessageId>,
        ending: Ending,
    ) -> StoreResult<()> {
        if let Some((id, place)) = self.store.end(channel, history_cutoff).await? {
            self.listeners.conversation_ended(id, &place, ending).await;
        }
        Ok(())
    }

    /// The running conversation, unless it is over. One with a turn under way never is.
    async fn continued(&self, place: Place, mid_turn: bool) -> StoreResult<Option<Conversation>> {
        let Some(running) = self.store.running(place.channel).await? else { return Ok(None) };
        let silent = self.clock.now() - running.last_message_at >= self.idle;
        if mid_turn || !(silent || running.place != place) {
            return Ok(Some(running));
        }
        self.end(place.channel, None, Ending::Expired).await?;
        Ok(None)
    }

    async fn begin(&self, place: Place, system_prompt: &str) -> StoreResult<Conversation> {
        let (system_prompt, tools, at) =
            (self.redactor.redact(system_prompt), self.turns.tools.specs(&place), self.clock.now());
        let input = ModelInput { system_prompt: system_prompt.clone(), tools: tools.clone(), entries: Vec::new() };
        let model = self.turns.models.model(Role::Main).unwrap_or_default();
        let id = self.store.begin(NewConversation { place, model, system_prompt, tools, at }).await?;
        Ok(Conversation { id, place, last_message_at: at, input })
    }

    /// Finishes with `dropped` unanswered, leaving the transcript fit for the next turn, which takes the rest.
    async fn abandon(
        &self,
        pending: &[Pending],
        dropped: &[&Pending],
        note: &str,
        conclusion: Conclusion,
    ) -> StoreResult<()> {
        let Some(Pending { message, .. }) = dropped.last() else { return Ok(()) };
        let place = message.place;
        let taken: Vec<_> = dropped.iter().map(|pending| pending.message.id).collect();
        let in_turn = pending.iter().filter(|pending| pending.taken).map(|pending| pending.message.id);
        let returned = in_turn.filter(|id| !taken.contains(id)).collect();
        let mut commit = Commit { taken, returned, ..Commit::default() };
        let running = self.store.running(place.channel).await?;
        if let Some(running) = running.as_ref().filter(|_| pending.iter().any(|pending| pending.taken)) {
            commit.entries = abandoned_calls(&running.input.entries);
            commit.entries.push(Entry::note(note));
        }
        self.commit(place.channel, self.last_commit(&place, &message.author, commit, conclusion.text)).await?;
        self.announce(&place, running.map(|running| running.id), conclusion.outcome).await;
        Ok(())
    }

    fn last_commit(&self, place: &Place, member: &Member, mut commit: Commit, text: String) -> Commit {
        commit.letters.extend(self.letters(place, member, Post::text(text)));
        Commit { finishes: true, ends: place.is_job(), ..commit }
    }

    async fn announce(&self, place: &Place, conversation: Option<ConversationId>, outcome: TurnOutcome) {
        self.listeners.turn_ended(place, outcome).await;
        if let Some(id) = conversation.filter(|_| place.is_job()) {
            self.listeners.conversation_ended(id, place, Ending::Expired).await;
        }
    }

    /// Tries until the store takes the commit. The sender of `message` hears why they have to wait.
    pub(super) async fn retry_forever(&self, message: &Incoming, commit: Commit) {
        let mut backoff = Backoff::default();
        while let Err(error) = self.commit(message.place.channel, commit.clone()).await {
            tracing::error!("{error}");
            if backoff.is_fresh() {
                self.report(message, &error).await;
            }
            backoff.wait(&*self.clock).await;
        }
    }

    /// Tells the member past the outbox, which needs the store that has failed.
    pub(super) async fn report(&self, message: &Incoming, error: &StoreError) {
        let post = Post::text(self.words.cannot_store(error));
        let delivery = Delivery { nonce: format!("e{}", message.id), retry: false, previous: None };
        if let Err(error) = self.intake.chat.send(message.place.address, &post, &delivery).await {
            tracing::warn!("cannot tell {}: {error}", message.place.address);
        }
        if !message.place.is_job() {
            self.listeners.turn_ended(&message.place, TurnOutcome::Failed).await;
        }
    }

    async fn commit(&self, channel: ChannelId, commit: Commit) -> StoreResult<()> {
        // Also if this is dropped, when the commit may go through all the same.
        let _wake = (!commit.letters.is_empty()).then(|| WakeOnDrop(&self.outbox));
        self.store.commit(channel, commit, self.clock.now()).await
    }

    /// The model's words, made fit for a phone. They can ping members, and nobody else.
    pub(super) fn letters(&self, place: &Place, member: &Member, post: Post) -> Vec<Outgoing> {
        let members = self.intake.members.all().into_iter().map(|member| member.id);
        let post = Post {
            pings: members.filter(|id| post.text.contains(&format!("<@{id}>"))).collect(),
            text: tables_as_lists(&post.text),
            aside: place.is_job(),
            fallback: (!post.silent).then_some(member.id),
            ..post
        };
        self.outbox.letters(place.address, post)
    }
}

struct WakeOnDrop<'a>(&'a Outbox);

impl Drop for WakeOnDrop<'_> {
    fn drop(&mut self) {
        self.0.wake();
    }
}
