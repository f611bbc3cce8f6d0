//! Who is heard, and where their messages, commands and presses go.

mod catching_up;

use std::sync::Arc;

use async_trait::async_trait;
use chrono::{DateTime, Utc};

pub use catching_up::answer_missed_since;

use crate::base::{Member, MessageId, Place, StoreResult};
use crate::chat::{Arguments, CommandSpec, Controls, Inbound, Incoming, Invoker, Post, Press, Pressed};
use crate::conversation::{ConversationStore, Inbox};
use crate::gate::Approvals;
use crate::members::{ListeningChannels, Members, StrangerReply};
use crate::notes::{Note, NoteStore};
use crate::secrets::Redactor;
use crate::words::Words;

pub struct Router {
    pub members: Arc<Members>,
    pub listening: ListeningChannels,
    pub strangers: StrangerReply,
    pub inbox: Inbox,
    pub approvals: Arc<Approvals>,
    pub conversations: Arc<dyn ConversationStore>,
    pub notes: Arc<dyn NoteStore>,
    pub controls: Vec<Arc<dyn Controls>>,
    pub redactor: Arc<Redactor>,
    pub words: Words,
}

#[async_trait]
impl Inbound for Router {
    fn commands(&self) -> Vec<CommandSpec> {
        self.controls.iter().flat_map(|controls| controls.commands()).collect()
    }

    async fn message(&self, mut message: Incoming) -> StoreResult<()> {
        let for_u1z = message.addressed || self.listening.hears_all(&message.place);
        if !for_u1z {
            return Ok(());
        }
        if self.members.get(message.author.id).is_none() {
            return self.strangers.answer_stranger(message.author.id, message.place).await;
        }
        message.text = self.redactor.redact(&message.text);
        self.members.meet(&message.author).await?;
        self.inbox.submit(message.clone()).await?;
        self.approvals.explain_wait(&message).await
    }

    async fn edited(&self, message: Incoming, at: DateTime<Utc>) -> StoreResult<()> {
        // A conversation that begins later reads the channel's history, where the edit is.
        let is_running = self.conversations.running_id(message.place.channel).await?.is_some();
        if !is_running || self.members.get(message.author.id).is_none() {
            return Ok(());
        }
        // What was forgotten, or left behind with `/new`, must not come back.
        if Some(message.id) <= self.conversations.channel_context(message.place.channel).await?.history_cutoff {
            return Ok(());
        }
        let (author, minutes) = (&message.author.name, (at - message.sent_at).num_minutes());
        // Every line is quoted, so that none can pass for another note of u1z's.
        let quote: String = self.redactor.redact(&message.text).lines().map(|line| format!("\n> {line}")).collect();
        let text = format!("{author} edited their message of {minutes} minutes before. It now reads:{quote}");
        // In a channel, the next turn may be an adult's.
        let outside = message.place.scope.member().is_none() && !self.members.is_adult(message.author.id);
        self.notes.leave_note(Note { outside, is_edit: true, ..Note::for_place(message.place.scope, text, at) }).await
    }

    async fn command(&self, from: Member, place: Place, at: MessageId, name: &str, arguments: Arguments) -> Post {
        if self.members.get(from.id).is_none() {
            return Post::text(self.words.members_only());
        }
        let declares = |controls: &&Arc<dyn Controls>| controls.commands().iter().any(|command| command.name == name);
        let Some(controls) = self.controls.iter().find(declares) else {
            return Post::text(self.words.no_such_command(name));
        };
        let answer = async { controls.command(&self.invoker(from, place, at).await?, name, &arguments).await };
        self.redacted(answer.await.unwrap_or_else(|error| Post::text(self.words.command_failed(error))))
    }

    async fn press(&self, from: Member, place: Place, at: MessageId, press: Press) -> Pressed {
        if self.members.get(from.id).is_none() {
            return Pressed::Private(self.words.members_only());
        }
        let (name, action) = press.action.split_once(':').unwrap_or_default();
        let answer = async {
            let Some(controls) = self.controls.iter().find(|controls| controls.name() == name) else {
                return Ok(Pressed::Stale);
            };
            controls
                .press(&self.invoker(from, place, at).await?, &Press { action: action.into(), ..press.clone() })
                .await
        };
        match answer.await {
            Ok(Pressed::Replace(post)) => Pressed::Replace(self.redacted(post)),
            Ok(Pressed::Private(text)) => Pressed::Private(self.redactor.redact(&text)),
            Ok(Pressed::Stale) => Pressed::Private(self.words.stale_button()),
            Err(error) => Pressed::Private(self.words.command_failed(error)),
        }
    }
}

impl Router {
    async fn invoker(&self, member: Member, place: Place, at: MessageId) -> StoreResult<Invoker> {
        Ok(Invoker { member, place, at, conversation: self.conversations.running_id(place.channel).await? })
    }

    fn redacted(&self, post: Post) -> Post {
        post.reworded(|text| self.redactor.redact(text))
    }
}
