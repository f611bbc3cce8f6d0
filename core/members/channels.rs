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
    /// If so, it may have a folder of its own, which it keeps when it is opened.
    pub has_been_closed: bool,
    /// It is deleted or hidden from u1z, so nobody can ask for anything there.
    pub is_out_of_reach: bool,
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

    pub fn has_closed_in_reach(&self) -> bool {
        self.0.values().any(|known| matches!(known.viewers, Viewers::Closed(_)) && !known.is_out_of_reach)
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

    fn learn(&mut self, channel: ChannelId, viewers: Viewers) {
        let known = self.0.entry(channel).or_default();
        known.has_been_closed |= matches!(viewers, Viewers::Closed(_));
        known.is_out_of_reach = false;
        known.viewers = viewers;
    }

    /// It keeps its last known viewers, and has none if they were never learnt.
    fn lose(&mut self, channel: ChannelId) {
        if self.viewers(channel) == Some(&Viewers::Unknown) {
            self.learn(channel, Viewers::Closed(BTreeSet::new()));
        }
        self.0.entry(channel).and_modify(|known| known.is_out_of_reach = true);
    }
}

impl Members {
    pub fn channels(&self) -> Channels {
        lock(&self.channels).clone()
    }

    pub async fn learn_viewers(&self, learnt: Vec<(ChannelId, Viewers)>) -> StoreResult<()> {
        self.change_channels(|channels| learnt.into_iter().for_each(|(id, viewers)| channels.learn(id, viewers))).await
    }

    /// For those that are deleted or hidden from u1z.
    pub async fn lose_channels(&self, lost: Vec<ChannelId>) -> StoreResult<()> {
        self.change_channels(|channels| lost.into_iter().for_each(|id| channels.lose(id))).await
    }

    /// Takes effect at once, even if it cannot be stored. The next call then tries again.
    async fn change_channels(&self, change: impl FnOnce(&mut Channels)) -> StoreResult<()> {
        let mut unsaved = self.unsaved_channels.lock().await;
        let mut channels = self.channels();
        change(&mut channels);
        *unsaved |= channels != *lock(&self.channels);
        *lock(&self.channels) = channels;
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

    /// The closed channels that are out of reach, and that `member` could view to the last.
    pub fn lost_channels_of(&self, member: UserId) -> Vec<ChannelId> {
        let is_wanted =
            |known: &KnownChannel| known.is_out_of_reach && known.has_been_closed && known.viewers.lists(member);
        lock(&self.channels).0.iter().filter(|(_, known)| is_wanted(known)).map(|(id, _)| *id).collect()
    }

    /// The closed channel whose folder and things belong to `channel`, though it may have been opened since.
    pub fn once_closed(&self, channel: ChannelId) -> Option<ChannelId> {
        let channels = lock(&self.channels);
        let governing = channels.governing(channel);
        channels.0.get(&governing).is_some_and(|known| known.has_been_closed).then_some(governing)
    }
}
