//! Where something is said, and by whom.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{BadId, ChannelId, ConversationId, UserId};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    pub id: UserId,
    pub name: String,
}

/// Whose things a conversation sees. Written `user/<id>` or `channel/<id>`, like its memory folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Scope {
    /// A DM or the terminal.
    Member(UserId),
    /// A server channel or thread.
    Channel(ChannelId),
}

impl Scope {
    /// The member whose private things this scope sees, if any.
    pub fn member(self) -> Option<UserId> {
        match self {
            Self::Member(id) => Some(id),
            Self::Channel(_) => None,
        }
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Member(id) => write!(f, "user/{id}"),
            Self::Channel(id) => write!(f, "channel/{id}"),
        }
    }
}

impl FromStr for Scope {
    type Err = BadId;

    fn from_str(text: &str) -> Result<Self, BadId> {
        match text.split_once('/') {
            Some(("user", id)) => id.parse().map(Self::Member),
            Some(("channel", id)) => id.parse().map(Self::Channel),
            _ => Err(BadId(text.into())),
        }
    }
}

/// Where a post goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Address {
    Channel(ChannelId),
    /// A member's DM, which may not have been opened yet.
    Member(UserId),
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Channel(id) => id.fmt(f),
            Self::Member(id) => write!(f, "@{id}"),
        }
    }
}

impl FromStr for Address {
    type Err = BadId;

    fn from_str(text: &str) -> Result<Self, BadId> {
        match text.strip_prefix('@') {
            Some(id) => id.parse().map(Self::Member),
            None => text.parse().map(Self::Channel),
        }
    }
}

/// Where a conversation is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub channel: ChannelId,
    pub scope: Scope,
    /// A thread's parent, whose memory it also reads.
    pub parent: Option<ChannelId>,
    /// Where its answers go: the channel itself, except for a scheduled task.
    pub address: Address,
}

impl Place {
    /// A member's DM or terminal.
    pub fn direct(channel: ChannelId, member: UserId) -> Self {
        Self { scope: Scope::Member(member), ..Self::shared(channel, None) }
    }

    /// A server channel, or a thread of `parent`.
    pub fn shared(channel: ChannelId, parent: Option<ChannelId>) -> Self {
        Self { channel, scope: Scope::Channel(channel), parent, address: Address::Channel(channel) }
    }

    pub fn is_job(&self) -> bool {
        matches!(self.channel, ChannelId::Job(_))
    }
}

/// On whose behalf a turn runs. It comes from the turn, never from the model's arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Caller {
    pub member: Member,
    pub place: Place,
    pub conversation: ConversationId,
}

/// The share of the inbox and outbox that one process serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QueueShare {
    /// Everything but the terminals.
    Server,
    /// `alone` says that the home has no chat service, so what is meant for one comes here.
    Terminal { slot: u32, alone: bool },
}

impl QueueShare {
    pub fn serves(self, address: Address) -> bool {
        match (self, address) {
            (Self::Terminal { slot, .. }, Address::Channel(ChannelId::Terminal(at))) => slot == at,
            (Self::Server, Address::Channel(ChannelId::Terminal(_))) => false,
            (Self::Server, _) => true,
            // Only the first terminal, or two would work on one task.
            (Self::Terminal { slot, alone }, _) => alone && slot == 0,
        }
    }
}
