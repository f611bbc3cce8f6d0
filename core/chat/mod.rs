//! Talking with people, whatever the service: what comes in, what goes out, and the ports for both.

mod controls;
mod incoming;
mod pages;
mod post;
mod row;
mod split;
mod tables;

use async_trait::async_trait;
use chrono::{DateTime, Utc};

pub use controls::{Arguments, CommandSpec, Controls, Field, Input, Invoker, Press, Pressed};
pub use incoming::{Attachment, Incoming, PastMessage, Speaker};
pub use pages::Pages;
pub use post::{Button, File, Post, Tone, Tracking};
pub use row::literal;
pub use split::{MESSAGE_LIMIT, split};
pub use tables::tables_as_lists;

use crate::base::{Address, ChannelId, Member, MessageId, Place, StoreResult, UserId};

/// The way out. Conversations and features post through the outbox, never through this.
#[cfg_attr(test, mockall::automock)]
#[async_trait]
pub trait ChatPort: Send + Sync {
    /// Posts one message, whose text fits [`MESSAGE_LIMIT`]. It pings nobody but `post.pings`.
    ///
    /// # Errors
    /// [`ChatError`] says whether to try again.
    async fn send(&self, to: Address, post: &Post, delivery: &Delivery) -> Result<Sent, ChatError>;

    /// Gives a message that u1z posted the text and buttons of `post`. Nobody is notified.
    /// A chat that cannot take back what it has shown, such as a terminal, does nothing.
    ///
    /// # Errors
    /// [`ChatError`] says whether to try again. A message that is gone is refused.
    async fn edit(&self, _message: Sent, _post: &Post) -> Result<(), ChatError> {
        Ok(())
    }

    /// The last `limit` messages before `before` and after `after`, oldest first.
    ///
    /// # Errors
    /// The service is unreachable, or the channel is closed to u1z.
    async fn history(
        &self,
        channel: ChannelId,
        after: Option<MessageId>,
        before: MessageId,
        limit: usize,
    ) -> Result<Vec<PastMessage>, ChatError>;

    /// A new link to an attachment, whose own may have expired.
    ///
    /// # Errors
    /// The service is unreachable, or the message or its file is gone.
    async fn fresh_url(&self, attachment: &Attachment) -> Result<String, ChatError>;

    /// Shows that u1z is at work, for ten seconds or until its next post.
    async fn typing(&self, at: Address);

    /// Whether the service answers just now. One on this machine always does.
    async fn is_reachable(&self) -> bool {
        true
    }

    /// Learns afresh who can view each channel, for a post that comes due with nobody asking.
    /// If the service is slow to say, what was last known stands.
    async fn refresh_viewers(&self) {}

    /// The person, if they are in the family's server. A place that is no DM must be in that server too.
    ///
    /// # Errors
    /// The service is unreachable.
    async fn server_user(&self, _person: UserId, _seen_at: Place) -> Result<Option<ServerUser>, ChatError> {
        Ok(None)
    }
}

/// Someone in the family's server, member or not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerUser {
    pub person: Member,
    /// Unlike the name, nobody else can have it.
    pub account: String,
}

/// What lets the service post a message once, however often it is sent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Delivery {
    /// The same in every try, and at most 25 characters.
    pub nonce: String,
    /// An earlier try may have arrived, perhaps too long ago for the nonce to tell.
    pub retry: bool,
    /// The last post known to have arrived at this address.
    pub previous: Option<MessageId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sent {
    pub channel: ChannelId,
    pub id: MessageId,
    /// The service refused a file of the post, and the rest went without it.
    pub file_left_out: bool,
}

impl Sent {
    pub fn new(channel: ChannelId, id: MessageId) -> Self {
        Self { channel, id, file_left_out: false }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ChatError {
    /// Try again later. The message may or may not have arrived.
    #[error("{0}")]
    Unavailable(String),
    /// The channel is gone or closed to u1z, or the message will never be accepted.
    #[error("{0}")]
    Refused(String),
}

/// The way in. The router implements it, and a chat adapter calls it.
#[async_trait]
pub trait Inbound: Send + Sync {
    fn commands(&self) -> Vec<CommandSpec>;

    /// Takes any person's message, and decides whether it is for u1z. A repeat does nothing.
    ///
    /// # Errors
    /// It could not be stored, and should be offered again later.
    async fn message(&self, message: Incoming) -> StoreResult<()>;

    /// Takes a message as it reads after its author's edit at `at`.
    ///
    /// # Errors
    /// It could not be stored.
    async fn edited(&self, message: Incoming, at: DateTime<Utc>) -> StoreResult<()>;

    /// Runs a command. `at` stands in the channel's order of messages.
    async fn command(&self, from: Member, place: Place, at: MessageId, name: &str, arguments: Arguments) -> Post;

    async fn press(&self, from: Member, place: Place, at: MessageId, press: Press) -> Pressed;
}
