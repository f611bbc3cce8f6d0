//! The daily budget, which every paid call must pass.

mod notices;

use std::sync::{Arc, Mutex};

use chrono::NaiveDate;
use chrono_tz::Tz;
use tokio::sync::watch;

pub(super) use notices::CONTROLS;

use super::{Charge, LedgerStore, Model, ModelError, Price, Purpose, Spent, Usage, Usd};
use crate::base::{Clock, ClockReading, StoreError, StoreResult, lock};
use crate::members::Members;
use crate::outbox::Outbox;
use crate::words::Words;

pub const DEFAULT_DAILY_BUDGET: Usd = Usd::dollars(5.0);

const BACKGROUND_PERCENT: i64 = 50;
/// What a call whose answer never came is taken to have written.
const ASSUMED_OUTPUT: u64 = 1000;
/// The least room that an answer is given, thinking included, however little money is left.
const SHORT_OUTPUT: u64 = 4096;
/// A clock up to this many days behind the ledger is taken to be wrong. If it is further behind, the ledger is.
const SETBACK_DAYS: i64 = 7;

pub struct Budget {
    daily: Usd,
    pub(super) store: Arc<dyn LedgerStore>,
    clock: Arc<dyn Clock>,
    pub(super) zone: Tz,
    members: Arc<Members>,
    outbox: Outbox,
    pub(super) words: Words,
    /// Lets calls be admitted one at a time.
    admission_lock: tokio::sync::Mutex<()>,
    /// The most that the calls under way can cost.
    reserved: watch::Sender<Spent>,
    /// What the ledger failed to take. No call is admitted until it has.
    unrecorded: Mutex<Vec<Settlement>>,
}

/// A ledger entry's id, with what its call used and cost, if anything.
type Settlement = (i64, Option<(Usage, Usd)>);

/// Permission to make one call. Unless it is settled, as when the call is cut off, the ledger keeps an estimate.
pub(super) struct BudgetPermit<'a> {
    /// As many tokens as the model may write, and the budget can pay for.
    pub max_output: u64,
    entry: i64,
    price: Price,
    _reservation: BudgetReservation<'a>,
}

/// Where today's budget stands.
pub(super) struct BudgetToday {
    pub day: NaiveDate,
    pub limit: Usd,
    pub spent: Spent,
}

/// Keeps a call's share of the budget from other calls, until it is dropped.
struct BudgetReservation<'a>(&'a watch::Sender<Spent>, Spent);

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
        let (admission_lock, reserved, unrecorded) = Default::default();
        Self { daily, store, clock, zone, members, outbox, words, admission_lock, reserved, unrecorded }
    }

    /// Lets a call to a model begin, if the budget is not spent.
    ///
    /// # Errors
    /// Why not, for members.
    pub(super) async fn admit(
        &self,
        model: &Model,
        purpose: Purpose,
        request: Usage,
    ) -> Result<BudgetPermit<'_>, ModelError> {
        let (_admitting, day, left) = self.wait_for_room(purpose, model.is_free()).await?;
        self.enter(model, purpose, request, day, left).await.map_err(|error| self.ledger_failed(error))
    }

    /// Likewise for a call whose cost is known beforehand. It gives the ledger's entry, to be settled.
    pub(super) async fn admit_at_cost(&self, service: &str, purpose: Purpose, cost: Usd) -> Result<i64, ModelError> {
        let (_admitting, day, _) = self.wait_for_room(purpose, false).await?;
        let charge = Charge { at: self.clock.now(), day, purpose, model: service.into(), cost, priced: true };
        self.store.record(charge).await.map_err(|error| self.ledger_failed(error))
    }

    fn ledger_failed(&self, error: StoreError) -> ModelError {
        ModelError::Failed(self.words.ledger_failed(self.words.cause(error)))
    }

    /// The right to enter the next call, today's date, and the money that is left.
    /// Near the limit it waits for the calls under way, so that only the last call can go past it.
    async fn wait_for_room(
        &self,
        purpose: Purpose,
        is_free: bool,
    ) -> Result<(tokio::sync::MutexGuard<'_, ()>, NaiveDate, Usd), ModelError> {
        let broken = |error| self.ledger_failed(error);
        let mut under_way = self.reserved.subscribe();
        loop {
            let admitting = self.admission_lock.lock().await;
            // Before the ledger is read, so that a call which ends in between is counted twice rather than never.
            let reserved = *under_way.borrow_and_update();
            self.flush().await.map_err(broken)?;
            let today = self.today().await.map_err(broken)?;
            let BudgetToday { day, limit, spent } = today;
            let share = limit.percent(BACKGROUND_PERCENT);
            let mut left = limit - spent.all - reserved.all;
            if purpose == Purpose::Background {
                left = left.min(share - spent.background - reserved.background);
            }
            if left > Usd(0) || is_free {
                return Ok((admitting, day, left));
            }
            // The calls under way are in the ledger too, and may yet cost nothing.
            if spent.all - reserved.all >= limit {
                self.warn(&today).await.map_err(broken)?;
                return Err(ModelError::OverBudget(self.words.budget_spent(limit.short())));
            }
            if purpose == Purpose::Background && spent.background - reserved.background >= share {
                return Err(ModelError::OverBudget(self.words.background_budget_spent(share.short())));
            }
            drop(admitting);
            // The sender lives as long as `self`.
            let _ = under_way.changed().await;
        }
    }

    /// Enters a call before it is made, since a provider bills one that a timeout, `/stop` or a crash cuts off.
    async fn enter(
        &self,
        model: &Model,
        purpose: Purpose,
        request: Usage,
        day: NaiveDate,
        left: Usd,
    ) -> StoreResult<BudgetPermit<'_>> {
        let price = model.price.unwrap_or(Price::ASSUMED);
        let max_output = price.output_for(left - price.of(request)).max(SHORT_OUTPUT).min(model.max_output);
        let cost = price.of(Usage { output: ASSUMED_OUTPUT.min(max_output), ..request });
        let most = price.of(Usage { output: max_output, ..request });
        let background = if purpose == Purpose::Background { most } else { Usd(0) };
        let reservation = BudgetReservation::new(&self.reserved, Spent { all: most, background, extended_to: None });
        let (at, priced) = (self.clock.now(), model.price.is_some());
        let entry = self.store.record(Charge { at, day, purpose, model: model.name.clone(), cost, priced }).await?;
        Ok(BudgetPermit { max_output, entry, price, _reservation: reservation })
    }

    /// Enters what a call used, or `None` if it was turned down. A failure here must not cost the answer.
    pub(super) async fn settle(&self, permit: BudgetPermit<'_>, usage: Option<Usage>) {
        self.settle_entry(permit.entry, usage.map(|usage| (usage, permit.price.of(usage)))).await;
    }

    pub(super) async fn settle_entry(&self, entry: i64, used: Option<(Usage, Usd)>) {
        lock(&self.unrecorded).push((entry, used));
        let entered = async {
            self.flush().await?;
            if used.is_some_and(|(_, cost)| cost > Usd(0)) { self.warn(&self.today().await?).await } else { Ok(()) }
        };
        if let Err(error) = entered.await {
            tracing::error!("{error}");
        }
    }

    pub(super) async fn today(&self) -> StoreResult<BudgetToday> {
        let day = self.day().await?;
        let spent = self.store.spent(day).await?;
        Ok(BudgetToday { day, limit: self.daily.max(spent.extended_to.unwrap_or_default()), spent })
    }

    async fn flush(&self) -> StoreResult<()> {
        loop {
            let Some((entry, used)) = lock(&self.unrecorded).pop() else { return Ok(()) };
            self.store.settle(entry, used).await.inspect_err(|_| lock(&self.unrecorded).push((entry, used)))?;
        }
    }

    /// A Pi boots with the wrong time, which must not open another day's budget.
    async fn day(&self) -> StoreResult<NaiveDate> {
        let now = self.clock.now();
        let day = now.with_timezone(&self.zone).date_naive();
        let is_trusted = |last: &NaiveDate| now < ClockReading::EARLIEST || (*last - day).num_days() <= SETBACK_DAYS;
        Ok(self.store.last_day().await?.filter(is_trusted).map_or(day, |last| last.max(day)))
    }
}

impl<'a> BudgetReservation<'a> {
    fn new(reserved: &'a watch::Sender<Spent>, amount: Spent) -> Self {
        reserved.send_modify(|reserved| {
            (reserved.all, reserved.background) = (reserved.all + amount.all, reserved.background + amount.background)
        });
        Self(reserved, amount)
    }
}

impl Drop for BudgetReservation<'_> {
    fn drop(&mut self) {
        let Self(reserved, amount) = self;
        reserved.send_modify(|reserved| {
            (reserved.all, reserved.background) = (reserved.all - amount.all, reserved.background - amount.background)
        });
    }
}
