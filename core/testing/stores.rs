//! The shared stores, in memory.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex};

use async_trait::async_trait;

use crate::base::{Address, Member, StoreResult, Wakeup, lock};
use crate::chat::{Delivery, Sent};
use crate::members::{Age, Channels, MemberStore, MembershipStatus, Person};
use crate::outbox::{Outbox, OutboxStore, Outgoing, Queued};

pub struct FakeMembers(Mutex<Vec<Person>>);

impl FakeMembers {
    pub fn of(known: impl IntoIterator<Item = Member>) -> Self {
        let person = |member| Person { member, status: MembershipStatus::Known, age: Age::Adult };
        Self(Mutex::new(known.into_iter().map(person).collect()))
    }
}

#[async_trait]
impl MemberStore for FakeMembers {
    async fn people(&self) -> StoreResult<Vec<Person>> {
        Ok(lock(&self.0).clone())
    }

    async fn save(&self, person: &Person, _posts: Vec<Outgoing>) -> StoreResult<()> {
        let mut people = lock(&self.0);
        people.retain(|other| other.member.id != person.member.id);
        people.push(person.clone());
        Ok(())
    }

    async fn channels(&self) -> StoreResult<Channels> {
        Ok(Channels::default())
    }

    async fn save_channels(&self, _channels: Channels) -> StoreResult<()> {
        Ok(())
    }
}

#[derive(Default)]
pub struct FakeOutbox {
    queue: Mutex<Vec<Queued>>,
    last_id: AtomicI64,
}

impl FakeOutbox {
    /// An outbox, and the store in which a test finds what was posted.
    pub fn open() -> (Outbox, Arc<Self>) {
        let store = Arc::new(Self::default());
        (Outbox::new(store.clone(), Arc::default(), Wakeup::default()), store)
    }

    pub fn push(&self, posts: Vec<Outgoing>) {
        lock(&self.queue).extend(posts.into_iter().map(|outgoing| {
            let id = self.last_id.fetch_add(1, Ordering::Relaxed);
            let delivery = Delivery { nonce: id.to_string(), retry: false, previous: None };
            Queued { id, outgoing, delivery }
        }));
    }

    /// Removes and returns what is waiting.
    pub fn take(&self) -> Vec<Outgoing> {
        lock(&self.queue).drain(..).map(|queued| queued.outgoing).collect()
    }
}

#[async_trait]
impl OutboxStore for FakeOutbox {
    async fn enqueue(&self, posts: Vec<Outgoing>) -> StoreResult<()> {
        self.push(posts);
        Ok(())
    }

    async fn last_id(&self) -> StoreResult<Option<i64>> {
        Ok(lock(&self.queue).last().map(|queued| queued.id))
    }

    async fn addresses(&self) -> StoreResult<Vec<Address>> {
        let addresses: BTreeSet<_> = lock(&self.queue).iter().map(|queued| queued.outgoing.to).collect();
        Ok(addresses.into_iter().collect())
    }

    async fn next(&self, to: Address) -> StoreResult<Option<Queued>> {
        Ok(lock(&self.queue).iter().find(|queued| queued.outgoing.to == to).cloned())
    }

    async fn delivered(&self, queued: &Queued, _sent: Sent) -> StoreResult<()> {
        self.replace(queued.id, Vec::new()).await
    }

    async fn replace(&self, id: i64, posts: Vec<Outgoing>) -> StoreResult<()> {
        lock(&self.queue).retain(|queued| queued.id != id);
        self.enqueue(posts).await
    }

    async fn mark_outside(&self, _sent: Sent) -> StoreResult<()> {
        Ok(())
    }

    async fn sent_under(&self, _key: &str) -> StoreResult<Vec<Sent>> {
        Ok(Vec::new())
    }
}
