//! What the stand-in knows: channels, messages and the time.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use chrono::{DateTime, Utc};
use serde_json::Value;

use super::faults::Faults;
use super::gateway::Gateway;
use super::interactions::Pending;
use super::permissions::People;
use super::{BOT, FORUM, GENERAL, KITCHEN, MOM, payloads};

const TIMEOUT: Duration = Duration::from_secs(60);
const EPOCH_MILLIS: u64 = 1_420_070_400_000;

#[derive(Default)]
pub struct Shared {
    world: Mutex<World>,
    changed: Condvar,
}

impl Shared {
    pub fn read<T>(&self, look: impl FnOnce(&World) -> T) -> T {
        look(&self.lock())
    }

    pub fn change<T>(&self, change: impl FnOnce(&mut World) -> T) -> T {
        let done = change(&mut self.lock());
        self.changed.notify_all();
        done
    }

    pub fn wait<T>(&self, what: &str, mut found: impl FnMut(&mut World) -> Option<T>) -> T {
        let started = Instant::now();
        let mut world = self.lock();
        loop {
            if let Some(found) = found(&mut world) {
                return found;
            }
            let Some(left) = TIMEOUT.checked_sub(started.elapsed()) else {
                let said: Vec<_> = world.messages.values().map(|it| (it.channel, it.author, &it.text)).collect();
                panic!("waited in vain for {what}; Discord has {said:#?} and refused {:#?}", world.malformed);
            };
            world = self.changed.wait_timeout(world, left).unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    fn lock(&self) -> MutexGuard<'_, World> {
        self.world.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct World {
    pub origin: String,
    /// How far Discord's clock is ahead of the machine's.
    pub ahead: Duration,
    /// Whether Message Content Intent is on, as the application tells it.
    pub content_intent: bool,
    pub server_owner: u64,
    /// One more that the bot is in, where nothing happens.
    pub other_server: Option<u64>,
    pub people: People,
    last_id: u64,
    pub channels: BTreeMap<u64, Channel>,
    pub messages: BTreeMap<u64, Message>,
    /// The message that each nonce made.
    pub nonces: BTreeMap<String, u64>,
    pub commands: Vec<Value>,
    pub registrations: usize,
    pub interactions: BTreeMap<u64, Pending>,
    pub gateway: Gateway,
    pub faults: Faults,
    /// Each as its method and path.
    pub requests: Vec<String>,
    pub malformed: Vec<String>,
}

impl Default for World {
    fn default() -> Self {
        let channels = [(GENERAL, Kind::Text), (KITCHEN, Kind::Text), (FORUM, Kind::Forum)];
        Self {
            origin: String::new(),
            ahead: Duration::ZERO,
            content_intent: true,
            server_owner: MOM,
            other_server: None,
            people: People::default(),
            last_id: 0,
            channels: channels.map(|(id, kind)| (id, Channel::new(kind))).into(),
            messages: BTreeMap::new(),
            nonces: BTreeMap::new(),
            commands: Vec::new(),
            registrations: 0,
            interactions: BTreeMap::new(),
            gateway: Gateway::default(),
            faults: Faults::default(),
            requests: Vec::new(),
            malformed: Vec::new(),
        }
    }
}

impl World {
    pub fn now(&self) -> DateTime<Utc> {
        (SystemTime::now() + self.ahead).into()
    }

    pub fn next_id(&mut self) -> u64 {
        self.last_id = ((self.now().timestamp_millis() as u64 - EPOCH_MILLIS) << 22).max(self.last_id + 1);
        self.last_id
    }

    pub fn age(&self, id: u64) -> Duration {
        (self.now() - made_at(id)).to_std().unwrap_or_default()
    }

    pub fn dm(&mut self, user: u64) -> u64 {
        let open = self.channels.iter().find(|(_, channel)| channel.kind == Kind::Direct(user));
        open.map(|(id, _)| *id).unwrap_or_else(|| {
            let id = self.next_id();
            self.channels.insert(id, Channel::new(Kind::Direct(user)));
            id
        })
    }

    pub fn is_dm(&self, channel: u64) -> bool {
        matches!(self.channels[&channel].kind, Kind::Direct(_))
    }

    pub fn set_archived(&mut self, channel: u64, to: bool) {
        if let Some(Channel { kind: Kind::Thread { archived, .. }, .. }) = self.channels.get_mut(&channel) {
            *archived = to;
        }
    }

    /// Oldest first.
    pub fn history(&self, channel: u64) -> impl DoubleEndedIterator<Item = &Message> {
        self.messages.values().filter(move |message| message.channel == channel && !message.ephemeral)
    }

    pub fn posts(&self, channel: u64) -> impl Iterator<Item = &Message> {
        self.history(channel).filter(|message| message.author == BOT)
    }

    /// Gives the message its id, and tells the bot of it.
    pub fn publish(&mut self, mut message: Message) -> u64 {
        let id = self.next_id();
        message.id = id;
        self.set_archived(message.channel, false);
        self.messages.insert(id, message);
        self.announce(id);
        id
    }

    pub fn announce(&mut self, id: u64) {
        let message = &self.messages[&id];
        if !message.ephemeral && self.channels[&message.channel].access != Access::Hidden {
            self.dispatch("MESSAGE_CREATE", payloads::message_event(self, message));
        }
    }

    pub fn count_requests(&self, start: &str) -> usize {
        self.requests.iter().filter(|request| request.starts_with(start)).count()
    }
}

pub fn made_at(id: u64) -> DateTime<Utc> {
    DateTime::from_timestamp_millis(((id >> 22) + EPOCH_MILLIS) as i64).unwrap()
}

pub struct Channel {
    pub kind: Kind,
    pub access: Access,
    /// The people and roles that can view a closed channel. A thread that has any list is private.
    pub only_for: Option<Vec<u64>>,
    /// The last post that the scenario has waited for.
    pub read: u64,
}

impl Channel {
    pub fn new(kind: Kind) -> Self {
        Self { kind, access: Access::Full, only_for: None, read: 0 }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Text,
    Forum,
    Thread { parent: u64, archived: bool },
    Direct(u64),
}

/// What the bot may do in a channel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Full,
    NoFiles,
    /// In a DM: the person takes no messages from the bot.
    ReadOnly,
    NoHistory,
    Hidden,
}

#[derive(Clone, Debug, Default)]
pub struct Message {
    pub id: u64,
    pub channel: u64,
    pub author: u64,
    pub text: String,
    pub files: Vec<File>,
    pub buttons: Vec<Button>,
    /// The users and roles that it notifies, with the server's id for `@everyone`.
    pub pings: Vec<u64>,
    pub silent: bool,
    pub ephemeral: bool,
    /// Its links show no previews.
    pub plain_links: bool,
    pub voice: bool,
    pub reply_to: Option<u64>,
    pub forwarded: Option<String>,
    /// Discord's number for it: 0 is an ordinary message.
    pub kind: u8,
    /// Written over its own, in its event and in the history alike.
    pub fields: serde_json::Map<String, Value>,
}

#[derive(Clone, Debug)]
pub struct File {
    pub name: String,
    pub bytes: Arc<[u8]>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Button {
    pub label: String,
    pub id: String,
    pub style: u64,
}

impl Button {
    pub const SUCCESS: u64 = 3;
    pub const DANGER: u64 = 4;
}
