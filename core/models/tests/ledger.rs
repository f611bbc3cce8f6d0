//! The ledger, in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering};

use chrono::NaiveDate;

use super::*;
use crate::base::{Address, Scope, StoreError, StoreResult, UserId};
use crate::chat::Post;
use crate::outbox::Outgoing;
use crate::testing::mum;

#[derive(Default)]
pub struct FakeLedger {
    charges: Mutex<BTreeMap<i64, Charge>>,
    pub full: AtomicBool,
    extensions: Mutex<BTreeMap<NaiveDate, Usd>>,
    notices: Mutex<BTreeSet<(NaiveDate, String)>>,
    posts: Mutex<Vec<Outgoing>>,
}

impl FakeLedger {
    /// What the owner was told since the last look.
    pub fn told(&self) -> Vec<Post> {
        let posts = std::mem::take(&mut *lock(&self.posts));
        assert!(posts.iter().all(|outgoing| outgoing.to == Address::Member(mum().id)));
        posts.into_iter().map(|outgoing| outgoing.post).collect()
    }

    /// Each entry's model and cost.
    pub fn costs(&self) -> Vec<String> {
        lock(&self.charges).values().map(|charge| format!("{} {}", charge.model, charge.cost)).collect()
    }

    fn room(&self) -> StoreResult<()> {
        if self.full.load(Ordering::Relaxed) { Err(StoreError("the disk is full".into())) } else { Ok(()) }
    }
}

#[async_trait]
impl LedgerStore for FakeLedger {
    async fn record(&self, charge: Charge) -> StoreResult<i64> {
        self.room()?;
        let mut charges = lock(&self.charges);
        let id = charges.last_key_value().map_or(0, |(id, _)| id + 1);
        charges.insert(id, charge);
        Ok(id)
    }

    async fn settle(&self, id: i64, used: Option<(Usage, Usd)>) -> StoreResult<()> {
        self.room()?;
        let mut charges = lock(&self.charges);
        let charge = charges.remove(&id).unwrap();
        charges.extend(used.map(|(_, cost)| (id, Charge { cost, ..charge })));
        Ok(())
    }

    async fn last_day(&self) -> StoreResult<Option<NaiveDate>> {
        Ok(lock(&self.charges).values().next_back().map(|charge| charge.day))
    }

    async fn spent(&self, day: NaiveDate) -> StoreResult<Spent> {
        let mut spent = Spent { extended_to: lock(&self.extensions).get(&day).copied(), ..Spent::default() };
        for charge in lock(&self.charges).values().filter(|charge| charge.day == day) {
            spent.all = spent.all + charge.cost;
            if charge.purpose == Purpose::Background {
                spent.background = spent.background + charge.cost;
            }
        }
        Ok(spent)
    }

    async fn spending(&self, _span: SpendingPeriod) -> StoreResult<Vec<Spending>> {
        unimplemented!("/usage is tested on the real ledger")
    }

    async fn extend(&self, day: NaiveDate, limit: Usd) -> StoreResult<()> {
        lock(&self.extensions).entry(day).and_modify(|old| *old = limit.max(*old)).or_insert(limit);
        Ok(())
    }

    async fn notify_once(&self, day: NaiveDate, name: String, posts: Vec<Outgoing>) -> StoreResult<()> {
        if lock(&self.notices).insert((day, name)) {
            lock(&self.posts).extend(posts);
        }
        Ok(())
    }

    async fn scope_of(&self, conversation: ConversationId) -> StoreResult<Option<Scope>> {
        Ok(Some(Scope::Member(UserId(conversation.0.cast_unsigned()))))
    }
}
