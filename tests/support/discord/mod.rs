//! A stand-in Discord, gateway and REST, that refuses what the real one refuses.
//!
//! It has one server with three channels, two parents, a child, a stranger and another bot.

mod faults;
mod gateway;
mod interactions;
mod payloads;
mod permissions;
mod rest;
mod rules;
mod say;
mod world;

use std::sync::Arc;
use std::time::Duration;

pub use faults::{Fault, Handshake};
pub use say::Say;
pub use world::{Access, Button, File, Message};

use super::server::Server;
use world::{Channel, Kind, Shared, World};

pub const TOKEN: &str = "MTAwMQ.stand-in.discord-token-of-the-tests";

pub const BOT: u64 = 100_000_000_000_000_001;
pub const OTHER_BOT: u64 = 100_000_000_000_000_002;
/// 엄마, who owns the application.
pub const MOM: u64 = 200_000_000_000_000_001;
/// 아빠.
pub const DAD: u64 = 200_000_000_000_000_002;
/// 이웃, who is in the server but not of the household.
pub const STRANGER: u64 = 200_000_000_000_000_003;
/// 하준, who is in the server, and a member where a test makes him one.
pub const CHILD: u64 = 200_000_000_000_000_004;
/// In the server, under a name that is made to pass for 아빠.
pub const IMPOSTOR: u64 = 200_000_000_000_000_008;
/// Not in the server.
pub const OUTSIDER: u64 = 200_000_000_000_000_009;

pub const GUILD: u64 = 300_000_000_000_000_001;
pub const BOT_ROLE: u64 = 300_000_000_000_000_002;
pub const OTHER_ROLE: u64 = 300_000_000_000_000_003;
pub const PARENTS_ROLE: u64 = 300_000_000_000_000_004;
pub const GENERAL: u64 = 400_000_000_000_000_001;
pub const KITCHEN: u64 = 400_000_000_000_000_002;
pub const FORUM: u64 = 400_000_000_000_000_003;

pub struct Discord {
    world: Arc<Shared>,
    server: Server,
}

impl Discord {
    pub fn start() -> Self {
        let world = Arc::new(Shared::default());
        let server = Server::start(rest::routes(world.clone()));
        world.change(|world| world.origin = server.url().to_string());
        Self { world, server }
    }

    /// The value for `DISCORD_API_BASE`.
    pub fn url(&self) -> String {
        self.server.url().to_string()
    }

    /// The channel between the bot and `user`.
    pub fn dm(&self, user: u64) -> u64 {
        self.world.change(|world| world.dm(user))
    }

    pub fn set_content_intent(&self, on: bool) {
        self.world.change(|world| world.content_intent = on);
    }

    /// From the next session on.
    pub fn set_server_owner(&self, owner: u64) {
        self.world.change(|world| world.server_owner = owner);
    }

    /// From the next session on.
    pub fn join_another_server(&self) {
        self.world.change(|world| world.other_server = Some(GUILD + 1000));
    }

    /// Opens a thread or forum post.
    pub fn thread(&self, parent: u64) -> u64 {
        self.world.change(|world| {
            let id = world.next_id();
            world.channels.insert(id, Channel::new(Kind::Thread { parent, archived: false }));
            world.dispatch("THREAD_CREATE", payloads::channel(world, id));
            id
        })
    }

    pub fn archive(&self, thread: u64) {
        self.world.change(|world| world.set_archived(thread, true));
    }

    pub fn delete_channel(&self, channel: u64) {
        self.world.change(|world| {
            let is_thread = matches!(world.channels[&channel].kind, Kind::Thread { .. });
            world.dispatch(
                if is_thread { "THREAD_DELETE" } else { "CHANNEL_DELETE" },
                payloads::channel(world, channel),
            );
            world.channels.remove(&channel);
        });
    }

    pub fn set_access(&self, channel: u64, access: Access) {
        self.world.change(|world| {
            world.channels.get_mut(&channel).expect("the channel exists").access = access;
            world.announce_channel(channel);
        });
    }

    /// Moves Discord's clock on, and not the machine's. Nonces, links and interactions expire by it.
    pub fn pass_time(&self, time: Duration) {
        self.world.change(|world| world.ahead += time);
    }

    /// Everything that the bot has posted in `channel` for all to see.
    pub fn posts(&self, channel: u64) -> Vec<Message> {
        self.world.read(|world| world.posts(channel).cloned().collect())
    }

    /// The texts of [`Self::posts`].
    pub fn texts(&self, channel: u64) -> Vec<String> {
        self.posts(channel).into_iter().map(|post| post.text).collect()
    }

    /// Waits for the post after the last one that this or [`Self::wait_post`] gave.
    pub fn next_post(&self, channel: u64) -> Message {
        self.wait_post(channel, "")
    }

    /// Like [`Self::next_post`], but passes over posts that do not contain `text`.
    pub fn wait_post(&self, channel: u64, text: &str) -> Message {
        self.world.wait(&format!("a post with `{text}` in {channel}"), |world| {
            let read = world.channels[&channel].read;
            let post = world.posts(channel).find(|post| post.id > read && post.text.contains(text))?.clone();
            world.channels.get_mut(&channel)?.read = post.id;
            Some(post)
        })
    }

    /// A message as it stands now, after any edit.
    pub fn message(&self, id: u64) -> Message {
        self.world.read(|world| world.messages[&id].clone())
    }

    pub fn wait_typing(&self, channel: u64) {
        self.wait_request(&format!("POST /channels/{channel}/typing"), 1);
    }

    /// Waits until `count` requests have begun with `start`, as in `GET /channels/`.
    pub fn wait_request(&self, start: &str, count: usize) {
        self.world.wait(start, |world| (world.count_requests(start) >= count).then_some(()));
    }

    /// The names of the global commands.
    pub fn commands(&self) -> Vec<String> {
        self.world.read(|world| world.commands.iter().filter_map(|it| it["name"].as_str().map(Into::into)).collect())
    }

    pub fn identifies(&self) -> usize {
        self.world.read(|world| world.gateway.identifies)
    }

    pub fn resumes(&self) -> usize {
        self.world.read(|world| world.gateway.resumes)
    }

    /// How often the bot has registered its commands, which it does once it is connected.
    pub fn registrations(&self) -> usize {
        self.world.read(|world| world.registrations)
    }

    /// Waits until the bot has identified or resumed `count` times in all.
    pub fn wait_handshakes(&self, count: usize) {
        let enough = |world: &mut World| (world.gateway.identifies + world.gateway.resumes >= count).then_some(());
        self.world.wait("the bot to connect", enough);
    }

    /// The requests that no correct client would have sent.
    pub fn malformed(&self) -> Vec<String> {
        self.world.read(|world| world.malformed.clone())
    }
}
