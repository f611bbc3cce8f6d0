//! Ending conversations that have fallen silent.

use std::sync::Arc;

use chrono::{DateTime, TimeDelta, Utc};

use super::ConversationStore;
use crate::base::{Clock, Ending, Lifecycle, StoreResult, Wakeup, retry_forever};

pub struct Expiry {
    pub store: Arc<dyn ConversationStore>,
    pub listeners: Arc<dyn Lifecycle>,
    pub clock: Arc<dyn Clock>,
    pub idle: TimeDelta,
    /// Woken when another process has written.
    pub wakeup: Wakeup,
}

impl Expiry {
    pub async fn run(&self) {
        loop {
            let failed = |error, _| tracing::error!("{error}");
            retry_forever(&*self.clock, || self.sweep_and_sleep(), failed).await;
        }
    }

    pub(super) async fn sweep_and_sleep(&self) -> StoreResult<()> {
        let next = self.sweep().await?;
        tokio::select! {
            biased;
            () = self.clock.sleep_until(next) => {}
            // The wall clock may jump back meanwhile.
            () = self.clock.sleep(self.idle.to_std().unwrap_or_default()) => {}
            () = self.wakeup.woken() => {}
        }
        Ok(())
    }

    /// Ends what is due, and says when the next can be. One that begins later can't be due sooner.
    pub async fn sweep(&self) -> StoreResult<DateTime<Utc>> {
        let now = self.clock.now();
        for (id, place) in self.store.end_silent(now - self.idle).await? {
            self.listeners.conversation_ended(id, &place, Ending::Expired).await;
        }
        Ok(self.store.longest_silence().await?.map_or(now, |last| last.min(now)) + self.idle)
    }
}
