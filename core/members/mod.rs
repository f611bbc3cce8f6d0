//! Who belongs to the household.

mod access;
mod channels;
mod door;
mod guide;
mod roster;

use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use serde::{Deserialize, Serialize};

pub use channels::Viewers;
pub use door::StrangerReply;
pub use guide::Guide;
pub use roster::Roster;

use crate::base::{ChannelId, Member, Place, StoreResult, UserId, Wakeup, lock};
use crate::outbox::Outgoing;
use channels::Channels;

/// A person whom u1z has heard of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Person {
    pub member: Member,
    pub standing: MembershipStatus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MembershipStatus {
    /// Only the name is known. The settings decide whether they are a member.
    Known,
    /// Owns the bot's application, and so the household if the settings name nobody.
    ApplicationOwner,
    /// Made a member by the owner.
    Added,
    /// Told that u1z is for the household, or removed from it, and not answered again.
    Outside,
}

#[async_trait]
pub trait MemberStore: Send + Sync {
    async fn people(&self) -> StoreResult<Vec<Person>>;

    /// Adds or replaces the person with that id, and queues the letters that say so.
    async fn save(&self, person: &Person, letters: Vec<Outgoing>) -> StoreResult<()>;
}

/// Where every message of a member is meant for u1z.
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

pub struct Members {
    /// From the settings, the owner first.
    configured: Vec<UserId>,
    /// From the settings.
    children: Vec<UserId>,
    people: Mutex<Vec<Person>>,
    channels: Mutex<Channels>,
    /// Held from reading a standing until the next is stored.
    changing: tokio::sync::Mutex<()>,
    store: Arc<dyn MemberStore>,
}

impl Members {
    pub async fn load(configured: Vec<UserId>, store: Arc<dyn MemberStore>) -> StoreResult<Self> {
        let people = Mutex::new(store.people().await?);
        let (children, channels, changing) = Default::default();
        Ok(Self { configured, children, people, channels, changing, store })
    }

    pub fn with_children(self, children: Vec<UserId>) -> Self {
        Self { children, ..self }
    }

    /// The owner always is.
    pub fn is_adult(&self, id: UserId) -> bool {
        id == self.owner().id || !self.children.contains(&id)
    }

    /// The owner first.
    pub fn adults(&self) -> Vec<Member> {
        self.all().into_iter().filter(|member| self.is_adult(member.id)).collect()
    }

    pub fn note_viewers(&self, channel: ChannelId, viewers: Viewers) {
        lock(&self.channels).0.insert(channel, viewers);
    }

    /// For ever takes up what other processes change, which `wakeup` tells of.
    pub async fn follow(&self, wakeup: Wakeup) {
        loop {
            wakeup.woken().await;
            let _changing = self.changing.lock().await;
            match self.store.people().await {
                Ok(people) => *lock(&self.people) = people,
                Err(error) => tracing::warn!("cannot read the members again: {error}"),
            }
        }
    }

    pub fn owner(&self) -> Member {
        let named = self.configured.first().copied();
        let id = named.or_else(|| self.standing(MembershipStatus::ApplicationOwner).first().copied());
        self.named(id.unwrap_or(UserId::LOCAL))
    }

    /// The owner first, in an order that stays the same.
    pub fn all(&self) -> Vec<Member> {
        let mut all = vec![self.owner()];
        for id in self.configured.iter().copied().chain(self.standing(MembershipStatus::Added)) {
            if all.iter().all(|member| member.id != id) {
                all.push(self.named(id));
            }
        }
        all
    }

    pub fn get(&self, id: UserId) -> Option<Member> {
        self.all().into_iter().find(|member| member.id == id)
    }

    /// Anyone's last known name, or else their id.
    pub fn named(&self, id: UserId) -> Member {
        let unnamed = || Member { id, name: if id == UserId::LOCAL { "user".into() } else { id.to_string() } };
        self.person(id).map_or_else(unnamed, |person| person.member)
    }

    pub fn has_met(&self, id: UserId) -> bool {
        self.person(id).is_some()
    }

    /// Notes someone's name. Nothing is written unless it changed.
    pub async fn meet(&self, member: &Member) -> StoreResult<()> {
        self.change(member, |standing| standing, Vec::new()).await
    }

    pub async fn meet_application_owner(&self, owner: &Member) -> StoreResult<()> {
        for former in self.standing(MembershipStatus::ApplicationOwner) {
            if former != owner.id {
                self.change(&self.named(former), |_| MembershipStatus::Known, Vec::new()).await?;
            }
        }
        let next = |standing| match standing {
            MembershipStatus::Added | MembershipStatus::Outside if !self.configured.is_empty() => standing,
            _ => MembershipStatus::ApplicationOwner,
        };
        self.change(owner, next, Vec::new()).await
    }

    /// Whether only the settings can end this membership.
    fn is_fixed(&self, id: UserId) -> bool {
        self.configured.contains(&id) || id == self.owner().id
    }

    /// The letters are queued only if the standing changes, so nothing is said twice.
    async fn change(
        &self,
        member: &Member,
        next: impl FnOnce(MembershipStatus) -> MembershipStatus,
        mut letters: Vec<Outgoing>,
    ) -> StoreResult<()> {
        let _changing = self.changing.lock().await;
        let before = self.person(member.id);
        let standing = before.as_ref().map_or(MembershipStatus::Known, |person| person.standing);
        let person = Person { member: member.clone(), standing: next(standing) };
        letters.retain(|_| person.standing != standing);
        if before.as_ref() != Some(&person) {
            self.store.save(&person, letters).await?;
            let mut people = lock(&self.people);
            people.retain(|other| other.member.id != member.id);
            people.push(person);
        }
        Ok(())
    }

    fn person(&self, id: UserId) -> Option<Person> {
        lock(&self.people).iter().find(|person| person.member.id == id).cloned()
    }

    fn standing(&self, standing: MembershipStatus) -> Vec<UserId> {
        let people = lock(&self.people);
        let mut ids: Vec<_> =
            people.iter().filter(|person| person.standing == standing).map(|person| person.member.id).collect();
        ids.sort();
        ids
    }
}
