//! The only source of time and of waiting.

use std::time::Duration;

use async_trait::async_trait;
use chrono::{DateTime, Utc};

#[cfg_attr(test, mockall::automock)]
#[async_trait]
pub trait Clock: Send + Sync {
    /// The wall clock. It can jump either way: a Pi has no battery for it.
    fn now(&self) -> DateTime<Utc>;

    /// Time since some fixed moment of this run. It never jumps.
    fn uptime(&self) -> Duration;

    async fn sleep(&self, duration: Duration);

    /// Returns within a second of the wall clock reaching `time`, by a jump too.
    async fn sleep_until(&self, time: DateTime<Utc>);
}

/// What `work` gives, or `None` once `limit` has passed, at which `work` is dropped.
pub async fn within<T>(clock: &dyn Clock, limit: Duration, work: impl Future<Output = T>) -> Option<T> {
    tokio::select! {
        biased;
        done = work => Some(done),
        () = clock.sleep(limit) => None,
    }
}
