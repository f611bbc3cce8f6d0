//! Conversations and their transcripts.

use async_trait::async_trait;
use chrono::{DateTime, Utc};
use rusqlite::{OptionalExtension, Row, Transaction};
use u1z_core::base::{ChannelId, ConversationId, MessageId, Place, StoreResult};
use u1z_core::chat::{PastMessage, Speaker};
use u1z_core::conversation::{ChannelContext, Commit, Conversation, ConversationStore, NewConversation, Progress};
use u1z_core::notes::Note;
use u1z_core::transcript::Entry;
use u1z_core::turn::ModelInput;

use super::columns::{Json, Text, Time};
use super::{Database, notes, outbox, undo};

/// Without the index named, SQLite would walk every ended conversation in order of time.
const IDLE: &str = "conversations INDEXED BY conversations_running
                    WHERE NOT ended AND channel_id NOT IN (SELECT channel_id FROM inbox)";
/// Older ones are too far back for a channel's history, and are not replied to any more.
const OUTSIDE_POSTS: i64 = 1000;

/// A conversation's entries, in the order in which they were added.
pub fn entries(tx: &Transaction, conversation: ConversationId) -> rusqlite::Result<Vec<Entry>> {
    let mut query =
        tx.prepare_cached("SELECT content FROM conversation_messages WHERE conversation_id = ? ORDER BY id")?;
    query.query_map([conversation.0], |row| Ok(row.get::<_, Json<_>>(0)?.0))?.collect()
}

/// Keeps the channel's history up to `history_cutoff` out of every later conversation.
pub fn raise_history_cutoff(tx: &Transaction, channel: ChannelId, history_cutoff: MessageId) -> rusqlite::Result<()> {
    let raise = "INSERT INTO history_floors (channel_id, message_id) VALUES (?, ?)
                 ON CONFLICT DO UPDATE SET message_id = max(message_id, excluded.message_id)";
    tx.execute(raise, (Text(channel), Text(history_cutoff))).map(drop)
}

#[async_trait]
impl ConversationStore for Database {
    async fn running(&self, channel: ChannelId) -> StoreResult<Option<Conversation>> {
        self.read(move |tx| {
            let mut query = tx.prepare_cached(
                "SELECT id, place, last_message_at, system_prompt, tools
                 FROM conversations JOIN running_prompts ON conversation_id = id WHERE channel_id = ? AND NOT ended",
            )?;
            let running = query.query_row([Text(channel)], |row| {
                let (Text(id), Json(place), Time(last_message_at), system_prompt, Json(tools)) = row.try_into()?;
                Ok(Conversation {
                    id,
                    place,
                    last_message_at,
                    input: ModelInput { system_prompt, tools, entries: entries(tx, id)? },
                })
            });
            running.optional()
        })
        .await
    }

    async fn running_id(&self, channel: ChannelId) -> StoreResult<Option<ConversationId>> {
        self.read(move |tx| running_id(tx, channel)).await
    }

    async fn unread_notes(&self, channel: ChannelId) -> StoreResult<Vec<(i64, Note)>> {
        self.read(move |tx| notes::unread(tx, channel)).await
    }

    async fn channel_context(&self, channel: ChannelId) -> StoreResult<ChannelContext> {
        self.read(move |tx| {
            let mut history_cutoff = tx.prepare_cached("SELECT message_id FROM history_floors WHERE channel_id = ?")?;
            let history_cutoff =
                history_cutoff.query_row([Text(channel)], |row| Ok(row.get::<_, Text<_>>(0)?.0)).optional()?;
            let mut asides =
                tx.prepare_cached("SELECT message_id, text FROM asides WHERE channel_id = ? ORDER BY message_id")?;
            let asides = asides.query_map([Text(channel)], |row| {
                let (Text(id), text) = row.try_into()?;
                Ok(PastMessage {
                    id,
                    speaker: Speaker::Assistant,
                    text,
                    forwarded: Vec::new(),
                    attachments: Vec::new(),
                })
            })?;
            let asides = asides.collect::<Result<_, _>>()?;
            let mut outside_posts = tx.prepare_cached(
                "SELECT message_id, sender FROM outside_posts WHERE channel_id = ? ORDER BY message_id DESC LIMIT ?",
            )?;
            let outside_posts = outside_posts.query_map((Text(channel), OUTSIDE_POSTS), |row| {
                let (Text(id), sender): (_, Option<Text<_>>) = row.try_into()?;
                Ok((id, sender.map(|sender| sender.0)))
            })?;
            let outside_posts = outside_posts.collect::<Result<_, _>>()?;
            let outside_in_transit = outbox::outside_in_transit(tx)?;
            Ok(ChannelContext { history_cutoff, asides, outside_posts, outside_in_transit })
        })
        .await
    }

    async fn unmemorised(&self, place: Place) -> StoreResult<Vec<Entry>> {
        self.read(move |tx| {
            let last = "SELECT id, memorized FROM conversations WHERE channel_id = ? AND scope = ? AND ended ORDER BY id DESC LIMIT 1";
            match tx.query_row(last, (Text(place.channel), Text(place.scope)), |row| row.try_into()).optional()? {
                Some((Text(id), false)) => entries(tx, id),
                _ => Ok(Vec::new()),
            }
        })
        .await
    }

    async fn begin(
        &self,
        NewConversation { place, model, system_prompt, tools, at }: NewConversation,
    ) -> StoreResult<ConversationId> {
        self.write(move |tx| {
            let mut insert = tx.prepare_cached(
                "INSERT INTO conversations (channel_id, scope, place, model, last_message_at) VALUES (?, ?, ?, ?, ?)",
            )?;
            let id = insert.insert((Text(place.channel), Text(place.scope), Json(place), model, Time(at)))?;
            // A trigger deletes this when the conversation ends.
            tx.prepare_cached("INSERT INTO running_prompts VALUES (?, ?, ?)")?.execute((
                id,
                system_prompt,
                Json(tools),
            ))?;
            Ok(ConversationId(id))
        })
        .await
    }

    async fn commit(&self, channel: ChannelId, commit: Commit, at: DateTime<Utc>) -> StoreResult<()> {
        self.write(move |tx| {
            if let Some(conversation) = running_id(tx, channel)? {
                append(tx, conversation, &commit.entries, at)?;
            }
            update_inbox(tx, channel, &commit)?;
            if let Some(note) = commit.last_note {
                tx.prepare_cached("REPLACE INTO notes_read (channel_id, note_id) VALUES (?, ?)")?
                    .execute((Text(channel), note))?;
            }
            if commit.progress == Progress::ConversationOver {
                end(tx, channel)?;
            }
            undo::put_on_one_receipt(tx, &commit.changes)?;
            outbox::enqueue(tx, &commit.posts)
        })
        .await
    }

    async fn end(
        &self,
        channel: ChannelId,
        history_cutoff: Option<MessageId>,
    ) -> StoreResult<Option<(ConversationId, Place)>> {
        self.write(move |tx| {
            history_cutoff.map(|history_cutoff| raise_history_cutoff(tx, channel, history_cutoff)).transpose()?;
            end(tx, channel)
        })
        .await
    }

    async fn end_silent(&self, since: DateTime<Utc>) -> StoreResult<Vec<(ConversationId, Place)>> {
        self.write(move |tx| {
            let mut end = tx.prepare_cached(&format!(
                "UPDATE conversations SET ended = 1 WHERE id IN (SELECT id FROM {IDLE} AND last_message_at <= ?) RETURNING id, place"
            ))?;
            end.query_map([Time(since)], id_and_place)?.collect()
        })
        .await
    }

    async fn longest_silence(&self) -> StoreResult<Option<DateTime<Utc>>> {
        self.read(|tx| {
            let mut query = tx.prepare_cached(&format!("SELECT min(last_message_at) FROM {IDLE}"))?;
            query.query_row([], |row| Ok(row.get::<_, Option<Time>>(0)?.map(|time| time.0)))
        })
        .await
    }

    async fn is_running(&self, conversation: ConversationId) -> StoreResult<bool> {
        self.read(move |tx| {
            tx.prepare("SELECT 1 FROM conversations WHERE id = ? AND NOT ended")?.exists([conversation.0])
        })
        .await
    }
}

fn running_id(tx: &Transaction, channel: ChannelId) -> rusqlite::Result<Option<ConversationId>> {
    let mut query = tx.prepare_cached("SELECT id FROM conversations WHERE channel_id = ? AND NOT ended")?;
    query.query_row([Text(channel)], |row| row.get(0).map(ConversationId)).optional()
}

fn update_inbox(tx: &Transaction, channel: ChannelId, commit: &Commit) -> rusqlite::Result<()> {
    let for_all = |sql| tx.prepare_cached(sql)?.execute([Text(channel)]).map(drop);
    let for_each = |messages: &[MessageId], sql| {
        messages.iter().try_for_each(|id| tx.prepare_cached(sql)?.execute((Text(channel), Text(id))).map(drop))
    };
    for_each(&commit.taken, "DELETE FROM asides WHERE channel_id = ? AND message_id < ?")?;
    for_each(&commit.taken, "UPDATE inbox SET taken = 1 WHERE channel_id = ? AND message_id = ?")?;
    match commit.progress {
        Progress::Unchanged => Ok(()),
        Progress::Advanced => for_all("UPDATE inbox SET crashes = 0 WHERE channel_id = ? AND taken AND crashes"),
        Progress::TurnOver | Progress::ConversationOver => {
            for_all("UPDATE inbox SET crashes = 0 WHERE channel_id = ? AND NOT taken AND crashes")?;
            for_each(&commit.returned, "UPDATE inbox SET taken = 0 WHERE channel_id = ? AND message_id = ?")?;
            for_all("DELETE FROM inbox WHERE channel_id = ? AND taken")
        }
    }
}

fn append(
    tx: &Transaction,
    conversation: ConversationId,
    entries: &[Entry],
    at: DateTime<Utc>,
) -> rusqlite::Result<()> {
    let mut insert = tx.prepare_cached(
        "INSERT INTO conversation_messages (conversation_id, role, content, created_at) VALUES (?, ?, ?, ?)",
    )?;
    for entry in entries {
        insert.execute((conversation.0, role(entry), Json(entry), Time(at)))?;
    }
    // A step of a tool is not speech, and spares the disk a write.
    if entries.iter().any(Entry::counts_as_speech) {
        tx.prepare_cached("UPDATE conversations SET last_message_at = ? WHERE id = ?")?
            .execute((Time(at), conversation.0))?;
    }
    Ok(())
}

fn end(tx: &Transaction, channel: ChannelId) -> rusqlite::Result<Option<(ConversationId, Place)>> {
    let end = "UPDATE conversations SET ended = 1 WHERE channel_id = ? AND NOT ended RETURNING id, place";
    tx.query_row(end, [Text(channel)], id_and_place).optional()
}

fn id_and_place(row: &Row) -> rusqlite::Result<(ConversationId, Place)> {
    let (Text(id), Json(place)) = row.try_into()?;
    Ok((id, place))
}

fn role(entry: &Entry) -> &'static str {
    match entry {
        Entry::Message(_) | Entry::Edit { .. } | Entry::OutsideContent { .. } => "user",
        Entry::Reply(_) => "assistant",
        Entry::Result(_) => "tool",
        Entry::Note { .. } | Entry::Context { .. } | Entry::Started { .. } | Entry::Cut(_) => "system",
    }
}
