//! Handing people's messages on in each channel's order, those that u1z missed first.
//!
//! A channel's bookmark moves with each message that is taken. So no message is offered before all earlier ones
//! are stored, or a crash would leave them behind the bookmark for good.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::time::Duration;

use chrono::TimeDelta;
use futures::FutureExt;
use futures::future::{join, join_all};
use serenity::all::{ChannelId, ChannelType, GuildId};
use u1z_core::base::{Backoff, MessageId, StoreError, lock};
use u1z_core::chat::{ChatPort, Delivery, Inbound, Incoming, Post};
use u1z_core::router::answer_missed_since;

use super::directory::ChannelInfo;
use super::payloads::{Channel, Message};
use super::rest::{Failure, unless_refused};
use super::{Discord, incoming, snowflake};

/// A channel that has been quiet for longer is looked at only if its server says that it has news.
const LATELY: TimeDelta = TimeDelta::days(7);
/// How far a bookmark may lag behind talk that is not meant for u1z.
const BOOKMARK_SLACK: TimeDelta = TimeDelta::minutes(1);
/// A pin or a link's preview updates a message too, and repeats the time of its last edit, however old.
const FRESH_EDIT: TimeDelta = TimeDelta::minutes(10);

pub struct MessageQueue<'a> {
    discord: &'a Discord,
    inbound: &'a dyn Inbound,
    /// The messages that wait, for each channel that is being served.
    queues: Mutex<BTreeMap<ChannelId, BTreeMap<u64, Message>>>,
    /// The channels whose every message is stored, is queued, or will come as an event.
    caught_up: Mutex<BTreeSet<ChannelId>>,
    /// The uptime at which a message was last queued. Permissions learnt since then are fresh for all that wait.
    last_queued: Mutex<Duration>,
}

impl<'a> MessageQueue<'a> {
    pub fn new(discord: &'a Discord, inbound: &'a dyn Inbound) -> Self {
        Self { discord, inbound, queues: Mutex::default(), caught_up: Mutex::default(), last_queued: Mutex::default() }
    }

    /// A new session replays nothing, so every channel may have missed something.
    pub fn begin_session(&self) -> impl Future<Output = ()> {
        lock(&self.caught_up).clear();
        async move {
            let dms = self.discord.members.all().into_iter().map(|member| async move {
                let open = || async { unless_refused(self.discord.dm(member.id).await.map(Some)) };
                if let Some(dm) = self.discord.retry_forever("open a DM", open).await {
                    self.serve(dm).await;
                }
            });
            let lately_used = async {
                let since = snowflake::first_at(self.discord.now() - LATELY);
                let channels = self.bookmarks().await.into_iter().filter(|(_, bookmark)| *bookmark > since);
                join_all(channels.map(|(channel, _)| self.serve(channel))).await
            };
            join(join_all(dms), lately_used).await;
        }
    }

    /// A server comes with each session, and again after an outage of its own.
    pub fn enter_server(&self, guild: GuildId, channels: Vec<Channel>) -> impl Future<Output = ()> {
        lock(&self.caught_up).retain(|id| channels.iter().all(|channel| channel.id != *id));
        let has_threads =
            |channel: &&Channel| matches!(channel.kind, ChannelType::Text | ChannelType::News | ChannelType::Forum);
        let parents: Vec<_> = channels.iter().filter(has_threads).map(|channel| channel.id).collect();
        let archived = async move {
            let mut threads = Vec::new();
            for parent in parents {
                let rest = &self.discord.rest;
                let list = || async { unless_refused(rest.archived_threads(parent).await) };
                threads.extend(self.discord.retry_forever("list archived threads", list).await);
            }
            threads.iter().for_each(|thread| self.discord.directory.note_channel(thread, guild));
            self.serve_those_with_news(threads).await;
        };
        join(self.serve_those_with_news(channels), archived).map(drop)
    }

    /// Queues the message, and returns the work of emptying its channel's queue unless that is under way.
    pub fn receive(&self, message: Message) -> Option<impl Future<Output = ()>> {
        if !is_wanted(&message) {
            return None;
        }
        let channel = message.channel_id;
        if message.guild_id.is_none() {
            self.discord.directory.note_dm(channel);
        }
        let opened = self.open_queue(channel);
        self.queue(channel, [message]);
        opened.then(|| self.drain(channel))
    }

    pub async fn offer_edit(&self, message: Message) {
        let fresh_edit = message.edited_timestamp.filter(|at| self.discord.now() - *at < FRESH_EDIT);
        let Some(at) = fresh_edit.filter(|_| is_wanted(&message)) else { return };
        let incoming = self.discord.retry_forever("read an edit", || self.read(&message)).await;
        if let Err(error) = self.inbound.edited(incoming, at).await {
            tracing::warn!("cannot store an edit: {error}");
        }
    }

    async fn serve_those_with_news(&self, channels: Vec<Channel>) {
        let bookmarks = self.bookmarks().await;
        let has_news = |channel: &&Channel| {
            let holds_messages = !matches!(channel.kind, ChannelType::Category | ChannelType::Forum);
            let start = self.start(bookmarks.get(&channel.id));
            holds_messages && channel.last_message_id.is_none_or(|last| last.get() > start.0)
        };
        join_all(channels.iter().filter(has_news).map(|channel| self.serve(channel.id))).await;
    }

    async fn serve(&self, channel: ChannelId) {
        if self.open_queue(channel) {
            self.drain(channel).await;
        }
    }

    /// Whether the caller is the one to drain it.
    fn open_queue(&self, channel: ChannelId) -> bool {
        let mut queues = lock(&self.queues);
        !queues.contains_key(&channel) && queues.insert(channel, BTreeMap::new()).is_none()
    }

    fn queue(&self, channel: ChannelId, messages: impl IntoIterator<Item = Message>) {
        let mut queues = lock(&self.queues);
        *lock(&self.last_queued) = self.discord.clock.uptime();
        let channel_queue = queues.entry(channel).or_default();
        for message in messages {
            // An event says more than the history, which leaves out the server.
            channel_queue.entry(message.id.get()).or_insert(message);
        }
    }

    async fn drain(&self, channel: ChannelId) {
        loop {
            // Marked first, so that a session that begins meanwhile has it done again.
            if lock(&self.caught_up).insert(channel) {
                let missed = self.discord.retry_forever("catch up", || self.missed(channel)).await;
                self.queue(channel, missed.into_iter().filter(is_wanted));
                continue;
            }
            let next = lock(&self.queues).get_mut(&channel).and_then(BTreeMap::pop_first);
            match next {
                Some((_, message)) => self.offer(message).await,
                None => return drop(lock(&self.queues).remove(&channel)),
            }
        }
    }

    async fn missed(&self, channel: ChannelId) -> Result<Vec<Message>, Failure> {
        let start = self.start(self.bookmarks().await.get(&channel));
        unless_refused(self.discord.rest.messages_after(channel, start).await)
    }

    /// The id after which a channel's messages are still owed an answer.
    fn start(&self, bookmark: Option<&MessageId>) -> MessageId {
        let catch_up_from = lock(&self.discord.time).catch_up_from;
        let oldest = snowflake::first_at(answer_missed_since(catch_up_from, self.discord.now()));
        bookmark.map_or(oldest, |bookmark| oldest.max(*bookmark))
    }

    async fn bookmarks(&self) -> BTreeMap<ChannelId, MessageId> {
        let read = || async { Ok(self.discord.store.bookmarks().await?) };
        let bookmarks = self.discord.retry_forever("read the bookmarks", read).await.into_iter();
        bookmarks.filter_map(|(channel, bookmark)| Some((snowflake::channel(channel).ok()?, bookmark))).collect()
    }

    async fn offer(&self, message: Message) {
        let incoming = self.discord.retry_forever("read a message", || self.read(&message)).await;
        if incoming.addressed || self.discord.listening.hears_all(&incoming.place) {
            let since = *lock(&self.last_queued);
            self.discord.update_viewers_for(incoming.author.id, incoming.place, since).await;
        }
        let mut backoff = Backoff::default();
        while let Err(error) = self.inbound.message(incoming.clone()).await {
            if backoff.is_fresh() {
                tracing::error!("cannot store a message, which waits: {error}");
                self.report_store_error(&incoming, error).await;
            }
            backoff.wait(&*self.discord.clock).await;
        }
        let slack = snowflake::span(BOOKMARK_SLACK);
        if let Err(error) = self.discord.store.heard(incoming.place.channel, incoming.id, slack).await {
            tracing::warn!("cannot move a bookmark: {error}");
        }
    }

    async fn read(&self, message: &Message) -> Result<Incoming, Failure> {
        // A DM is known by now, so a channel that Discord won't describe is not taken for one.
        let unknown = ChannelInfo { kind: ChannelType::Text, ..ChannelInfo::plain(message.guild_id) };
        let info = self.discord.channel_info(message.channel_id).await?.unwrap_or(unknown);
        if let Some(guild) = info.guild_id.filter(|_| !message.mention_roles.is_empty()) {
            self.discord.learn_roles(guild).await?;
        }
        Ok(self.discord.reader().await?.incoming(message, info))
    }

    /// Goes round the outbox, which is in the database that just failed.
    async fn report_store_error(&self, incoming: &Incoming, error: StoreError) {
        if self.discord.members.get(incoming.author.id).is_some() {
            let post = Post::text(self.discord.words.cannot_store(error));
            let delivery = Delivery { nonce: incoming.id.to_string(), retry: false, previous: None };
            if let Err(error) = self.discord.send(incoming.place.address, &post, &delivery).await {
                tracing::warn!("cannot say so in {}: {error}", incoming.place.address);
            }
        }
    }
}

fn is_wanted(message: &Message) -> bool {
    incoming::is_written(message) && incoming::is_by_a_person(message)
}
