//! Who can view each channel, as the chat service last told.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Members;
use crate::base::{Audience, ChannelId, StoreResult, UserId, lock};

/// Who can view a channel or thread.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Viewers {
    /// It was used before u1z followed permissions, and is closed until they are learnt.
    #[default]
    Unknown,
    /// Every member who is in its server, which are these.
    Open(BTreeSet<UserId>),
    Closed(BTreeSet<UserId>),
    /// A public thread has the viewers of its channel.
    SameAs(ChannelId),
}

impl Viewers {
    pub fn lists(&self, member: UserId) -> bool {
        matches!(self, Self::Open(members) | Self::Closed(members) if members.contains(&member))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KnownChannel {
    pub viewers: Viewers,
    /// So it may have a folder of its own, which it keeps when it is opened.
    pub has_been_closed: bool,
}

/// A channel that is deleted or out of reach stays here, with its last known viewers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Channels(pub BTreeMap<ChannelId, KnownChannel>);

impl Channels {
    /// Whose the things made in `channel` are.
    pub fn audience_of(&self, channel: ChannelId) -> Audience {
        match self.viewers(channel) {
            Some(Viewers::Open(_)) => Audience::Household,
            None if channel == ChannelId::ANY_OPEN => Audience::Household,
            _ => Audience::Channel(self.governing(channel)),
        }
    }

    /// The channel whose permissions decide: a public thread's parent, or else itself.
    pub(super) fn governing(&self, channel: ChannelId) -> ChannelId {
        match self.0.get(&channel).map(|known| &known.viewers) {
            Some(Viewers::SameAs(parent)) => *parent,
            _ => channel,
        }
    }

    pub(super) fn viewed_by(&self, member: UserId) -> impl Iterator<Item = ChannelId> {
        let can_view = move |channel: &ChannelId| self.viewers(*channel).is_some_and(|viewers| viewers.lists(member));
        self.0.keys().copied().filter(can_view)
    }

    fn viewers(&self, channel: ChannelId) -> Option<&Viewers> {
        self.0.get(&self.governing(channel)).map(|known| &known.viewers)
    }

    /// Whether that changed anything.
    fn learn(&mut self, channel: ChannelId, viewers: Viewers) -> bool {
        let known = self.0.entry(channel).or_default();
        known.has_been_closed |= matches!(viewers, Viewers::Closed(_));
        std::mem::replace(&mut known.viewers, viewers) != known.viewers
    }
}

impl Members {
    pub fn channels(&self) -> Channels {
        lock(&self.channels).clone()
    }

    /// Takes effect at once, even if it cannot be stored. The next call then tries again.
    pub async fn learn_viewers(&self, learnt: Vec<(ChannelId, Viewers)>) -> StoreResult<()> {
        let mut unsaved = self.unsaved_channels.lock().await;
        for (channel, viewers) in learnt {
            *unsaved |= lock(&self.channels).learn(channel, viewers);
        }
        if *unsaved {
            self.store.save_channels(self.channels()).await?;
            *unsaved = false;
        }
        Ok(())
    }

    /// Whether other members can view `channel`, and `member` is known not to.
    pub fn is_shut_out(&self, member: UserId, channel: ChannelId) -> bool {
        match lock(&self.channels).viewers(channel) {
            Some(Viewers::Closed(viewers)) => !viewers.is_empty() && !viewers.contains(&member),
            _ => false,
        }
    }

    /// The closed channel whose folder and things belong to `channel`, though it may have been opened since.
    pub fn once_closed(&self, channel: ChannelId) -> Option<ChannelId> {
        let channels = lock(&self.channels);
        let governing = channels.governing(channel);
        channels.0.get(&governing).is_some_and(|known| known.has_been_closed).then_some(governing)
    }
}
