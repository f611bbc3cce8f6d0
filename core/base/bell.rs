//! A wake-up call for a loop that serves a stored queue.

use std::sync::Arc;

use tokio::sync::Notify;

/// One loop waits, and anyone may ring. A ring while the loop is busy ends its next wait.
#[derive(Clone, Debug, Default)]
pub struct Bell(Arc<Notify>);

impl Bell {
    pub fn ring(&self) {
        self.0.notify_one();
    }

    pub async fn rung(&self) {
        self.0.notified().await;
    }
}
