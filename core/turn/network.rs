//! Sitting out a network outage.

use std::sync::Arc;

use crate::base::{Backoff, Clock};
use crate::chat::ChatPort;

pub struct Network {
    pub chat: Arc<dyn ChatPort>,
    pub clock: Arc<dyn Clock>,
}

impl Network {
    /// If members cannot be reached, waits until they can. Says whether it had to.
    pub(super) async fn wait_if_down(&self) -> bool {
        let mut backoff = Backoff::default();
        while !self.chat.is_reachable().await {
            if backoff.is_fresh() {
                tracing::warn!("a turn waits for the network");
            }
            backoff.wait(&*self.clock).await;
        }
        !backoff.is_fresh()
    }
}
