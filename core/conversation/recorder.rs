//! Storing what a turn has done, and what happens while the store fails.

use std::sync::Arc;

use super::{Commit, ConversationStore};
use crate::base::{Backoff, ChannelId, Clock, Lifecycle, StoreError, StoreResult, TurnOutcome};
use crate::chat::{ChatPort, Delivery, Incoming, Post};
use crate::outbox::Outbox;
use crate::turn::ModelInput;
use crate::words::Words;

pub struct Recorder {
    pub store: Arc<dyn ConversationStore>,
    pub outbox: Outbox,
    pub chat: Arc<dyn ChatPort>,
    pub listeners: Arc<dyn Lifecycle>,
    pub clock: Arc<dyn Clock>,
    pub words: Words,
}

impl Recorder {
    pub(super) async fn commit(&self, channel: ChannelId, commit: Commit) -> StoreResult<()> {
        // The outbox is woken even if this future is dropped, since the commit may still go through.
        let _wake = (!commit.posts.is_empty()).then(|| WakeOnDrop(&self.outbox));
        self.store.commit(channel, commit, self.clock.now()).await
    }

    /// Tries until the store takes the commit. The sender of `message` hears why they have to wait.
    pub(super) async fn commit_with_retries(&self, message: &Incoming, commit: Commit) {
        let mut backoff = Backoff::default();
        while let Err(error) = self.commit(message.place.channel, commit.clone()).await {
            tracing::error!("{error}");
            if backoff.is_fresh() {
                self.report(message, &error).await;
            }
            backoff.wait(&*self.clock).await;
        }
    }

    /// What the channel's running conversation holds now.
    pub(super) async fn stored(&self, channel: ChannelId) -> StoreResult<Option<ModelInput>> {
        Ok(self.store.running(channel).await?.map(|running| running.input))
    }

    /// Tells the member directly, since the outbox needs the store that has failed.
    pub(super) async fn report(&self, message: &Incoming, error: &StoreError) {
        let post = Post::text(self.words.cannot_store(error));
        let delivery = Delivery { nonce: format!("e{}", message.id), retry: false, previous: None };
        if let Err(error) = self.chat.send(message.place.address, &post, &delivery).await {
            tracing::warn!("cannot tell {}: {error}", message.place.address);
        }
        if !message.place.is_job() {
            self.listeners.turn_ended(&message.place, TurnOutcome::Failed).await;
        }
    }
}

struct WakeOnDrop<'a>(&'a Outbox);

impl Drop for WakeOnDrop<'_> {
    fn drop(&mut self) {
        self.0.wake();
    }
}
