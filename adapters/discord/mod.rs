//! The chat on Discord.

mod bot;
mod connection;
mod directory;
mod gateway;
mod incoming;
mod intake;
mod interactions;
mod listener;
mod memberships;
mod message_text;
mod old_things;
mod outgoing;
mod payloads;
mod permissions;
mod render;
mod rest;
mod servers;
mod settings;
mod snowflake;
mod store;
mod viewers;

use std::sync::{Arc, Mutex};

use secrecy::SecretString;
use tokio::sync::{mpsc, watch};
use u1z_core::base::{Clock, retry_forever};
use u1z_core::chat::Inbound;
use u1z_core::members::{ListeningChannels, Members};
use u1z_core::outbox::Outbox;
use u1z_core::words::Words;
use url::Url;

pub use bot::{Bot, Profile, TextChannel};
pub use old_things::OldThings;
pub use settings::DiscordSettings;
pub use store::{Connections, DiscordStore};

use connection::DiscordTime;
use directory::Directory;
use memberships::Memberships;
pub use rest::Failure;
use rest::Rest;
use servers::Servers;

pub struct Account {
    pub token: SecretString,
    /// What comes before `/api/v10`, if not Discord's own.
    pub origin: Option<Url>,
}

/// Trying again cannot help: a person must act.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fatal {
    #[error(
        "Discord refuses the bot's token; press Reset Token under Bot at https://discord.com/developers/applications \
         and put the new one in .u1z/.env as DISCORD_TOKEN"
    )]
    BadToken,
    #[error(
        "Discord does not let the bot read messages; turn on Message Content Intent under Bot at \
         https://discord.com/developers/applications and start u1z again"
    )]
    MissingIntent,
}

pub struct Discord {
    rest: Rest,
    directory: Directory,
    servers: Servers,
    memberships: Memberships,
    old_things: Option<OldThings>,
    time: Mutex<DiscordTime>,
    connected: watch::Sender<bool>,
    settings: DiscordSettings,
    store: Arc<dyn DiscordStore>,
    members: Arc<Members>,
    listening: ListeningChannels,
    outbox: Outbox,
    clock: Arc<dyn Clock>,
    words: Words,
}

impl Discord {
    /// Nothing is contacted until [`Self::listen`] or the first post.
    pub fn new(
        account: &Account,
        settings: DiscordSettings,
        store: Arc<dyn DiscordStore>,
        members: Arc<Members>,
        outbox: Outbox,
        clock: Arc<dyn Clock>,
        words: Words,
    ) -> Self {
        Self {
            rest: Rest::new(account, settings.timeout()),
            directory: Directory::default(),
            servers: Servers::default(),
            memberships: Memberships::default(),
            old_things: None,
            time: Mutex::default(),
            connected: watch::Sender::new(false),
            settings,
            store,
            members,
            listening: ListeningChannels::default(),
            outbox,
            clock,
            words,
        }
    }

    /// Its family channels also tell which servers are the family's.
    pub fn with_listening(self, listening: ListeningChannels) -> Self {
        Self { listening, ..self }
    }

    pub fn with_old_things(self, old_things: OldThings) -> Self {
        Self { old_things: Some(old_things), ..self }
    }

    /// Stays connected, and hands `inbound` all that people send, what u1z missed included.
    ///
    /// # Errors
    /// It ends only when a person must act.
    pub async fn listen(&self, inbound: Arc<dyn Inbound>) -> Result<(), Fatal> {
        let (events, received) = mpsc::unbounded_channel();
        tokio::select! {
            fatal = self.stay_connected(events) => Err(fatal),
            () = listener::serve(self, &*inbound, received) => Ok(()),
            () = self.update_viewers_regularly() => Ok(()),
        }
    }

    /// Whether the gateway is up. The owner is known before it first is.
    pub fn connected(&self) -> watch::Receiver<bool> {
        self.connected.subscribe()
    }

    /// Tries until it works, with one line in the log.
    async fn retry_forever<T, Try>(&self, what: &str, attempt: impl Fn() -> Try) -> T
    where
        Try: Future<Output = Result<T, Failure>>,
    {
        let failed = |failure, is_first| {
            if is_first {
                tracing::warn!("cannot {what} yet: {failure}");
            }
        };
        retry_forever(&*self.clock, attempt, failed).await
    }
}
