//! Turning what waits for a turn into entries.

use std::sync::Arc;

use async_trait::async_trait;
use chrono::{DateTime, Utc};

use super::channel_history::{last_message, speaker};
use super::{ChannelHistory, ConversationStore, InboxStore, News};
use crate::attachments::Attachments;
use crate::base::{Caller, StoreResult};
use crate::chat::{Attachment, Incoming};
use crate::transcript::{Entry, Message};
use crate::turn::{Arrival, Arrivals, NOTHING_TO_SAY, STALE_TIME, TimeNotes};

pub struct Intake {
    pub inbox: Arc<dyn InboxStore>,
    pub store: Arc<dyn ConversationStore>,
    pub news: News,
    pub channel_history: ChannelHistory,
    pub attachments: Arc<dyn Attachments>,
    pub time: TimeNotes,
}

#[async_trait]
impl Arrivals for Intake {
    async fn waiting(&self, caller: &Caller, entries: &[Entry]) -> StoreResult<Arrival> {
        let channel = caller.place.channel;
        let (pending, notes) = futures::try_join!(self.inbox.pending(channel), self.store.unread_notes(channel))?;
        let last_note = notes.last().map(|(id, _)| *id);
        let mut last_message = last_message(entries);
        let mut arrival = Arrival { last_note, ..Arrival::default() };
        let notes = notes.into_iter().map(|(_, note)| note).collect();
        arrival.entries = match last_message {
            None => self.news.at_start(caller, notes).await,
            Some(_) => self.news.since(caller, notes),
        };

        // Another member's messages wait for a turn of their own, and are no context for this one.
        let pending_ids: Vec<_> = pending.iter().map(|pending| pending.message.id).collect();
        let own = pending.iter().filter(|pending| !pending.taken && pending.message.author.id == caller.member.id);
        let mut previous = None;
        for message in own.map(|pending| &pending.message) {
            let context = self.store.channel_context(channel).await?;
            // The asides before a message that is taken just now are still stored.
            let shown_up_to = arrival.messages.last().copied();
            let earlier =
                self.channel_history.before(message, &context, last_message, shown_up_to, &pending_ids).await?;
            arrival.entries.extend(earlier);
            arrival.entries.extend(self.time_note(message, previous.replace(message.sent_at)));
            arrival.entries.extend(self.channel_history.quoted(message, &context));
            self.read(caller, message, &mut arrival).await;
            arrival.messages.push(message.id);
            last_message = last_message.max(Some(message.id));
        }
        Ok(arrival)
    }
}

impl Intake {
    /// A message needs no note of the time if it joins the turn together with a `previous` one of the same time.
    fn time_note(&self, message: &Incoming, previous: Option<DateTime<Utc>>) -> Option<Entry> {
        if previous.is_some_and(|previous| message.sent_at - previous <= STALE_TIME) {
            return None;
        }
        let mut text = self.time.now_in_words();
        if message.place.is_job() {
            text +=
                &format!(". What follows is a scheduled task. If there is nothing to tell, answer {NOTHING_TO_SAY}.");
        } else if self.time.now() - message.sent_at > STALE_TIME {
            text += &format!(". The next message was sent at {}.", self.time.in_words(message.sent_at));
        }
        Some(Entry::note(text))
    }

    /// Adds the message with what it brings along, and any word for its sender about that.
    async fn read(&self, caller: &Caller, message: &Incoming, arrival: &mut Arrival) {
        // A forward cannot hold a mention, so in a channel it is followed by a reply that does.
        let quoted = message.quoted.iter().filter(|quoted| self.channel_history.is_of_household(&quoted.speaker));
        // A quoted recording is not the sender's own voice.
        let files = quoted.clone().flat_map(|quoted| &quoted.attachments);
        let mut attachments: Vec<_> = files.map(|file| Attachment { voice: false, ..file.clone() }).collect();
        attachments.extend_from_slice(&message.attachments);
        let mut entries = Vec::new();
        for text in quoted.flat_map(|quoted| &quoted.forwarded).chain(&message.forwarded) {
            entries.push(Entry::outside(format!("A forwarded message:\n{text}"), Vec::new()));
        }
        if !attachments.is_empty() {
            let received = self.attachments.receive(caller, &attachments).await;
            entries.extend(received.entries);
            arrival.notices.extend(received.notices);
            arrival.buttons.extend(received.buttons);
        }
        // A voice message comes back as the member's words.
        let spoken = entries.pop_if(|entry| message.text.is_empty() && matches!(entry, Entry::Message(_)));
        let typed = match &spoken {
            Some(Entry::Message(spoken)) => &spoken.text,
            _ if message.text.trim().is_empty() => "(no text)",
            _ => &message.text,
        };
        let text = match message.place.scope.member() {
            Some(_) => typed.to_owned(),
            None => format!("{} {typed}", speaker(&message.author)),
        };
        entries.push(Entry::Message(Message { id: message.id, author: message.author.clone(), text }));
        arrival.entries.extend(entries);
    }
}
