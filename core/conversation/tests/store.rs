//! The inbox, conversations and outbox in memory, slow and failing when asked to be.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard};

use async_trait::async_trait;
use chrono::{DateTime, Utc};

use super::fakes::Luck;
use crate::base::{Address, ChannelId, ConversationId, MessageId, Place, StoreError, StoreResult, lock};
use crate::chat::{Incoming, PastMessage, Sent, Speaker};
use crate::conversation::{
    ChannelContext, Commit, Conversation, ConversationStore, InboxStore, NewConversation, Pending, Progress,
};
use crate::notes::{Note, NoteStore};
use crate::outbox::{OutboxStore, Outgoing, Queued};
use crate::testing::FakeOutbox;
use crate::transcript::Entry;
use crate::turn::ModelInput;

pub struct FakeStore {
    rows: Mutex<Rows>,
    outbox: FakeOutbox,
    luck: Arc<Luck>,
}

#[derive(Default)]
pub struct Rows {
    pub conversations: Vec<Row>,
    pub inbox: BTreeMap<(ChannelId, MessageId), Pending>,
    /// No commit goes through.
    pub full: bool,
    pub notes: Vec<Note>,
    notes_read: BTreeMap<ChannelId, i64>,
    accepted: BTreeSet<(ChannelId, MessageId)>,
    channel_context: BTreeMap<ChannelId, ChannelContext>,
}

pub struct Row {
    pub conversation: Conversation,
    pub ended: bool,
    pub memorised: bool,
}

impl Rows {
    fn running(&mut self, channel: ChannelId) -> Option<&mut Row> {
        self.conversations.iter_mut().find(|row| !row.ended && row.conversation.place.channel == channel)
    }

    fn remember_aside(&mut self, channel: ChannelId, aside: Option<PastMessage>) {
        let asides = &mut self.channel_context.entry(channel).or_default().asides;
        asides.extend(aside);
        asides.drain(..asides.len().saturating_sub(5));
    }

    fn idle(&mut self) -> impl Iterator<Item = &mut Row> {
        let busy: BTreeSet<_> = self.inbox.keys().map(|(channel, _)| *channel).collect();
        self.conversations.iter_mut().filter(move |row| !row.ended && !busy.contains(&row.conversation.place.channel))
    }
}

impl Row {
    fn end(&mut self) -> (ConversationId, Place) {
        self.ended = true;
        (self.conversation.id, self.conversation.place)
    }
}

impl FakeStore {
    pub fn new(luck: Arc<Luck>) -> Self {
        Self { rows: Mutex::default(), outbox: FakeOutbox::default(), luck }
    }

    pub fn rows(&self) -> MutexGuard<'_, Rows> {
        lock(&self.rows)
    }

    /// A transaction, with time to crash before it and between it and its answer.
    pub async fn transact<T>(&self, change: impl FnOnce(&mut Rows) -> T) -> StoreResult<T> {
        self.around(async { Ok(change(&mut self.rows())) }).await
    }

    pub async fn around<T>(&self, transaction: impl Future<Output = StoreResult<T>>) -> StoreResult<T> {
        self.luck.dawdle(20).await;
        if self.luck.strikes(40) {
            return Err(StoreError("the disk is full".into()));
        }
        let done = transaction.await;
        self.luck.dawdle(20).await;
        done
    }

    async fn each_pending(&self, channels: Vec<ChannelId>, change: impl Fn(&mut Pending)) -> StoreResult<()> {
        self.transact(|rows| {
            let theirs = rows.inbox.iter_mut().filter(|((channel, _), _)| channels.contains(channel));
            theirs.for_each(|(_, pending)| change(pending));
        })
        .await
    }
}

#[async_trait]
impl InboxStore for FakeStore {
    async fn accept(&self, message: Incoming) -> StoreResult<()> {
        self.transact(|rows| {
            let key = (message.place.channel, message.id);
            if rows.accepted.insert(key) {
                rows.inbox.insert(key, Pending { message, taken: false, crashes: 0, paused: false });
            }
        })
        .await
    }

    async fn channels(&self) -> StoreResult<Vec<ChannelId>> {
        self.transact(|rows| Vec::from_iter(rows.inbox.keys().map(|(channel, _)| *channel).collect::<BTreeSet<_>>()))
            .await
    }

    async fn pending(&self, channel: ChannelId) -> StoreResult<Vec<Pending>> {
        let all = (channel, MessageId(0))..=(channel, MessageId(u64::MAX));
        self.transact(|rows| rows.inbox.range(all).map(|(_, pending)| pending.clone()).collect()).await
    }

    async fn pause(&self, channels: Vec<ChannelId>) -> StoreResult<()> {
        self.each_pending(channels, |pending| pending.paused = true).await
    }

    async fn resume(&self, channels: Vec<ChannelId>) -> StoreResult<()> {
        let count = |pending: &mut Pending| pending.crashes += u32::from(!std::mem::replace(&mut pending.paused, true));
        self.each_pending(channels, count).await
    }

    async fn begin_work(&self, channel: ChannelId) -> StoreResult<()> {
        self.each_pending(vec![channel], |pending| pending.paused = false).await
    }
}

#[async_trait]
impl ConversationStore for FakeStore {
    async fn running(&self, channel: ChannelId) -> StoreResult<Option<Conversation>> {
        self.transact(|rows| rows.running(channel).map(|row| row.conversation.clone())).await
    }

    async fn running_id(&self, channel: ChannelId) -> StoreResult<Option<ConversationId>> {
        self.transact(|rows| rows.running(channel).map(|row| row.conversation.id)).await
    }

    async fn is_running(&self, conversation: ConversationId) -> StoreResult<bool> {
        self.transact(|rows| rows.conversations.iter().any(|row| row.conversation.id == conversation && !row.ended))
            .await
    }

    async fn unread_notes(&self, channel: ChannelId) -> StoreResult<Vec<(i64, Note)>> {
        self.transact(|rows| {
            let read = rows.notes_read.get(&channel).copied().unwrap_or_default();
            (1..).zip(rows.notes.clone()).filter(|(id, _)| *id > read).collect()
        })
        .await
    }

    async fn channel_context(&self, channel: ChannelId) -> StoreResult<ChannelContext> {
        let mut context = self.transact(|rows| rows.channel_context.get(&channel).cloned().unwrap_or_default()).await?;
        for address in self.outbox.addresses().await? {
            let post = self.outbox.next(address).await?.map(|queued| queued.outgoing.post);
            context.outside_in_transit.extend(post.filter(|post| post.outside).map(|post| (address, post.sender)));
        }
        Ok(context)
    }

    async fn unmemorised(&self, place: Place) -> StoreResult<Vec<Entry>> {
        self.transact(|rows| {
            let last = rows.conversations.iter().rfind(|row| row.ended && row.conversation.place == place);
            last.filter(|row| !row.memorised).map(|row| row.conversation.input.entries.clone()).unwrap_or_default()
        })
        .await
    }

    async fn begin(
        &self,
        NewConversation { place, system_prompt, tools, at, .. }: NewConversation,
    ) -> StoreResult<ConversationId> {
        self.transact(|rows| {
            assert!(rows.running(place.channel).is_none(), "a channel has two conversations");
            let id = ConversationId(rows.conversations.len() as i64);
            let input = ModelInput { system_prompt, tools, entries: Vec::new() };
            let conversation = Conversation { id, place, last_message_at: at, input };
            rows.conversations.push(Row { conversation, ended: false, memorised: false });
            id
        })
        .await
    }

    async fn commit(&self, channel: ChannelId, commit: Commit, at: DateTime<Utc>) -> StoreResult<()> {
        if self.rows().full {
            return Err(StoreError("the disk is full".into()));
        }
        self.transact(|rows| {
            if let Some(row) = rows.running(channel) {
                if commit.entries.iter().any(Entry::counts_as_speech) {
                    row.conversation.last_message_at = at;
                }
                row.conversation.input.entries.extend(commit.entries);
                row.ended = commit.progress == Progress::ConversationOver;
            }
            for id in commit.taken {
                rows.inbox.get_mut(&(channel, id)).unwrap().taken = true;
                rows.channel_context.entry(channel).or_default().asides.retain(|aside| aside.id > id);
            }
            let is_over = matches!(commit.progress, Progress::TurnOver | Progress::ConversationOver);
            for ((_, id), pending) in rows.inbox.iter_mut().filter(|((at, _), _)| *at == channel) {
                if (commit.progress == Progress::Advanced && pending.taken) || (is_over && !pending.taken) {
                    pending.crashes = 0;
                }
                pending.taken &= !commit.returned.contains(id);
            }
            rows.inbox.retain(|(at, _), pending| !(is_over && *at == channel && pending.taken));
            rows.notes_read.extend(commit.last_note.map(|note| (channel, note)));
            self.outbox.push(commit.posts);
        })
        .await
    }

    async fn end(
        &self,
        channel: ChannelId,
        history_cutoff: Option<MessageId>,
    ) -> StoreResult<Option<(ConversationId, Place)>> {
        self.transact(|rows| {
            let known = rows.channel_context.entry(channel).or_default();
            known.history_cutoff = known.history_cutoff.max(history_cutoff);
            rows.running(channel).map(Row::end)
        })
        .await
    }

    async fn end_silent(&self, since: DateTime<Utc>) -> StoreResult<Vec<(ConversationId, Place)>> {
        self.transact(|rows| {
            rows.idle().filter(|row| row.conversation.last_message_at <= since).map(Row::end).collect()
        })
        .await
    }

    async fn longest_silence(&self) -> StoreResult<Option<DateTime<Utc>>> {
        self.transact(|rows| rows.idle().map(|row| row.conversation.last_message_at).min()).await
    }
}

#[async_trait]
impl OutboxStore for FakeStore {
    async fn enqueue(&self, posts: Vec<Outgoing>) -> StoreResult<()> {
        self.around(self.outbox.enqueue(posts)).await
    }

    async fn last_id(&self) -> StoreResult<Option<i64>> {
        self.around(self.outbox.last_id()).await
    }

    async fn addresses(&self) -> StoreResult<Vec<Address>> {
        self.around(self.outbox.addresses()).await
    }

    async fn next(&self, to: Address) -> StoreResult<Option<Queued>> {
        self.around(self.outbox.next(to)).await
    }

    async fn delivered(&self, queued: &Queued, sent: Sent) -> StoreResult<()> {
        self.around(async {
            let text = queued.outgoing.post.text.clone();
            let aside = queued.outgoing.post.aside.then(|| PastMessage {
                id: sent.id,
                speaker: Speaker::Assistant,
                text,
                forwarded: Vec::new(),
                attachments: Vec::new(),
            });
            self.rows().remember_aside(sent.channel, aside);
            let outside = queued.outgoing.post.outside.then_some((sent.id, queued.outgoing.post.sender));
            self.rows().channel_context.entry(sent.channel).or_default().outside_posts.extend(outside);
            self.outbox.delivered(queued, sent).await
        })
        .await
    }

    async fn replace(&self, id: i64, posts: Vec<Outgoing>) -> StoreResult<()> {
        self.around(self.outbox.replace(id, posts)).await
    }

    async fn mark_outside(&self, sent: Sent) -> StoreResult<()> {
        self.outbox.mark_outside(sent).await
    }

    async fn sent_under(&self, key: &str) -> StoreResult<Vec<Sent>> {
        self.outbox.sent_under(key).await
    }
}

#[async_trait]
impl NoteStore for FakeStore {
    async fn leave_note(&self, note: Note) -> StoreResult<()> {
        self.transact(|rows| rows.notes.push(note)).await
    }
}
