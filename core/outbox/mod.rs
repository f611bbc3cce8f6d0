//! Everything that u1z says is stored first, then sent until it has arrived once.

mod tracking;
mod unstored;

use std::sync::Arc;

use async_trait::async_trait;

pub use tracking::PostOutcome;
pub(crate) use unstored::{UnstoredPosts, UnstoredQueue};

use crate::base::{Address, ChannelId, StoreResult, Wakeup};
use crate::chat::{Delivery, MESSAGE_LIMIT, Post, Sent, split};
use crate::secrets::Redactor;

/// One message's worth of a post, and where it goes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outgoing {
    pub to: Address,
    pub post: Post,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Queued {
    pub id: i64,
    pub outgoing: Outgoing,
    pub delivery: Delivery,
}

#[async_trait]
pub trait OutboxStore: Send + Sync {
    async fn enqueue(&self, posts: Vec<Outgoing>) -> StoreResult<()>;

    /// The id of the newest post that is waiting.
    async fn last_id(&self) -> StoreResult<Option<i64>>;

    /// Every address that has a post waiting.
    async fn addresses(&self) -> StoreResult<Vec<Address>>;

    /// The oldest post to `to`.
    async fn next(&self, to: Address) -> StoreResult<Option<Queued>>;

    /// Removes a post that arrived, keeping an aside for its channel's next turn.
    async fn delivered(&self, queued: &Queued, sent: Sent) -> StoreResult<()>;

    /// Removes a post that will never arrive, and queues others in its place.
    async fn replace(&self, id: i64, posts: Vec<Outgoing>) -> StoreResult<()>;

    /// Keeps in mind that strangers may have written a message that did not go through the outbox.
    async fn mark_outside(&self, sent: Sent) -> StoreResult<()>;

    /// The messages that were posted under a [`Post::key`], newest first.
    async fn sent_under(&self, key: &str) -> StoreResult<Vec<Sent>>;
}

#[derive(Clone)]
pub struct Outbox {
    pub(crate) store: Arc<dyn OutboxStore>,
    redactor: Arc<Redactor>,
    pub(crate) wakeup: Wakeup,
    pub(crate) unstored: Arc<UnstoredQueue>,
    pub(crate) trackers: Arc<tracking::Trackers>,
}

impl Outbox {
    pub fn new(store: Arc<dyn OutboxStore>, redactor: Arc<Redactor>, wakeup: Wakeup) -> Self {
        Self { store, redactor, wakeup, unstored: Arc::default(), trackers: Arc::default() }
    }

    /// Once this returns, the post arrives even if u1z is killed.
    pub async fn post(&self, to: Address, post: Post) -> StoreResult<()> {
        self.store.enqueue(self.prepare(to, post)).await?;
        self.wake();
        Ok(())
    }

    /// The post, redacted and split, for a store that queues it in a transaction of its own.
    /// Call [`Self::wake`] after that.
    pub fn prepare(&self, to: Address, post: Post) -> Vec<Outgoing> {
        let mut post = post.reworded(|text| self.redactor.redact(text));
        let text = std::mem::take(&mut post.text);
        let mut parts = match to {
            Address::Channel(ChannelId::Terminal(_)) if !text.is_empty() => vec![text],
            _ => split(&text, MESSAGE_LIMIT),
        };
        let files = std::mem::take(&mut post.files);
        let buttons = std::mem::take(&mut post.buttons);
        if parts.is_empty() && !(files.is_empty() && buttons.is_empty()) {
            parts.push(String::new());
        }
        let outgoing = |text| Outgoing { to, post: Post { text, ..post.clone() } };
        let mut posts: Vec<_> = parts.into_iter().map(outgoing).collect();
        if let Some(last) = posts.last_mut() {
            last.post.files = files;
            last.post.buttons = buttons;
        }
        posts
    }

    /// For a [`Post::outside`] that a chat has shown by itself, as the answer to a command or press.
    pub async fn mark_outside(&self, sent: Sent) -> StoreResult<()> {
        self.store.mark_outside(sent).await
    }

    pub fn wake(&self) {
        self.wakeup.wake();
    }
}
