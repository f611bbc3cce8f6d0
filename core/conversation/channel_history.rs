//! What was said around a message: the channel's history, u1z's posts outside a turn, and what it replies to.

use std::sync::Arc;
use std::time::Duration;

use super::{ChannelContext, ConversationStore};
use crate::base::text::{preview, tail};
use crate::base::{Address, ChannelId, Clock, Member, MessageId, Place, StoreResult, UserId, within};
use crate::chat::{ChatPort, Incoming, PastMessage, Speaker};
use crate::members::{ListeningChannels, Members};
use crate::transcript::{Entry, dialogue};

/// History is a courtesy, so an answer doesn't wait long for it.
const HISTORY_WAIT: Duration = Duration::from_secs(4);
/// How much of what members said between two mentions is brought along.
const OVERHEARD_MESSAGES: usize = 100;
/// "Put that notice in the calendar" means one of the last few messages. Those before are cut short.
const WHOLE_MESSAGES: usize = 5;
const HISTORY_CHARACTERS: usize = 600;
const UNMEMORISED_BYTES: usize = 4000;

pub struct ChannelHistory {
    pub store: Arc<dyn ConversationStore>,
    pub chat: Arc<dyn ChatPort>,
    pub members: Arc<Members>,
    pub listening: ListeningChannels,
    pub clock: Arc<dyn Clock>,
    pub history_limit: usize,
}

impl ChannelHistory {
    /// What was said before `message` that the model has not seen. `last` is the newest message that it has,
    /// `shown_up_to` the newest that it was given just now, and `pending` get turns of their own.
    pub(super) async fn before(
        &self,
        message: &Incoming,
        context: &ChannelContext,
        last: Option<MessageId>,
        shown_up_to: Option<MessageId>,
        pending: &[MessageId],
    ) -> StoreResult<Vec<Entry>> {
        let (place, cutoff) = (message.place, context.history_cutoff);
        let mut heard = self.unseen_history(message, cutoff, last).await;
        let is_unseen = |aside: &&PastMessage| Some(aside.id) > cutoff.max(shown_up_to) && aside.id < message.id;
        heard.extend(context.asides.iter().filter(is_unseen).cloned());
        heard.retain(|heard| !pending.contains(&heard.id));
        heard.sort_by_key(|heard| heard.id);
        heard.dedup_by_key(|heard| heard.id);

        let (mut lines, mut outside) = (Vec::new(), Vec::new());
        // A terminal has no channel history, and its last conversation may not be memorised yet.
        if let (ChannelId::Terminal(_), None) = (place.channel, last) {
            let earlier = self.store.unmemorised(place).await?;
            if last_message(&earlier) > cutoff {
                lines.push(tail(&dialogue(&earlier), UNMEMORISED_BYTES).to_owned());
            }
        }
        for (index, said) in heard.iter().enumerate() {
            let characters = if index + WHOLE_MESSAGES < heard.len() { HISTORY_CHARACTERS } else { usize::MAX };
            let Some(line) = self.line(said, &place, characters) else { continue };
            match outside_mark(said, &place, context) {
                Some(&sender) => outside.push(Entry::passed_on(format!("Posted here earlier:\n{line}"), sender)),
                None => lines.push(line),
            }
        }
        let said =
            (!lines.is_empty()).then(|| Entry::Context { text: format!("Said here earlier:\n{}", lines.join("\n")) });
        Ok(said.into_iter().chain(outside).collect())
    }

    pub(super) fn quoted(&self, message: &Incoming, context: &ChannelContext) -> Option<Entry> {
        let quoted = message.quoted.as_ref()?;
        let line = self.line(quoted, &message.place, usize::MAX);
        let line = line.unwrap_or_else(|| "(a message from outside the household, which is not shown)".into());
        let text = format!("The next message replies to:\n{line}");
        Some(match outside_mark(quoted, &message.place, context) {
            Some(&sender) => Entry::passed_on(text, sender),
            None => Entry::Context { text },
        })
    }

    /// Nobody but members and u1z itself enters a prompt.
    pub(super) fn is_of_household(&self, who: &Speaker) -> bool {
        match who {
            Speaker::Assistant => true,
            Speaker::Person(person) => self.members.get(person.id).is_some(),
            Speaker::Bot => false,
        }
    }

    async fn unseen_history(
        &self,
        message: &Incoming,
        cutoff: Option<MessageId>,
        last: Option<MessageId>,
    ) -> Vec<PastMessage> {
        match (message.place.channel, last) {
            (ChannelId::Chat(_), None) => self.history(message, cutoff, self.history_limit).await,
            (ChannelId::Chat(_), Some(_)) if !self.listening.hears_all(&message.place) => {
                let mut overheard = self.history(message, last.max(cutoff), OVERHEARD_MESSAGES).await;
                overheard.retain(|heard| heard.speaker != Speaker::Assistant);
                overheard
            }
            _ => Vec::new(),
        }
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

    fn line(&self, heard: &PastMessage, place: &Place, characters: usize) -> Option<String> {
        let speaker = match &heard.speaker {
            who if !self.is_of_household(who) => return None,
            // A DM has only one person, whose id the prompt gives.
            Speaker::Person(person) if place.scope.member() == Some(person.id) => format!("[{}]", person.name),
            Speaker::Person(person) => speaker(person),
            Speaker::Assistant | Speaker::Bot => "[u1z]".into(),
        };
        let files: String = heard.attachments.iter().map(|file| format!(" (file {})", file.name)).collect();
        Some(format!("{speaker} {}{files}", preview(&heard.text, characters)))
    }
}

/// `Some` if strangers may have written a post of u1z's, with the member who sent it as a message, if any.
/// While such a post is in transit to `place`, any of u1z's there may be it.
fn outside_mark<'a>(said: &PastMessage, place: &Place, context: &'a ChannelContext) -> Option<&'a Option<UserId>> {
    let mut addresses = [place.address].into_iter().chain(place.scope.member().map(Address::Member));
    let in_transit = addresses.find_map(|address| context.outside_in_transit.get(&address));
    context.outside_posts.get(&said.id).or(in_transit.filter(|_| said.speaker == Speaker::Assistant))
}

pub(super) fn speaker(member: &Member) -> String {
    format!("[{} <@{}>]", member.name, member.id)
}

/// The newest, which need not be the last: a message waits while another member's later one joins their turn.
pub(super) fn last_message(entries: &[Entry]) -> Option<MessageId> {
    let messages = entries.iter().filter_map(|entry| match entry {
        Entry::Message(message) => Some(message.id),
        _ => None,
    });
    messages.max()
}
