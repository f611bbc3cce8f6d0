//! Turning a message, and what surrounds it, into entries.

use std::sync::Arc;
use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use chrono_tz::Tz;

use super::{ChannelContext, ConversationStore};
use crate::attachments::{Attachments, Opened};
use crate::base::text::{preview, tail};
use crate::base::{Caller, ChannelId, Clock, Member, MessageId, StoreResult, within};
use crate::chat::{Attachment, ChatPort, Incoming, PastMessage, Speaker};
use crate::members::{ListeningChannels, Members};
use crate::transcript::{Entry, Message, dialogue};
use crate::turn::NOTHING_TO_SAY;
use crate::words::Words;

/// History is a courtesy, so an answer doesn't wait long for it.
const HISTORY_WAIT: Duration = Duration::from_secs(4);
/// How much of what members said between two mentions is brought along.
const OVERHEARD_MESSAGES: usize = 100;
/// "Put that notice in the calendar" means one of the last few messages. Those before are cut short.
const WHOLE_MESSAGES: usize = 5;
const HISTORY_CHARACTERS: usize = 600;
const UNMEMORISED_BYTES: usize = 4000;
/// A message that waited longer than this says when it was sent, or "tomorrow" would mislead.
const LATE: TimeDelta = TimeDelta::minutes(5);

pub struct Intake {
    pub store: Arc<dyn ConversationStore>,
    pub chat: Arc<dyn ChatPort>,
    pub attachments: Arc<dyn Attachments>,
    pub members: Arc<Members>,
    pub audience: ListeningChannels,
    pub clock: Arc<dyn Clock>,
    pub zone: Tz,
    pub words: Words,
    pub history_limit: usize,
}

impl Intake {
    /// What the model should know before `message`, given the entries that it has.
    pub async fn context(&self, message: &Incoming, entries: &[Entry]) -> StoreResult<Option<Entry>> {
        let place = message.place;
        let ChannelContext { history_cutoff, asides } = self.store.channel_context(place.channel).await?;
        let last = last_message(entries);
        let mut heard = match (place.channel, last) {
            (ChannelId::Chat(_), None) => self.history(message, history_cutoff, self.history_limit).await,
            (ChannelId::Chat(_), Some(_)) if !self.audience.hears_all(&place) => {
                let mut overheard = self.history(message, last.max(history_cutoff), OVERHEARD_MESSAGES).await;
                overheard.retain(|heard| heard.speaker != Speaker::Assistant);
                overheard
            }
            _ => Vec::new(),
        };
        heard.extend(asides.into_iter().filter(|aside| Some(aside.id) > history_cutoff && aside.id < message.id));
        heard.sort_by_key(|heard| heard.id);
        heard.dedup_by_key(|heard| heard.id);
        let room = |index| if index + WHOLE_MESSAGES < heard.len() { HISTORY_CHARACTERS } else { usize::MAX };
        let mut lines: Vec<_> =
            heard.iter().enumerate().filter_map(|(index, heard)| self.line(heard, room(index))).collect();
        // A terminal has no history to bridge the time until its last conversation is in memory.
        if let (ChannelId::Terminal(_), None) = (place.channel, last) {
            let earlier = self.store.unmemorised(place).await?;
            if last_message(&earlier) > history_cutoff {
                lines.insert(0, tail(&dialogue(&earlier), UNMEMORISED_BYTES).to_owned());
            }
        }
        Ok((!lines.is_empty()).then(|| Entry::Context { text: format!("Said here earlier:\n{}", lines.join("\n")) }))
    }

    /// The time, which stays out of the system prompt so that it can be cached.
    /// A message needs none if it joins the turn together with a `previous` one of the same time.
    pub fn time(&self, message: &Incoming, previous: Option<DateTime<Utc>>) -> Option<Entry> {
        if previous.is_some_and(|previous| message.sent_at - previous <= LATE) {
            return None;
        }
        let local = |time: DateTime<Utc>| self.words.date_time(time.with_timezone(&self.zone).naive_local());
        let now = self.clock.now();
        let mut text = format!("Now: {}", local(now));
        if message.place.is_job() {
            text +=
                &format!(". What follows is a scheduled task. If there is nothing to tell, answer {NOTHING_TO_SAY}.");
        } else if now - message.sent_at > LATE {
            text += &format!(". The next message was sent at {}.", local(message.sent_at));
        }
        Some(Entry::note(text))
    }

    /// The message with what it quotes and brings along, and any word for its sender about those.
    pub async fn read(&self, caller: &Caller, message: &Incoming) -> (Vec<Entry>, Vec<String>) {
        let mut entries = Vec::new();
        let mut notices = Vec::new();
        if let Some(quoted) = &message.quoted {
            let line = self.line(quoted, usize::MAX);
            let line = line.unwrap_or_else(|| "(a message from outside the household, which is not shown)".into());
            entries.push(Entry::Context { text: format!("The next message replies to:\n{line}") });
        }
        // A forward cannot hold a mention, so in a channel it is followed by a reply that does.
        let quoted = message.quoted.iter().filter(|quoted| self.name_of(&quoted.speaker).is_some());
        // A quoted recording is not the sender's own voice.
        let files = quoted.clone().flat_map(|quoted| &quoted.attachments);
        let mut attachments: Vec<_> = files.map(|file| Attachment { voice: false, ..file.clone() }).collect();
        attachments.extend_from_slice(&message.attachments);
        for text in quoted.flat_map(|quoted| &quoted.forwarded).chain(&message.forwarded) {
            entries.push(Entry::OutsideContent { text: format!("A forwarded message:\n{text}"), media: Vec::new() });
        }
        for attachment in &attachments {
            let Opened { entries: opened, notice } = self.attachments.open(caller, attachment).await;
            entries.extend(opened);
            notices.extend(notice);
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
        (entries, notices)
    }

    async fn history(&self, message: &Incoming, after: Option<MessageId>, limit: usize) -> Vec<PastMessage> {
        if limit == 0 {
            return Vec::new();
        }
        let history = self.chat.history(message.place.channel, after, message.id, limit);
        within(&*self.clock, HISTORY_WAIT, history).await.and_then(Result::ok).unwrap_or_else(|| {
            tracing::warn!("answering in {} without its history, which could not be loaded", message.place.channel);
            Vec::new()
        })
    }

    /// Nobody but members and u1z itself enters a prompt.
    fn name_of(&self, who: &Speaker) -> Option<String> {
        match who {
            Speaker::Assistant => Some("[u1z]".into()),
            Speaker::Person(person) => self.members.get(person.id).map(|_| speaker(person)),
            Speaker::Bot => None,
        }
    }

    fn line(&self, heard: &PastMessage, characters: usize) -> Option<String> {
        let speaker = self.name_of(&heard.speaker)?;
        let files: String = heard.attachments.iter().map(|file| format!(" (file {})", file.name)).collect();
        Some(format!("{speaker} {}{files}", preview(&heard.text, characters)))
    }
}

fn speaker(member: &Member) -> String {
    format!("[{} <@{}>]", member.name, member.id)
}

fn last_message(entries: &[Entry]) -> Option<MessageId> {
    entries.iter().rev().find_map(|entry| match entry {
        Entry::Message(message) => Some(message.id),
        _ => None,
    })
}
