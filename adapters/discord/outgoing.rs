//! Posting each message once, and reading a channel's past.

use async_trait::async_trait;
use serenity::all::{self as api, CreateMessage, Message, Nonce};
use u1z_core::base::text::head;
use u1z_core::base::{Address, ChannelId, MessageId, lock};
use u1z_core::chat::{Attachment, ChatError, ChatPort, Delivery, File, Heard, Post, Sent};

use super::incoming::{self, Reader};
use super::rest::{Failure, unless_refused};
use super::{Discord, render, snowflake};

const NONCE_BYTES: usize = 25;

#[async_trait]
impl ChatPort for Discord {
    async fn send(&self, to: Address, post: &Post, delivery: &Delivery) -> Result<Sent, ChatError> {
        let channel = self.channel(to).await?;
        let earlier = if delivery.retry { self.posted_since(channel, delivery.previous).await? } else { Vec::new() };
        let posting = Posting { discord: self, channel, earlier };
        let (fitting, left_out) = render::fitting(&post.files);
        let mut posted = posting.with_files(post, &fitting, &delivery.nonce).await?;

        let went = posted.as_ref().is_some_and(|message| !message.attachments.is_empty());
        let left_out = if went { left_out } else { post.files.iter().collect() };
        if let Some(note) = render::left_out(&left_out, self.words) {
            let nonce = format!("+{}", delivery.nonce);
            posted = posting.once(&note, &[], head(&nonce, NONCE_BYTES)).await?;
        }
        let posted = posted.ok_or_else(|| ChatError::Refused("the message is empty".into()))?;
        Ok(Sent { channel: snowflake::chat(channel), id: MessageId(posted.id.get()) })
    }

    async fn history(
        &self,
        channel: ChannelId,
        after: Option<MessageId>,
        before: MessageId,
        limit: usize,
    ) -> Result<Vec<Heard>, ChatError> {
        let messages = self.rest.messages_before(snowflake::channel(channel)?, before, limit).await?;
        let reader = self.reader().await?;
        let heard = messages.iter().filter(|message| incoming::is_written(message)).map(|it| reader.heard(it));
        Ok(heard.filter(|heard| Some(heard.id) > after).collect())
    }

    async fn fresh_url(&self, attachment: &Attachment) -> Result<String, ChatError> {
        let (channel, id) = (snowflake::channel(attachment.channel)?, snowflake::checked(attachment.message.0)?);
        let message = self.rest.call(self.rest.http.get_message(channel, id)).await?;
        // Names repeat within a message. A link's path does not, and only its query expires.
        let same = |url: &str| url.split('?').next() == attachment.url.split('?').next();
        let file = incoming::files(&message).find(|file| same(&file.url));
        file.map(|file| file.url.clone()).ok_or_else(|| ChatError::Refused("the file was removed".into()))
    }

    async fn typing(&self, at: Address) {
        let shown = async { self.rest.call(self.rest.http.broadcast_typing(self.channel(at).await?)).await };
        if let Err(failure) = shown.await {
            tracing::debug!("cannot show typing in {at}: {failure}");
        }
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
        let floor = snowflake::first_at(lock(&self.horizon).floor);
        let after = previous.map_or(floor, |previous| previous.max(floor));
        let mut messages = unless_refused(self.rest.messages_after(channel, after).await)?;
        // Answers to commands come through a webhook, never from the outbox.
        messages.retain(|it| it.author.id == me && it.webhook_id.is_none() && incoming::is_written(it));
        Ok(messages)
    }
}

struct Posting<'a> {
    discord: &'a Discord,
    channel: api::ChannelId,
    /// What an earlier try may have posted.
    earlier: Vec<Message>,
}

impl Posting<'_> {
    /// If Discord refuses the files, the rest still goes.
    async fn with_files(&self, post: &Post, files: &[&File], nonce: &str) -> Result<Option<Message>, Failure> {
        match self.once(post, files, nonce).await {
            Err(Failure::Refused(_)) if !files.is_empty() => self.once(post, &[], nonce).await,
            posted => posted,
        }
    }

    /// `None` if there is nothing to show.
    async fn once(&self, post: &Post, files: &[&File], nonce: &str) -> Result<Option<Message>, Failure> {
        let text = post.text.trim();
        if text.is_empty() && files.is_empty() && post.choices.is_empty() {
            return Ok(None);
        }
        if let Some(posted) = self.earlier.iter().find(|message| message.content.trim() == text) {
            return Ok(Some(posted.clone()));
        }
        let message = CreateMessage::new()
            .content(&post.text)
            .components(render::buttons(&post.choices))
            .files(render::attachments(files))
            .allowed_mentions(render::mentions(post))
            .flags(render::flags(post))
            .nonce(Nonce::String(nonce.into()))
            .enforce_nonce(true);
        let rest = &self.discord.rest;
        rest.upload(render::size(files), self.channel.send_message(&rest.http, message)).await.map(Some)
    }
}
