//! A channel's messages, from the inbox to the end of their conversation.

mod channel_history;
mod commands;
mod composer;
mod conversations;
mod expiry;
mod inbox;
mod intake;
mod journal;
mod message;
mod news;
mod recorder;
mod store;
mod worker;
mod workers;

use std::num::{NonZeroU32, NonZeroUsize};

use chrono::TimeDelta;
use serde::Deserialize;

pub use channel_history::ChannelHistory;
pub use commands::ConversationCommands;
pub use composer::Composer;
pub use conversations::Conversations;
pub use expiry::Expiry;
pub use inbox::{Inbox, InboxStore, Pending};
pub use intake::Intake;
pub use message::{DELIVERY_WAIT, FileReader, Messenger};
pub use news::News;
pub use recorder::Recorder;
pub use store::{ChannelContext, Commit, Conversation, ConversationStore, NewConversation, Progress};
pub use worker::Worker;
pub use workers::Workers;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ConversationSettings {
    /// A conversation ends after this much silence.
    pub idle_seconds: NonZeroU32,
    /// After this many steps a turn reports and offers to go on.
    pub max_steps: NonZeroUsize,
}

impl Default for ConversationSettings {
    fn default() -> Self {
        const { Self { idle_seconds: NonZeroU32::new(3600).unwrap(), max_steps: NonZeroUsize::new(60).unwrap() } }
    }
}

impl ConversationSettings {
    pub fn idle(&self) -> TimeDelta {
        TimeDelta::seconds(self.idle_seconds.get().into())
    }
}

#[cfg(test)]
mod tests;
