//! Posting each message once, and reading a channel's past.

use async_trait::async_trait;
use serenity::all::{self as api, LightMethod, MessageFlags, Request, Route};
use u1z_core::base::text::head;
use u1z_core::base::{Address, ChannelId, MessageId, Place, UserId, lock};
use u1z_core::chat::{Attachment, ChatError, ChatPort, Delivery, PastMessage, Post, Sent, ServerUser};

use super::incoming::{self, Reader};
use super::payloads::Message;
use super::rest::{Failure, PAGE, unless_refused};
use super::{Discord, render, snowflake};

const NONCE_BYTES: usize = 25;
/// A post whose fate is unknown holds up those behind it, so it is among the last few if it arrived.
const LAST_POSTS: usize = 10;

#[async_trait]
impl ChatPort for Discord {
    async fn send(&self, to: Address, post: &Post, delivery: &Delivery) -> Result<Sent, ChatError> {
        let channel = self.channel(to).await?;
        let earlier = if delivery.retry { self.posted_since(channel, delivery.previous).await? } else { Vec::new() };
        let posting = PostSender { discord: self, channel, nonce: &delivery.nonce, silent: post.silent, earlier };
        let (messages, mut left_out) = render::messages(post);
        let count = messages.len();
        let mut posted = None;
        for (index, message) in messages.into_iter().enumerate() {
            let file = message.files.first().map(|file| file.name.clone());
            let went = posting.with_file_if_allowed(index, message).await?;
            left_out.extend(file.filter(|_| went.as_ref().is_none_or(|went| went.attachments.is_empty())));
            posted = went.or(posted);
        }
        if let Some(note) = render::left_out(&left_out, self.words) {
            posted = Some(posting.once(count, &note).await?);
        }
        let posted = posted.ok_or_else(|| ChatError::Refused("the message is empty".into()))?;
        Ok(Sent {
            channel: snowflake::chat(channel),
            id: MessageId(posted.id.get()),
            file_left_out: !left_out.is_empty(),
        })
    }

    async fn edit(&self, message: Sent, post: &Post) -> Result<(), ChatError> {
        let channel_id = snowflake::channel(message.channel)?;
        let message_id = snowflake::checked(message.id.0)?;
        let request = Request::new(Route::ChannelMessage { channel_id, message_id }, LightMethod::Patch);
        self.rest.write(request, render::body(post, MessageFlags::empty()), None).await?;
        Ok(())
    }

    async fn refresh_viewers(&self) {
        self.update_restricted_viewers().await;
    }

    async fn server_user(&self, person: UserId, seen_at: Place) -> Result<Option<ServerUser>, ChatError> {
        Ok(self.find_server_user(person, seen_at).await?)
    }

    async fn history(
        &self,
        channel: ChannelId,
        after: Option<MessageId>,
        before: MessageId,
        limit: usize,
    ) -> Result<Vec<PastMessage>, ChatError> {
        let enough = |messages: &[Message]| messages.len() >= limit;
        let messages = self.rest.messages_before(snowflake::channel(channel)?, Some(before), limit, enough).await?;
        let reader = self.reader().await?;
        let last = messages.iter().skip(messages.len().saturating_sub(limit)).map(incoming::original);
        let heard = last.filter(|message| incoming::is_written(message)).map(|message| reader.past_message(message));
        Ok(heard.filter(|heard| Some(heard.id) > after).collect())
    }

    async fn fresh_url(&self, attachment: &Attachment) -> Result<String, ChatError> {
        let channel_id = snowflake::channel(attachment.channel)?;
        let message_id = snowflake::checked(attachment.message.0)?;
        let message = self.rest.get(Route::ChannelMessage { channel_id, message_id }).await?;
        let file = incoming::files(&message).find(|file| same_file(&file.url, &attachment.url));
        file.map(|file| file.url.clone()).ok_or_else(|| ChatError::Refused("the file was removed".into()))
    }

    async fn typing(&self, at: Address) {
        let shown = async { self.rest.call(self.rest.http.broadcast_typing(self.channel(at).await?)).await };
        if let Err(failure) = shown.await {
            tracing::debug!("cannot show typing in {at}: {failure}");
        }
    }

    /// By a request, since the gateway notices a dead line only when its heartbeats go unanswered.
    async fn is_reachable(&self) -> bool {
        !matches!(self.rest.get::<serde::de::IgnoredAny>(Route::Gateway).await, Err(Failure::Unavailable(_)))
    }
}

impl Discord {
    pub(super) async fn reader(&self) -> Result<Reader<'_>, Failure> {
        Ok(Reader { me: self.me().await?, own_roles: self.directory.own_roles() })
    }

    async fn channel(&self, address: Address) -> Result<api::ChannelId, Failure> {
        match address {
            Address::Channel(channel) => snowflake::channel(channel),
            Address::Member(user) => self.dm(user).await,
        }
    }

    /// What u1z has posted since its last known delivery. A nonce is remembered for only a few minutes.
    async fn posted_since(
        &self,
        channel: api::ChannelId,
        previous: Option<MessageId>,
    ) -> Result<Vec<Message>, Failure> {
        let me = self.me().await?.id;
        let catch_up_from = snowflake::first_at(lock(&self.time).catch_up_from);
        let after = previous.map_or(catch_up_from, |previous| previous.max(catch_up_from));
        let new = |message: &Message| message.id.get() > after.0;
        // Answers to commands come through a webhook, never from the outbox.
        let own = |it: &Message| it.author.id == me && it.webhook_id.is_none() && incoming::is_written(it);
        let enough = |messages: &[Message]| {
            !messages.iter().all(new) || messages.iter().filter(|message| own(message)).count() >= LAST_POSTS
        };
        let mut messages = unless_refused(self.rest.messages_before(channel, None, PAGE, enough).await)?;
        messages.retain(|message| new(message) && own(message));
        messages.drain(..messages.len().saturating_sub(LAST_POSTS));
        Ok(messages)
    }
}

/// Whether two links lead to one file. Only a link's query expires.
fn same_file(one: &str, other: &str) -> bool {
    one.split('?').next() == other.split('?').next()
}

/// The messages of one post.
struct PostSender<'a> {
    discord: &'a Discord,
    channel: api::ChannelId,
    nonce: &'a str,
    silent: bool,
    /// What an earlier try may have posted.
    earlier: Vec<Message>,
}

impl PostSender<'_> {
    /// If Discord refuses the file, the rest still goes. `None` if there is no rest.
    async fn with_file_if_allowed(&self, index: usize, mut post: Post) -> Result<Option<Message>, Failure> {
        match self.once(index, &post).await {
            Err(Failure::Refused(_)) if !post.files.is_empty() => post.files.clear(),
            posted => return posted.map(Some),
        }
        if render::is_empty(&post) { Ok(None) } else { self.once(index, &post).await.map(Some) }
    }

    async fn once(&self, index: usize, post: &Post) -> Result<Message, Failure> {
        let (text, file) = (post.text.trim(), post.files.first());
        // Discord trims a text, and may rename a file.
        let same = |message: &&Message| {
            let same_file = message.attachments.first().map(|it| it.size as usize) == file.map(|it| it.bytes.len());
            message.content.trim() == text && (same_file || !text.is_empty())
        };
        if let Some(posted) = self.earlier.iter().find(same) {
            return Ok(posted.clone());
        }
        let flags = if self.silent { MessageFlags::SUPPRESS_NOTIFICATIONS } else { MessageFlags::empty() };
        let mut body = render::body(post, flags);
        body["nonce"] = head(&format!("{index}{}", self.nonce), NONCE_BYTES).into();
        body["enforce_nonce"] = true.into();
        let request = Request::new(Route::ChannelMessages { channel_id: self.channel }, LightMethod::Post);
        self.discord.rest.write(request, body, file).await
    }
}
