//! What the owner is told about the budget and the models' accounts.

use chrono::NaiveDate;

use super::{Budget, BudgetToday};
use crate::base::{Address, Scope, StoreResult, UserId};
use crate::chat::{Button, Post, Tone};
use crate::models::{Purpose, Usd};

pub(in crate::models) const CONTROLS: &str = "budget";
const WARNING_PERCENT: i64 = 80;

impl Budget {
    /// Tells the owner, once a day, of trouble that they didn't see for themselves.
    pub(in crate::models) async fn report(&self, purpose: Purpose, trouble: &str) -> StoreResult<()> {
        if let Purpose::Conversation(id) = purpose
            && self.store.scope_of(id).await? == Some(Scope::Member(self.owner()))
        {
            return Ok(());
        }
        self.tell_owner(self.day().await?, trouble.into(), Post::text(trouble)).await
    }

    /// Tells the owner of a change that lasts, once and for all.
    pub(in crate::models) async fn report_once(&self, name: String, text: String) -> StoreResult<()> {
        // Notices are unique by day and name, so these all share one day.
        self.tell_owner(NaiveDate::default(), name, Post::text(text)).await
    }

    /// The owner's button, once the limit is near. It names the new limit, so a second press adds nothing.
    pub(in crate::models) fn extension(&self, today: &BudgetToday) -> Option<Button> {
        let step = if self.daily > Usd(0) { self.daily } else { Usd::dollars(1.0) };
        let action = format!("{} {}", today.day, (today.limit.max(today.spent.all) + step).0);
        (today.spent.all >= today.limit.percent(WARNING_PERCENT))
            .then(|| Button::new(CONTROLS, action, self.words.extend_budget(step.short()), Tone::Approve))
    }

    pub(in crate::models) fn owner(&self) -> UserId {
        self.members.owner().id
    }

    pub(super) async fn warn(&self, today: &BudgetToday) -> StoreResult<()> {
        let Some(button) = self.extension(today) else { return Ok(()) };
        let (spent, limit) = (today.spent.all, today.limit.short());
        let (name, text) = match spent >= today.limit {
            true => (format!("reached {limit}"), self.words.budget_reached(spent.to_cents(), limit)),
            false => (format!("near {limit}"), self.words.budget_near(WARNING_PERCENT, spent.to_cents(), limit)),
        };
        self.tell_owner(today.day, name, Post { buttons: vec![button], ..Post::text(text) }).await
    }

    async fn tell_owner(&self, day: NaiveDate, name: String, post: Post) -> StoreResult<()> {
        self.store.notify_once(day, name, self.outbox.prepare(Address::Member(self.owner()), post)).await?;
        self.outbox.wake();
        Ok(())
    }
}
