//! Sending the posts in the outbox, in order for each address.

use std::collections::{BTreeSet, VecDeque};
use std::sync::atomic::{AtomicU16, Ordering};
use std::sync::{Arc, Mutex};

use futures::StreamExt;
use futures::stream::FuturesUnordered;

use crate::base::{Address, Backoff, Clock, QueueShare, StoreResult, lock, retry_forever};
use crate::chat::{ChatError, ChatPort, Delivery, Post};
use crate::members::Members;
use crate::notes::NoteStore;
use crate::outbox::{Outbox, Outgoing, PostOutcome, Queued, UnstoredPosts};
use crate::words::Words;

/// The id of a post that was never in the store.
const UNSTORED: i64 = 0;

pub struct OutboxSender {
    outbox: Outbox,
    notes: Arc<dyn NoteStore>,
    chat: Arc<dyn ChatPort>,
    queue_share: QueueShare,
    members: Arc<Members>,
    clock: Arc<dyn Clock>,
    words: Words,
    /// Addresses that refuse posts, and that the owner has heard of.
    closed: Mutex<BTreeSet<Address>>,
    unstored_count: AtomicU16,
}

impl OutboxSender {
    pub fn new(
        outbox: Outbox,
        notes: Arc<dyn NoteStore>,
        chat: Arc<dyn ChatPort>,
        queue_share: QueueShare,
        members: Arc<Members>,
        clock: Arc<dyn Clock>,
        words: Words,
    ) -> Self {
        Self {
            outbox,
            notes,
            chat,
            queue_share,
            members,
            clock,
            words,
            closed: Mutex::default(),
            unstored_count: 0.into(),
        }
    }

    pub async fn run(&self) {
        // An earlier run may have sent any of these just before it died.
        let inherited = self.outbox.store.last_id().await.unwrap_or(Some(i64::MAX));
        let stored = self.outbox.wakeup.serve(&*self.clock, || self.addresses(), |to| self.serve(to, inherited));
        futures::future::join(stored, self.serve_unstored()).await;
    }

    /// Whether everything that this process serves has been sent.
    pub async fn is_idle(&self) -> StoreResult<bool> {
        Ok(self.addresses().await?.is_empty())
    }

    async fn addresses(&self) -> StoreResult<Vec<Address>> {
        let all = self.outbox.store.addresses().await?;
        Ok(all.into_iter().filter(|&to| self.queue_share.serves(to)).collect())
    }

    async fn serve(&self, to: Address, inherited: Option<i64>) {
        while let Some(mut queued) = self.retry_forever(|| self.outbox.store.next(to)).await {
            queued.delivery.retry = Some(queued.id) <= inherited;
            if queued.outgoing.post.edit { self.edit(queued).await } else { self.deliver(queued).await }
        }
    }

    /// An edit waits its turn behind the posts to its address, so the messages that it means have arrived.
    async fn edit(&self, queued: Queued) {
        let post = &queued.outgoing.post;
        let key = post.key.as_deref().unwrap_or_default();
        for message in self.retry_forever(|| self.outbox.store.sent_under(key)).await {
            let mut backoff = Backoff::default();
            // A message that is refused has been deleted, and needs no edit.
            while let Err(ChatError::Unavailable(_)) = self.chat.edit(message, post).await {
                backoff.wait(&*self.clock).await;
            }
        }
        self.retry_forever(|| self.outbox.store.replace(queued.id, Vec::new())).await;
    }

    async fn deliver(&self, mut queued: Queued) {
        let to = queued.outgoing.to;
        let mut backoff = Backoff::default();
        loop {
            match self.chat.send(to, &queued.outgoing.post, &queued.delivery).await {
                Ok(sent) => {
                    lock(&self.closed).remove(&to);
                    let outcome = if sent.file_left_out { PostOutcome::FileLeftOut } else { PostOutcome::Arrived };
                    self.report(&queued.outgoing.post, outcome).await;
                    return self.retry_forever(|| self.outbox.store.delivered(&queued, sent)).await;
                }
                Err(ChatError::Refused(cause)) => {
                    tracing::warn!("cannot post to {to}: {cause}");
                    let instead = self.instead_of(&queued.outgoing, &cause);
                    self.report(&queued.outgoing.post, PostOutcome::Refused(cause)).await;
                    self.retry_forever(|| self.outbox.store.replace(queued.id, instead.clone())).await;
                    return self.outbox.wake();
                }
                Err(ChatError::Unavailable(cause)) if backoff.is_fresh() => {
                    tracing::warn!("cannot post to {to} yet: {cause}")
                }
                Err(ChatError::Unavailable(_)) => {}
            }
            queued.delivery.retry = true;
            backoff.wait(&*self.clock).await;
        }
    }

    /// Comes before the post leaves the store, so that a crash cannot hide a failure from the model.
    async fn report(&self, post: &Post, outcome: PostOutcome) {
        if let Some(note) = self.outbox.trackers.report(post, outcome, self.clock.now()) {
            self.retry_forever(|| self.notes.leave_note(note.clone())).await;
        }
    }

    async fn serve_unstored(&self) {
        let mut sending = FuturesUnordered::new();
        loop {
            sending.extend(self.outbox.unstored.take().into_iter().map(|posts| self.deliver_unstored(posts)));
            tokio::select! {
                biased;
                Some(()) = sending.next() => {}
                () = self.outbox.unstored.wakeup.woken() => {}
            }
        }
    }

    /// Sends without the store, and records what arrived once the store is back.
    async fn deliver_unstored(&self, UnstoredPosts { posts, handled }: UnstoredPosts) {
        let mut waiting: VecDeque<_> = posts.into_iter().filter(|outgoing| !outgoing.post.edit).collect();
        let mut arrived = Vec::new();
        let (mut delivery, mut backoff) = (self.unstored_delivery(), Backoff::default());
        while let Some(outgoing) = waiting.pop_front() {
            let sent = match self.queue_share.serves(outgoing.to) {
                true => self.chat.send(outgoing.to, &outgoing.post, &delivery).await,
                false => Err(ChatError::Unavailable("another process posts there".into())),
            };
            match sent {
                Ok(sent) => arrived.push((Queued { id: UNSTORED, outgoing, delivery }, sent)),
                Err(ChatError::Refused(cause)) => waiting.extend(self.instead_of(&outgoing, &cause)),
                Err(ChatError::Unavailable(_)) => {
                    waiting.push_front(outgoing);
                    if self.outbox.store.enqueue(waiting.clone().into()).await.is_ok() {
                        self.outbox.wake();
                        break;
                    }
                    backoff.wait(&*self.clock).await;
                    continue;
                }
            }
            delivery = self.unstored_delivery();
        }
        let _ = handled.send(());
        for (queued, sent) in arrived {
            self.retry_forever(|| self.outbox.store.delivered(&queued, sent)).await;
        }
    }

    fn unstored_delivery(&self) -> Delivery {
        let count = self.unstored_count.fetch_add(1, Ordering::Relaxed);
        let nonce = format!("u{:x}-{count:x}", self.clock.now().timestamp_millis());
        Delivery { nonce, retry: false, previous: None }
    }

    /// What replaces a refused post: a copy for its fallback member's DM, and a notice to the owner without its text.
    fn instead_of(&self, Outgoing { to, post }: &Outgoing, cause: &str) -> Vec<Outgoing> {
        let mention = match to {
            Address::Channel(id) => format!("<#{id}>"),
            Address::Member(id) => format!("<@{id}>"),
        };
        let mut posts = Vec::new();
        let is_shut_out =
            |member| matches!(to, Address::Channel(channel) if self.members.is_shut_out(member, *channel));
        let fallback = post.fallback.filter(|member| self.members.get(*member).is_some() && !is_shut_out(*member));
        if let Some(dm) = fallback.map(Address::Member).filter(|dm| dm != to) {
            let text = format!("{}\n{}", self.words.rerouted(&mention), post.text);
            posts = self.outbox.prepare(dm, Post { text, fallback: None, ..post.clone() });
        }
        let owner = Address::Member(self.members.owner().id);
        if *to != owner && lock(&self.closed).insert(*to) {
            posts.extend(self.outbox.prepare(owner, Post::text(self.words.cannot_post(mention, cause))));
        }
        posts
    }

    /// Tries until the store works again: going on without it would lose a post or send it twice.
    async fn retry_forever<T, Try: Future<Output = StoreResult<T>>>(&self, attempt: impl Fn() -> Try) -> T {
        retry_forever(&*self.clock, attempt, |error, _| tracing::error!("{error}")).await
    }
}
