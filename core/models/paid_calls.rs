//! Web searches and fetches, which cost money as model calls do.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use async_trait::async_trait;

use super::{Budget, Purpose, Usd};
use crate::base::{Caller, ChannelId, Lifecycle, Place, TurnOutcome, lock};
use crate::tool::ToolError;

/// What the ledger calls them, in the place of a model's name.
pub const WEB_SERVICE: &str = "tavily";
/// Tavily's price without a plan. A plan's credits cost less, and its free ones nothing.
const CREDIT: Usd = Usd::dollars(0.008);
const CREDITS_IN_A_TURN: u32 = 40;

pub struct WebCredits {
    budget: Arc<Budget>,
    /// What each channel's running turn has used.
    used: Mutex<BTreeMap<ChannelId, u32>>,
}

impl WebCredits {
    pub fn new(budget: Arc<Budget>) -> Self {
        Self { budget, used: Mutex::default() }
    }

    /// Makes `request` if the turn and the day's budget have room for its credits. One that fails is free.
    ///
    /// # Errors
    /// The turn or the budget cannot pay for it, or the request itself fails.
    pub async fn spend<T>(
        &self,
        caller: &Caller,
        credits: u32,
        request: impl Future<Output = Result<T, ToolError>>,
    ) -> Result<T, ToolError> {
        self.count_in_turn(caller.place.channel, credits)?;
        let cost = Usd(CREDIT.0 * i64::from(credits));
        let entry = self.budget.admit_at_cost(WEB_SERVICE, Purpose::of(caller), cost).await.map_err(ToolError::new)?;
        let answer = request.await;
        self.budget.settle_entry(entry, answer.is_ok().then(|| (Default::default(), cost))).await;
        answer
    }

    fn count_in_turn(&self, channel: ChannelId, credits: u32) -> Result<(), ToolError> {
        let mut used = lock(&self.used);
        let used = used.entry(channel).or_default();
        if *used + credits > CREDITS_IN_A_TURN {
            return Err(ToolError::new(
                "This turn has used up its web searches and fetches. Answer from what you have, and say what is missing.",
            ));
        }
        *used += credits;
        Ok(())
    }
}

#[async_trait]
impl Lifecycle for WebCredits {
    async fn turn_ended(&self, place: &Place, _outcome: TurnOutcome) {
        lock(&self.used).remove(&place.channel);
    }
}
