//! Which of the chat's servers are the family's, and where in them every message is meant for u1z.

use super::Members;
use crate::base::{ChannelId, Place, UserId};

#[derive(Clone, Debug, Default)]
pub struct ListeningChannels {
    pub family_channels: Vec<ChannelId>,
}

impl ListeningChannels {
    /// DMs, family channels and their threads need no mention.
    pub fn hears_all(&self, place: &Place) -> bool {
        let family = |channel| self.family_channels.contains(&channel);
        place.scope.member().is_some() || family(place.channel) || place.parent.is_some_and(family)
    }
}

/// A server that u1z has been invited to.
#[derive(Clone, Copy, Debug)]
pub struct JoinedServer {
    pub owner: Option<UserId>,
    pub has_family_channel: bool,
    /// u1z is in no other.
    pub is_only_one: bool,
}

impl Members {
    /// Anyone can invite a public bot, so its being in a server proves nothing.
    pub fn is_family_server(&self, server: JoinedServer) -> bool {
        server.is_only_one || server.has_family_channel || server.owner.is_some_and(|owner| self.get(owner).is_some())
    }
}
