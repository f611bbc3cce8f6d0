//! What the Discord adapter keeps between runs.

use std::collections::BTreeMap;

use async_trait::async_trait;
use chrono::{DateTime, Utc};
use u1z_core::base::{ChannelId, MessageId, StoreResult};

/// Both times are by Discord's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Connections {
    pub first_at: DateTime<Utc>,
    /// When the connections made so far would have ended, had they been evenly spaced.
    pub paid_up_until: DateTime<Utc>,
}

#[async_trait]
pub trait DiscordStore: Send + Sync {
    /// `None` before the first start.
    async fn connections(&self) -> StoreResult<Option<Connections>>;

    async fn save_connections(&self, connections: Connections) -> StoreResult<()>;

    async fn restored_at(&self) -> StoreResult<Option<DateTime<Utc>>>;

    /// For each channel where someone has written, a message up to which all is dealt with.
    async fn bookmarks(&self) -> StoreResult<BTreeMap<ChannelId, MessageId>>;

    /// Moves a channel's bookmark. To spare the disk, it writes nothing for a message that the inbox accepted,
    /// which is a bookmark already, or one whose id is within `slack` of the last.
    async fn heard(&self, channel: ChannelId, message: MessageId, slack: u64) -> StoreResult<()>;
}
