//! A wake-up call for a loop that serves a stored queue.

use std::collections::BTreeSet;
use std::sync::Arc;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use tokio::sync::Notify;

use super::{Backoff, Clock, StoreResult};

/// One loop waits, and anyone may wake it. Waking it while it is busy ends its next wait.
#[derive(Clone, Debug, Default)]
pub struct Wakeup(Arc<Notify>);

impl Wakeup {
    pub fn wake(&self) {
        self.0.notify_one();
    }

    pub async fn woken(&self) {
        self.0.notified().await;
    }

    /// For ever keeps one `work` running for each queue that `waiting` lists, so that no queue waits for another.
    pub async fn serve<
        Queue: Copy + Ord,
        Listing: Future<Output = StoreResult<Vec<Queue>>>,
        Work: Future<Output = ()>,
    >(
        &self,
        clock: &dyn Clock,
        waiting: impl Fn() -> Listing,
        work: impl Fn(Queue) -> Work,
    ) {
        let mut busy = BTreeSet::new();
        let mut workers = FuturesUnordered::new();
        let mut backoff = Backoff::default();
        loop {
            let listed = waiting().await.inspect_err(|error| tracing::error!("{error}"));
            for &queue in listed.iter().flatten().filter(|&&queue| busy.insert(queue)) {
                let work = work(queue);
                workers.push(async move {
                    work.await;
                    queue
                });
            }
            if listed.is_ok() {
                backoff = Backoff::default();
            }
            tokio::select! {
                biased;
                Some(queue) = workers.next() => drop(busy.remove(&queue)),
                () = self.woken() => {}
                () = backoff.wait(clock), if listed.is_err() => {}
            }
        }
    }
}
