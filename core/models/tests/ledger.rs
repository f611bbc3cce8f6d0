//! The ledger, in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering};

use chrono::NaiveDate;

use super::*;
use crate::base::{Address, Scope, StoreError, Stored, UserId};
use crate::chat::Post;
use crate::outbox::Letter;
use crate::testing::mum;

#[derive(Default)]
pub struct FakeLedger {
    pub charges: Mutex<Vec<Charge>>,
    pub full: AtomicBool,
    extensions: Mutex<BTreeMap<NaiveDate, Usd>>,
    notices: Mutex<BTreeSet<(NaiveDate, String)>>,
    letters: Mutex<Vec<Letter>>,
}

impl FakeLedger {
    /// What the owner was told since the last look.
    pub fn told(&self) -> Vec<Post> {
        let letters = std::mem::take(&mut *lock(&self.letters));
        assert!(letters.iter().all(|letter| letter.to == Address::Member(mum().id)));
        letters.into_iter().map(|letter| letter.post).collect()
    }
}

#[async_trait]
impl LedgerStore for FakeLedger {
    async fn record(&self, charge: Charge) -> Stored<()> {
        if self.full.load(Ordering::Relaxed) {
            return Err(StoreError("the disk is full".into()));
        }
        lock(&self.charges).push(charge);
        Ok(())
    }

    async fn last_day(&self) -> Stored<Option<NaiveDate>> {
        Ok(lock(&self.charges).last().map(|charge| charge.day))
    }

    async fn spent(&self, day: NaiveDate) -> Stored<Spent> {
        let mut spent = Spent { extended_to: lock(&self.extensions).get(&day).copied(), ..Spent::default() };
        for charge in lock(&self.charges).iter().filter(|charge| charge.day == day) {
            spent.all = spent.all + charge.cost;
            if charge.purpose == Purpose::Background {
                spent.background = spent.background + charge.cost;
            }
        }
        Ok(spent)
    }

    async fn spending(&self, _span: Span) -> Stored<Vec<Spending>> {
        unimplemented!("/usage is tested on the real ledger")
    }

    async fn extend(&self, day: NaiveDate, limit: Usd) -> Stored<()> {
        lock(&self.extensions).entry(day).and_modify(|old| *old = limit.max(*old)).or_insert(limit);
        Ok(())
    }

    async fn notify_once(&self, day: NaiveDate, name: String, letters: Vec<Letter>) -> Stored<()> {
        if lock(&self.notices).insert((day, name)) {
            lock(&self.letters).extend(letters);
        }
        Ok(())
    }

    async fn scope_of(&self, conversation: ConversationId) -> Stored<Option<Scope>> {
        Ok(Some(Scope::Member(UserId(conversation.0.cast_unsigned()))))
    }
}
