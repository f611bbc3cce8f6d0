//! Who belongs to the household.

mod access;
mod channels;
mod guide;
mod labels;
mod names;
mod person;
mod roster;
mod servers;
mod stranger;

use std::fmt;
use std::sync::{Arc, Mutex};

use async_trait::async_trait;

pub use channels::{Channels, KnownChannel, Viewers};
pub use guide::Guide;
pub use person::{Age, MembershipStatus, Person};
pub use roster::Roster;
pub use servers::{JoinedServer, ListeningChannels};
pub use stranger::StrangerReply;

use crate::base::{Member, StoreResult, UserId, Wakeup, lock};
use crate::outbox::Outgoing;

#[async_trait]
pub trait MemberStore: Send + Sync {
    async fn people(&self) -> StoreResult<Vec<Person>>;

    /// Adds or replaces the person with that id, and queues the posts that say so.
    async fn save(&self, person: &Person, posts: Vec<Outgoing>) -> StoreResult<()>;

    async fn channels(&self) -> StoreResult<Channels>;

    async fn save_channels(&self, channels: Channels) -> StoreResult<()>;
}

pub struct Members {
    /// From the settings, the owner first.
    configured: Vec<UserId>,
    /// From the settings.
    children: Vec<UserId>,
    people: Mutex<Vec<Person>>,
    channels: Mutex<Channels>,
    /// Whether the store is behind `channels`. Held while either changes.
    unsaved_channels: tokio::sync::Mutex<bool>,
    /// Held from reading a status until the next is stored.
    changing: tokio::sync::Mutex<()>,
    store: Arc<dyn MemberStore>,
}

impl fmt::Debug for Members {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.all()).finish()
    }
}

impl Members {
    pub async fn load(configured: Vec<UserId>, store: Arc<dyn MemberStore>) -> StoreResult<Self> {
        let people = Mutex::new(store.people().await?);
        let channels = Mutex::new(store.channels().await?);
        let (children, unsaved_channels, changing) = Default::default();
        Ok(Self { configured, children, people, channels, unsaved_channels, changing, store })
    }

    pub fn with_children(self, children: Vec<UserId>) -> Self {
        Self { children, ..self }
    }

    /// The owner is an adult, whatever the settings say.
    pub fn is_adult(&self, id: UserId) -> bool {
        let is_child = self.children.contains(&id) || self.person(id).is_some_and(|person| person.age == Age::Child);
        !is_child || id == self.owner().id
    }

    /// The owner first.
    pub fn adults(&self) -> Vec<Member> {
        self.all().into_iter().filter(|member| self.is_adult(member.id)).collect()
    }

    /// Reads the store again whenever `wakeup` says that another process has written to it. Never returns.
    pub async fn follow(&self, wakeup: Wakeup) {
        loop {
            wakeup.woken().await;
            if let Err(error) = self.reload().await {
                tracing::warn!("cannot read the members again: {error}");
            }
        }
    }

    async fn reload(&self) -> StoreResult<()> {
        let (_changing, unsaved_channels) = (self.changing.lock().await, self.unsaved_channels.lock().await);
        let (people, channels) = (self.store.people().await?, self.store.channels().await?);
        *lock(&self.people) = people;
        if !*unsaved_channels {
            *lock(&self.channels) = channels;
        }
        Ok(())
    }

    pub fn owner(&self) -> Member {
        let named = self.configured.first().copied();
        let id = named.or_else(|| self.with_status(MembershipStatus::ApplicationOwner).first().copied());
        self.named(id.unwrap_or(UserId::LOCAL))
    }

    /// The owner first, in an order that stays the same.
    pub fn all(&self) -> Vec<Member> {
        let mut all = vec![self.owner()];
        for id in self.configured.iter().copied().chain(self.with_status(MembershipStatus::Added)) {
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
        self.change(member, |_| {}, Vec::new()).await
    }

    pub async fn meet_application_owner(&self, owner: &Member) -> StoreResult<()> {
        for former in self.with_status(MembershipStatus::ApplicationOwner) {
            if former != owner.id {
                self.change(&self.named(former), |person| person.status = MembershipStatus::Known, Vec::new()).await?;
            }
        }
        let next = |person: &mut Person| match person.status {
            MembershipStatus::Added | MembershipStatus::Outside if !self.configured.is_empty() => {}
            _ => person.status = MembershipStatus::ApplicationOwner,
        };
        self.change(owner, next, Vec::new()).await
    }

    /// Whether only the settings can end this membership.
    fn is_fixed(&self, id: UserId) -> bool {
        self.configured.contains(&id) || id == self.owner().id
    }

    /// The posts are queued only if the status changes, so nothing is said twice.
    async fn change(
        &self,
        member: &Member,
        change: impl FnOnce(&mut Person),
        mut posts: Vec<Outgoing>,
    ) -> StoreResult<()> {
        let _changing = self.changing.lock().await;
        let before = self.person(member.id);
        let status = before.as_ref().map_or(MembershipStatus::Known, |person| person.status);
        let age = before.as_ref().map_or(Age::Adult, |person| person.age);
        let mut person = Person { member: member.clone(), status, age };
        change(&mut person);
        posts.retain(|_| person.status != status);
        if before.as_ref() != Some(&person) {
            self.store.save(&person, posts).await?;
            let mut people = lock(&self.people);
            people.retain(|other| other.member.id != member.id);
            people.push(person);
        }
        Ok(())
    }

    fn person(&self, id: UserId) -> Option<Person> {
        lock(&self.people).iter().find(|person| person.member.id == id).cloned()
    }

    fn with_status(&self, status: MembershipStatus) -> Vec<UserId> {
        let people = lock(&self.people);
        let mut ids: Vec<_> =
            people.iter().filter(|person| person.status == status).map(|person| person.member.id).collect();
        ids.sort();
        ids
    }
}
