//! The daily budget, which every paid call must pass.

use std::sync::{Arc, Mutex};

use chrono::{Datelike, NaiveDate};
use chrono_tz::Tz;
use tokio::sync::watch;

use super::{Charge, LedgerStore, Model, Price, Purpose, Spent, Usage, Usd};
use crate::base::{Address, Clock, Scope, StoreError, Stored, UserId, lock};
use crate::chat::{Choice, Post, Tone};
use crate::members::Members;
use crate::outbox::Outbox;
use crate::words::Words;

pub const DEFAULT_DAILY_BUDGET: Usd = Usd::dollars(5.0);
pub(super) const CONTROLS: &str = "budget";

const WARNING_PERCENT: i64 = 80;
const BACKGROUND_PERCENT: i64 = 50;
/// A clock this far behind the ledger is taken to be wrong. Further behind, it is the ledger's day that was.
const SETBACK_DAYS: i64 = 7;
/// A clock that shows an earlier year has not been set.
const FIRST_YEAR: i32 = 2026;

pub struct Budget {
    daily: Usd,
    pub(super) store: Arc<dyn LedgerStore>,
    clock: Arc<dyn Clock>,
    zone: Tz,
    members: Arc<Members>,
    outbox: Outbox,
    pub(super) words: Words,
    /// Lets calls be admitted one at a time.
    turnstile: tokio::sync::Mutex<()>,
    /// The most that the calls under way can cost.
    held: watch::Sender<Spent>,
    /// What the ledger failed to take. No call is admitted until it has.
    unrecorded: Mutex<Vec<Charge>>,
}

/// Where today's budget stands.
pub(super) struct Today {
    pub day: NaiveDate,
    pub limit: Usd,
    pub spent: Spent,
}

/// Keeps a call's share of the budget from other calls, until it is dropped.
pub(super) struct Hold<'a>(&'a watch::Sender<Spent>, Spent);

impl Budget {
    pub fn new(
        daily: Usd,
        store: Arc<dyn LedgerStore>,
        clock: Arc<dyn Clock>,
        zone: Tz,
        members: Arc<Members>,
        outbox: Outbox,
        words: Words,
    ) -> Self {
        let (turnstile, held, unrecorded) = Default::default();
        Self { daily, store, clock, zone, members, outbox, words, turnstile, held, unrecorded }
    }

    /// Lets a call begin if the budget is not spent. Near the limit it waits for the calls under way,
    /// so that only the last call can go past it.
    ///
    /// # Errors
    /// Why not, for members.
    pub(super) async fn admit(&self, model: &Model, purpose: Purpose, most: Usage) -> Result<Option<Hold<'_>>, String> {
        if model.is_free() {
            return Ok(None);
        }
        let broken = |error: StoreError| self.words.ledger_failed(error);
        let background = purpose == Purpose::Background;
        let mut under_way = self.held.subscribe();
        loop {
            let turn = self.turnstile.lock().await;
            // Before the ledger is read, so that a call which ends in between is counted twice rather than never.
            let held = *under_way.borrow_and_update();
            self.flush().await.map_err(broken)?;
            let today = self.today().await.map_err(broken)?;
            let Today { limit, spent, .. } = today;
            let share = limit.percent(BACKGROUND_PERCENT);
            if spent.all >= limit {
                self.warn(&today).await.map_err(broken)?;
                return Err(self.words.budget_spent(limit.short()));
            }
            if background && spent.background >= share {
                return Err(self.words.background_budget_spent(share.short()));
            }
            if spent.all + held.all < limit && !(background && spent.background + held.background >= share) {
                let all = model.price.unwrap_or(Price::ASSUMED).of(most);
                let hold = Spent { all, background: if background { all } else { Usd(0) }, extended_to: None };
                return Ok(Some(Hold::new(&self.held, hold)));
            }
            drop(turn);
            // The sender lives as long as `self`.
            let _ = under_way.changed().await;
        }
    }

    /// Enters a call in the ledger. A failure here must not cost the answer that was paid for.
    pub(super) async fn charge(&self, model: &Model, purpose: Purpose, usage: Usage) {
        let charge = Charge {
            at: self.clock.now(),
            day: self.day().await.unwrap_or_else(|_| self.clock_day()),
            purpose,
            model: model.name.clone(),
            usage,
            cost: model.price.unwrap_or(Price::ASSUMED).of(usage),
            priced: model.price.is_some(),
        };
        lock(&self.unrecorded).push(charge);
        let entered = async {
            self.flush().await?;
            if model.is_free() { Ok(()) } else { self.warn(&self.today().await?).await }
        };
        if let Err(error) = entered.await {
            tracing::error!("{error}");
        }
    }

    /// Tells the owner, once a day, of trouble that they didn't see for themselves.
    pub(super) async fn report(&self, purpose: Purpose, trouble: &str) -> Stored<()> {
        if let Purpose::Conversation(id) = purpose
            && self.store.scope_of(id).await? == Some(Scope::Member(self.owner()))
        {
            return Ok(());
        }
        self.tell_owner(self.day().await?, trouble.into(), Post::text(trouble)).await
    }

    pub(super) async fn today(&self) -> Stored<Today> {
        let day = self.day().await?;
        let spent = self.store.spent(day).await?;
        Ok(Today { day, limit: self.daily.max(spent.extended_to.unwrap_or_default()), spent })
    }

    /// The owner's button, once the limit is near. It names the new limit, so a second press adds nothing.
    pub(super) fn extension(&self, today: &Today) -> Option<Choice> {
        let step = if self.daily > Usd(0) { self.daily } else { Usd::dollars(1.0) };
        let action = format!("{} {}", today.day, (today.limit.max(today.spent.all) + step).0);
        (today.spent.all >= today.limit.percent(WARNING_PERCENT))
            .then(|| Choice::new(CONTROLS, action, self.words.extend_budget(step.short()), Tone::Approve))
    }

    pub(super) fn owner(&self) -> UserId {
        self.members.owner().id
    }

    async fn warn(&self, today: &Today) -> Stored<()> {
        let Some(button) = self.extension(today) else { return Ok(()) };
        let (spent, limit) = (today.spent.all, today.limit.short());
        let (name, text) = match spent >= today.limit {
            true => (format!("reached {limit}"), self.words.budget_reached(spent, limit)),
            false => (format!("near {limit}"), self.words.budget_near(WARNING_PERCENT, spent, limit)),
        };
        self.tell_owner(today.day, name, Post { choices: vec![button], ..Post::text(text) }).await
    }

    async fn tell_owner(&self, day: NaiveDate, name: String, post: Post) -> Stored<()> {
        self.store.notify_once(day, name, self.outbox.letters(Address::Member(self.owner()), post)).await?;
        self.outbox.wake();
        Ok(())
    }

    async fn flush(&self) -> Stored<()> {
        loop {
            let Some(charge) = lock(&self.unrecorded).pop() else { return Ok(()) };
            self.store.record(charge.clone()).await.inspect_err(|_| lock(&self.unrecorded).push(charge))?;
        }
    }

    /// A Pi boots with the wrong time, which must not open another day's budget.
    async fn day(&self) -> Stored<NaiveDate> {
        let day = self.clock_day();
        let ahead = |last: &NaiveDate| day.year() < FIRST_YEAR || (*last - day).num_days() <= SETBACK_DAYS;
        Ok(self.store.last_day().await?.filter(ahead).map_or(day, |last| last.max(day)))
    }

    fn clock_day(&self) -> NaiveDate {
        self.clock.now().with_timezone(&self.zone).date_naive()
    }
}

impl<'a> Hold<'a> {
    fn new(held: &'a watch::Sender<Spent>, hold: Spent) -> Self {
        held.send_modify(|held| (held.all, held.background) = (held.all + hold.all, held.background + hold.background));
        Self(held, hold)
    }
}

impl Drop for Hold<'_> {
    fn drop(&mut self) {
        let Self(held, hold) = self;
        held.send_modify(|held| (held.all, held.background) = (held.all - hold.all, held.background - hold.background));
    }
}
