//! Telling the owner that the disk is full, read-only or damaged.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;

use crate::base::{Address, Clock, StoreError, within};
use crate::chat::Post;
use crate::members::Members;
use crate::outbox::Outbox;
use crate::words::Words;

const CHECK_EVERY: Duration = Duration::from_secs(60);
/// A disk on the brink fails and recovers by turns. The owner hears again only after this many good checks in a row.
const GOOD_CHECKS: u32 = 30;

#[async_trait]
pub trait StoreHealth: Send + Sync {
    /// Why nothing can be stored just now, with the fix. It writes only to see whether a fault has passed.
    async fn fault(&self) -> Option<StoreError>;

    /// Returns when the store has newly failed.
    async fn failed(&self);
}

pub struct StorageAlarm {
    pub store: Arc<dyn StoreHealth>,
    pub outbox: Outbox,
    pub members: Arc<Members>,
    pub clock: Arc<dyn Clock>,
    pub words: Words,
}

impl StorageAlarm {
    pub async fn run(&self) {
        loop {
            if let Some(fault) = self.store.fault().await {
                tracing::error!("{fault}");
                let owner = Address::Member(self.members.owner().id);
                let post = Post::text(self.words.storage_fault(fault));
                self.outbox.send_unstored(self.outbox.prepare(owner, post)).await;
                self.wait_until_mended().await;
            }
            within(&*self.clock, CHECK_EVERY, self.store.failed()).await;
        }
    }

    async fn wait_until_mended(&self) {
        let mut good_checks = 0;
        while good_checks < GOOD_CHECKS {
            self.clock.sleep(CHECK_EVERY).await;
            good_checks = if self.store.fault().await.is_none() { good_checks + 1 } else { 0 };
        }
    }
}
