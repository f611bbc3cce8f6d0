//! Who can view each channel, as the chat service last told.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::{ChannelId, UserId};

/// Who can view a channel or thread.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Viewers {
    /// Some members, or all of those who are in its server.
    Listed { members: BTreeSet<UserId>, open: bool },
    /// A public thread has the viewers of its channel.
    SameAs(ChannelId),
}

#[derive(Default)]
pub(super) struct Channels(pub BTreeMap<ChannelId, Viewers>);

impl Channels {
    /// The channel whose permissions decide: a public thread's parent, or else itself.
    pub fn governing(&self, channel: ChannelId) -> ChannelId {
        match self.0.get(&channel) {
            Some(Viewers::SameAs(parent)) => *parent,
            _ => channel,
        }
    }

    pub fn is_open(&self, channel: ChannelId) -> bool {
        !matches!(self.0.get(&self.governing(channel)), Some(Viewers::Listed { open: false, .. }))
    }

    pub fn can_view(&self, member: UserId, channel: ChannelId) -> bool {
        match self.0.get(&self.governing(channel)) {
            Some(Viewers::Listed { members, .. }) => members.contains(&member),
            _ => false,
        }
    }

    pub fn viewed_by(&self, member: UserId) -> impl Iterator<Item = ChannelId> {
        self.0.keys().copied().filter(move |channel| self.can_view(member, *channel))
    }
}
