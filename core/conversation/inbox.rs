//! Messages that are accepted and not answered yet.

use std::sync::Arc;

use async_trait::async_trait;

use crate::base::{ChannelId, StoreResult, Wakeup};
use crate::chat::Incoming;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pending {
    pub message: Incoming,
    /// It is in the transcript, so its turn is under way.
    pub taken: bool,
    /// How often u1z has died while at work on it, since its turn last got further.
    pub crashes: u32,
    /// This run has not worked on it yet, so a crash is not its doing.
    pub paused: bool,
}

#[async_trait]
pub trait InboxStore: Send + Sync {
    /// Does nothing if the message was ever accepted before.
    async fn accept(&self, message: Incoming) -> StoreResult<()>;

    /// Every channel that has a pending message.
    async fn channels(&self) -> StoreResult<Vec<ChannelId>>;

    /// Oldest first.
    async fn pending(&self, channel: ChannelId) -> StoreResult<Vec<Pending>>;

    /// Notes that u1z is stopping cleanly.
    async fn pause(&self, channels: Vec<ChannelId>) -> StoreResult<()>;

    /// Counts a crash against each pending message that was not paused, and pauses it.
    async fn resume(&self, channels: Vec<ChannelId>) -> StoreResult<()>;

    /// Notes that work on the channel's paused messages begins.
    async fn begin_work(&self, channel: ChannelId) -> StoreResult<()>;
}

#[derive(Clone)]
pub struct Inbox {
    pub(super) store: Arc<dyn InboxStore>,
    pub(super) wakeup: Wakeup,
}

impl Inbox {
    pub fn new(store: Arc<dyn InboxStore>, wakeup: Wakeup) -> Self {
        Self { store, wakeup }
    }

    /// Once this returns, the message is answered even if u1z is killed.
    pub async fn submit(&self, message: Incoming) -> StoreResult<()> {
        self.store.accept(message).await?;
        self.wake();
        Ok(())
    }

    /// For a store that has accepted a message in a transaction of its own.
    pub fn wake(&self) {
        self.wakeup.wake();
    }
}
