//! The one exception to storing before sending: posts that must not wait for a full or failing disk.

use std::sync::Mutex;

use tokio::sync::oneshot;

use super::{Outbox, Outgoing};
use crate::base::{Wakeup, lock};

pub(crate) struct UnstoredPosts {
    pub posts: Vec<Outgoing>,
    pub handled: oneshot::Sender<()>,
}

#[derive(Default)]
pub(crate) struct UnstoredQueue {
    waiting: Mutex<Vec<UnstoredPosts>>,
    pub wakeup: Wakeup,
}

impl UnstoredQueue {
    pub fn take(&self) -> Vec<UnstoredPosts> {
        std::mem::take(&mut lock(&self.waiting))
    }
}

impl Outbox {
    /// Sends posts that the store has refused. Returns once they have arrived, or the store has taken them after all.
    /// Nothing of them survives a restart.
    pub async fn send_unstored(&self, posts: Vec<Outgoing>) {
        let (handled, when_handled) = oneshot::channel();
        lock(&self.unstored.waiting).push(UnstoredPosts { posts, handled });
        self.unstored.wakeup.wake();
        if when_handled.await.is_err() {
            // The sender is gone, so u1z is stopping, and the caller must not record them as sent.
            std::future::pending().await
        }
    }
}
