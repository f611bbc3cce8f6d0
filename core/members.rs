//! Who belongs to the household.

use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use serde::{Deserialize, Serialize};

use crate::base::{ChannelId, Member, Place, Stored, UserId, lock};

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
}

#[async_trait]
pub trait MemberStore: Send + Sync {
    async fn people(&self) -> Stored<Vec<Person>>;

    /// Adds or replaces the person with that id.
    async fn save(&self, person: &Person) -> Stored<()>;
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
    store: Arc<dyn MemberStore>,
}

impl Members {
    pub async fn load(configured: Vec<UserId>, store: Arc<dyn MemberStore>) -> Stored<Self> {
        let people = Mutex::new(store.people().await?);
        Ok(Self { configured, people, store })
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
        let standing = self.person(member.id).map_or(Standing::Known, |person| person.standing);
        self.set(member, standing).await
    }

    pub async fn meet_application_owner(&self, owner: &Member) -> Stored<()> {
        for former in self.standing(Standing::ApplicationOwner) {
            if former != owner.id {
                self.set(&self.named(former), Standing::Known).await?;
            }
        }
        match self.person(owner.id) {
            Some(Person { standing: Standing::Added, .. }) if !self.configured.is_empty() => self.meet(owner).await,
            _ => self.set(owner, Standing::ApplicationOwner).await,
        }
    }

    async fn set(&self, member: &Member, standing: Standing) -> Stored<()> {
        let person = Person { member: member.clone(), standing };
        if self.person(member.id).as_ref() != Some(&person) {
            self.store.save(&person).await?;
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
