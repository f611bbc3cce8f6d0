//! Who belongs to the household.

mod door;
mod guide;
mod roster;

use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use serde::{Deserialize, Serialize};

pub use door::Door;
pub use guide::Guide;
pub use roster::Roster;

use crate::base::{Bell, ChannelId, Member, Place, Stored, UserId, lock};
use crate::outbox::Letter;

/// A person whom u1z has heard of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Person {
    pub member: Member,
    pub standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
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
    async fn people(&self) -> Stored<Vec<Person>>;

    /// Adds or replaces the person with that id, and queues the letters that say so.
    async fn save(&self, person: &Person, letters: Vec<Letter>) -> Stored<()>;
}

/// Where every message of a member is meant for u1z.
#[derive(Clone, Debug, Default)]
pub struct Audience {
    pub family_channels: Vec<ChannelId>,
}

impl Audience {
    /// DMs, family channels and their threads need no mention.
    pub fn hears_all(&self, place: &Place) -> bool {
        let family = |channel| self.family_channels.contains(&channel);
        place.scope.member().is_some() || family(place.channel) || place.parent.is_some_and(family)
    }
}

pub struct Members {
    /// From the settings, the owner first.
    configured: Vec<UserId>,
    people: Mutex<Vec<Person>>,
    /// Held from reading a standing until the next is stored.
    changing: tokio::sync::Mutex<()>,
    store: Arc<dyn MemberStore>,
}

impl Members {
    pub async fn load(configured: Vec<UserId>, store: Arc<dyn MemberStore>) -> Stored<Self> {
        let people = Mutex::new(store.people().await?);
        Ok(Self { configured, people, changing: Default::default(), store })
    }

    /// For ever takes up what other processes change, which `bell` tells of.
    pub async fn follow(&self, bell: Bell) {
        loop {
            bell.rung().await;
            let _changing = self.changing.lock().await;
            match self.store.people().await {
                Ok(people) => *lock(&self.people) = people,
                Err(error) => tracing::warn!("cannot read the members again: {error}"),
            }
        }
    }

    pub fn owner(&self) -> Member {
        let named = self.configured.first().copied();
        let id = named.or_else(|| self.standing(Standing::ApplicationOwner).first().copied());
        self.named(id.unwrap_or(UserId::LOCAL))
    }

    /// The owner first, in an order that stays the same.
    pub fn all(&self) -> Vec<Member> {
        let mut all = vec![self.owner()];
        for id in self.configured.iter().copied().chain(self.standing(Standing::Added)) {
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
    pub async fn meet(&self, member: &Member) -> Stored<()> {
        self.change(member, |standing| standing, Vec::new()).await
    }

    pub async fn meet_application_owner(&self, owner: &Member) -> Stored<()> {
        for former in self.standing(Standing::ApplicationOwner) {
            if former != owner.id {
                self.change(&self.named(former), |_| Standing::Known, Vec::new()).await?;
            }
        }
        let next = |standing| match standing {
            Standing::Added | Standing::Outside if !self.configured.is_empty() => standing,
            _ => Standing::ApplicationOwner,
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
        next: impl FnOnce(Standing) -> Standing,
        mut letters: Vec<Letter>,
    ) -> Stored<()> {
        let _changing = self.changing.lock().await;
        let before = self.person(member.id);
        let standing = before.as_ref().map_or(Standing::Known, |person| person.standing);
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

    fn standing(&self, standing: Standing) -> Vec<UserId> {
        let people = lock(&self.people);
        let mut ids: Vec<_> =
            people.iter().filter(|person| person.standing == standing).map(|person| person.member.id).collect();
        ids.sort();
        ids
    }
}
