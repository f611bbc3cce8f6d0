//! One worker for each channel, and the ways to interrupt it.

use std::collections::BTreeMap;
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use futures::future::BoxFuture;
use tokio::sync::Notify;

use super::worker::{CRASHES_TO_SET_ASIDE, first_of_turn};
use super::{Inbox, Pending, Worker};
use crate::base::{Address, Backoff, ChannelId, Clock, MessageId, QueueShare, StoreResult, lock, within};
use crate::chat::{ChatPort, Invoker};
use crate::gate::TurnLocks;

/// A little less than the typing sign lasts.
const TYPING_EVERY: Duration = Duration::from_secs(8);
/// How long `/new` lets a turn go on before it stops it.
const GRACE: Duration = Duration::from_secs(10);
/// How long a turn's last try keeps other last tries waiting.
const TIME_ALONE: Duration = Duration::from_secs(30);

pub struct Workers {
    worker: Worker,
    inbox: Inbox,
    chat: Arc<dyn ChatPort>,
    clock: Arc<dyn Clock>,
    queue_share: QueueShare,
    channel_workers: Mutex<BTreeMap<ChannelId, Arc<ChannelWorker>>>,
    /// Turns on their last try run one at a time, so that a crash is blamed only on the turn that caused it.
    last_try: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct ChannelWorker {
    /// Held for a turn. It is fair, so an interrupter that waits for it comes before the next turn.
    turn_lock: tokio::sync::Mutex<()>,
    interrupt: Notify,
    /// Where the turn under way posts.
    address: Mutex<Option<Address>>,
}

impl Workers {
    pub fn new(
        worker: Worker,
        inbox: Inbox,
        chat: Arc<dyn ChatPort>,
        clock: Arc<dyn Clock>,
        queue_share: QueueShare,
    ) -> Self {
        let (channel_workers, last_try) = Default::default();
        Self { worker, inbox, chat, clock, queue_share, channel_workers, last_try }
    }

    /// Call it once at the start, before any message is accepted.
    pub async fn resume(&self) -> StoreResult<()> {
        self.inbox.store.resume(self.channels().await?).await
    }

    /// Call it once [`Self::run`] is dropped, so that this stop doesn't count as a crash.
    pub async fn pause(&self) -> StoreResult<()> {
        self.inbox.store.pause(self.channels().await?).await
    }

    pub async fn run(&self) {
        self.inbox.wakeup.serve(&*self.clock, || self.channels(), |channel| self.serve(channel)).await;
    }

    /// Whether every message that this process serves is answered.
    pub async fn is_idle(&self) -> StoreResult<bool> {
        Ok(self.channels().await?.is_empty())
    }

    /// Stops the turn in the invoker's place, and any scheduled task that is posting there.
    /// Says whether there was one.
    pub(super) async fn stop(&self, invoker: &Invoker) -> StoreResult<bool> {
        let place = invoker.place;
        let here = |(channel, channel_worker): &(&ChannelId, &Arc<ChannelWorker>)| {
            **channel != place.channel && *lock(&channel_worker.address) == Some(place.address)
        };
        let tasks: Vec<_> = lock(&self.channel_workers).iter().filter(here).map(|(channel, _)| *channel).collect();
        let mut stopped = false;
        for channel in tasks.into_iter().chain([place.channel]) {
            let channel_worker = self.channel_worker(channel);
            let _turn_lock = channel_worker.interrupt_and_lock().await;
            stopped |= self.drop_turn(channel, invoker).await?;
        }
        Ok(stopped)
    }

    /// Does `work` once the messages before the command are answered, and holds back later ones meanwhile.
    /// A turn that takes too long is stopped, and this says whether one was.
    pub(super) async fn between_turns(
        &self,
        invoker: &Invoker,
        work: impl Future<Output = StoreResult<()>>,
    ) -> StoreResult<bool> {
        let channel = invoker.place.channel;
        let channel_worker = self.channel_worker(channel);
        let answered = self.after_messages(&channel_worker, channel, invoker.at);
        let _turn_lock = match within(&*self.clock, GRACE, answered).await {
            Some(turn_lock) => turn_lock?,
            None => channel_worker.interrupt_and_lock().await,
        };
        let stopped = self.drop_turn(channel, invoker).await?;
        work.await?;
        Ok(stopped)
    }

    /// The caller holds the channel's turn lock.
    async fn drop_turn(&self, channel: ChannelId, invoker: &Invoker) -> StoreResult<bool> {
        self.worker.stop(&self.inbox.store.pending(channel).await?, invoker.member.id, invoker.at).await
    }

    /// The turn lock, once the messages before `at` are answered.
    async fn after_messages<'a>(
        &self,
        channel_worker: &'a ChannelWorker,
        channel: ChannelId,
        at: MessageId,
    ) -> StoreResult<tokio::sync::MutexGuard<'a, ()>> {
        loop {
            let turn_lock = channel_worker.turn_lock.lock().await;
            if self.inbox.store.pending(channel).await?.iter().all(|pending| pending.message.id > at) {
                return Ok(turn_lock);
            }
            drop(turn_lock);
            // Their worker may not have started yet.
            self.clock.sleep(Duration::from_millis(20)).await;
        }
    }

    async fn channels(&self) -> StoreResult<Vec<ChannelId>> {
        let all = self.inbox.store.channels().await?;
        Ok(all.into_iter().filter(|&channel| self.queue_share.serves(Address::Channel(channel))).collect())
    }

    fn channel_worker(&self, channel: ChannelId) -> Arc<ChannelWorker> {
        lock(&self.channel_workers).entry(channel).or_default().clone()
    }

    /// Takes turns until nothing is pending. While the store fails, the messages wait.
    async fn serve(&self, channel: ChannelId) {
        let channel_worker = self.channel_worker(channel);
        let mut backoff = Backoff::default();
        loop {
            // Listen before waiting for the lock, or a `/stop` during that wait would be missed.
            let interrupted = channel_worker.interrupt.notified();
            let turn_lock = channel_worker.turn_lock.lock().await;
            let mut asked = None;
            let turn = async {
                let pending = self.inbox.store.pending(channel).await?;
                let Some(first) = first_of_turn(&pending) else { return Ok(false) };
                let place = asked.insert(first.message.clone()).place;
                *lock(&channel_worker.address) = Some(place.address);
                tokio::select! {
                    biased;
                    done = self.take_turn(channel, &pending) => done.map(|()| true),
                    () = self.keep_typing(place.address), if !place.is_job() => Ok(true),
                }
            };
            let more = tokio::select! {
                biased;
                () = interrupted => Ok(true),
                more = turn => more,
            };
            *lock(&channel_worker.address) = None;
            drop(turn_lock);
            match more {
                Ok(true) => backoff = Backoff::default(),
                Ok(false) => return,
                Err(error) => {
                    tracing::error!("{error}");
                    if let Some(message) = asked.filter(|_| backoff.is_fresh()) {
                        self.worker.report(&message, &error).await;
                    }
                    backoff.wait(&*self.clock).await;
                }
            }
        }
    }

    async fn take_turn(&self, channel: ChannelId, pending: &[Pending]) -> StoreResult<()> {
        let is_last_try = pending.iter().map(|pending| pending.crashes + 1).max() == Some(CRASHES_TO_SET_ASIDE);
        let mut turn = pin!(async {
            if pending.iter().any(|pending| pending.paused) {
                self.inbox.store.begin_work(channel).await?;
            }
            self.worker.answer(pending).await
        });
        if is_last_try {
            let _alone = self.last_try.lock().await;
            if let Some(done) = within(&*self.clock, TIME_ALONE, &mut turn).await {
                return done;
            }
        }
        turn.await
    }

    async fn keep_typing(&self, at: Address) {
        loop {
            self.chat.typing(at).await;
            self.clock.sleep(TYPING_EVERY).await;
        }
    }
}

impl ChannelWorker {
    /// The turn lock, taken from the turn that holds it.
    async fn interrupt_and_lock(&self) -> tokio::sync::MutexGuard<'_, ()> {
        self.interrupt.notify_waiters();
        self.turn_lock.lock().await
    }
}

#[async_trait]
impl TurnLocks for Workers {
    async fn after_turn(&self, channel: ChannelId, work: BoxFuture<'_, ()>) {
        let channel_worker = self.channel_worker(channel);
        let _turn_lock = channel_worker.turn_lock.lock().await;
        work.await;
    }
}
