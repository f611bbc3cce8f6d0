//! A wake-up call for a loop that serves a stored queue.

use std::collections::BTreeSet;
use std::sync::Arc;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use tokio::sync::Notify;

use super::{Backoff, Clock, Stored};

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

    /// For ever keeps one `work` running for each lane that `waiting` lists, so that no lane waits for another.
    pub async fn serve<Lane: Copy + Ord, Listing: Future<Output = Stored<Vec<Lane>>>, Work: Future<Output = ()>>(
        &self,
        clock: &dyn Clock,
        waiting: impl Fn() -> Listing,
        work: impl Fn(Lane) -> Work,
    ) {
        let mut busy = BTreeSet::new();
        let mut workers = FuturesUnordered::new();
        let mut backoff = Backoff::default();
        loop {
            let listed = waiting().await.inspect_err(|error| tracing::error!("{error}"));
            for &lane in listed.iter().flatten().filter(|&&lane| busy.insert(lane)) {
                let work = work(lane);
                workers.push(async move {
                    work.await;
                    lane
                });
            }
            if listed.is_ok() {
                backoff = Backoff::default();
            }
            tokio::select! {
                biased;
                Some(lane) = workers.next() => drop(busy.remove(&lane)),
                () = self.rung() => {}
                () = backoff.wait(clock), if listed.is_err() => {}
            }
        }
    }
}
