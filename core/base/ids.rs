//! Identifiers, each a type of its own so that they cannot be mixed up.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not an id")]
pub struct BadId(pub String);

macro_rules! numeric_id {
    ($(#[$doc:meta])* $name:ident($number:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub $number);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl FromStr for $name {
            type Err = BadId;

            fn from_str(text: &str) -> Result<Self, BadId> {
                text.parse().map(Self).map_err(|_| BadId(text.into()))
            }
        }
    };
}

numeric_id!(UserId(u64));
numeric_id!(ConversationId(i64));
numeric_id!(
    /// Unique within a channel, where later messages have greater ids.
    MessageId(u64)
);

impl UserId {
    /// Whoever sits at the terminal of a home that knows no owner yet.
    pub const LOCAL: Self = Self(0);
}

/// A line of messages that one worker takes in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum ChannelId {
    /// A channel, thread or DM of the chat service.
    Chat(u64),
    /// One of the terminals that are open at once.
    Terminal(u32),
    /// The runs of one scheduled task.
    Job(i64),
}

impl ChannelId {
    /// Stands for a channel that everyone can view, where no particular one is meant.
    pub const ANY_OPEN: Self = Self::Chat(0);
}

impl fmt::Display for ChannelId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Chat(id) => id.fmt(f),
            Self::Terminal(slot) => write!(f, "terminal-{slot}"),
            Self::Job(id) => write!(f, "job-{id}"),
        }
    }
}

impl FromStr for ChannelId {
    type Err = BadId;

    fn from_str(text: &str) -> Result<Self, BadId> {
        match text.split_once('-') {
            Some(("terminal", slot)) => slot.parse().map(Self::Terminal),
            Some(("job", id)) => id.parse().map(Self::Job),
            _ => text.parse().map(Self::Chat),
        }
        .map_err(|_| BadId(text.into()))
    }
}
