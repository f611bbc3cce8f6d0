//! The servers that the bot is in, and who else is in the family's.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::time::Duration;

use serenity::all::{ChannelId, GuildId, Route};
use tokio::sync::watch;
use u1z_core::base::{Clock, Place, UserId, lock, within};
use u1z_core::chat::ServerUser;
use u1z_core::members::JoinedServer;

use super::directory::member;
use super::payloads::{Guild, GuildMember};
use super::permissions::ServerPermissions;
use super::rest::{Failure, unless_refused};
use super::{Discord, snowflake};

/// A server that has an outage is not described until that is over.
const TIME_TO_DESCRIBE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Servers {
    /// `None` until Discord has described it.
    joined: Mutex<BTreeMap<GuildId, Option<ServerPermissions>>>,
    /// Those that this session has named, and has yet to describe.
    awaited: watch::Sender<BTreeSet<GuildId>>,
}

impl Servers {
    pub fn begin_session(&self, servers: BTreeSet<GuildId>) {
        let mut joined = lock(&self.joined);
        *joined = servers.iter().map(|id| (*id, joined.remove(id).flatten())).collect();
        self.awaited.send_replace(servers);
    }

    pub fn join(&self, guild: &Guild) {
        lock(&self.joined).insert(guild.id, Some(ServerPermissions::of(guild)));
        self.awaited.send_if_modified(|awaited| awaited.remove(&guild.id));
    }

    pub fn leave(&self, server: GuildId) {
        lock(&self.joined).remove(&server);
    }

    pub fn change(&self, server: GuildId, change: impl FnOnce(&mut ServerPermissions)) {
        if let Some(Some(permissions)) = lock(&self.joined).get_mut(&server) {
            change(permissions);
        }
    }

    pub fn permissions(&self, server: GuildId) -> Option<ServerPermissions> {
        lock(&self.joined).get(&server)?.clone()
    }

    pub async fn wait_until_described(&self, clock: &dyn Clock) {
        let mut awaited = self.awaited.subscribe();
        let described = async { awaited.wait_for(BTreeSet::is_empty).await.map(drop) };
        if within(clock, TIME_TO_DESCRIBE, described).await.is_none() {
            self.awaited.send_replace(BTreeSet::new());
        }
    }
}

impl Discord {
    pub(super) async fn find_server_user(&self, person: UserId, seen_at: Place) -> Result<Option<ServerUser>, Failure> {
        let Ok(user_id) = snowflake::checked(person.0) else { return Ok(None) };
        // A family channel may be an archived thread, which no event describes.
        for channel in self.family_channels() {
            self.channel_info(channel).await?;
        }
        let mut servers = self.family_servers();
        if seen_at.scope.member().is_none() {
            let here = self.channel_info(snowflake::channel(seen_at.channel)?).await?.and_then(|here| here.guild_id);
            servers.retain(|server| Some(*server) == here);
        }
        for guild_id in servers {
            let found: Option<GuildMember> =
                unless_refused(self.rest.get(Route::GuildMember { guild_id, user_id }).await)?;
            if let Some(GuildMember { user }) = found.filter(|found| !found.user.bot) {
                return Ok(Some(ServerUser { person: member(&user), account: user.username }));
            }
        }
        Ok(None)
    }

    pub(super) fn family_servers(&self) -> BTreeSet<GuildId> {
        let with_family_channel: Vec<_> =
            self.family_channels().filter_map(|channel| self.directory.channel(channel)?.guild_id).collect();
        let joined = lock(&self.servers.joined);
        let is_the_familys = |(id, permissions): &(&GuildId, &Option<ServerPermissions>)| {
            self.members.is_family_server(JoinedServer {
                owner: permissions.as_ref().and_then(|server| server.owner).map(|owner| UserId(owner.get())),
                has_family_channel: with_family_channel.contains(id),
                is_only_one: joined.len() == 1,
            })
        };
        joined.iter().filter(is_the_familys).map(|(id, _)| *id).collect()
    }

    fn family_channels(&self) -> impl Iterator<Item = ChannelId> {
        self.listening.family_channels.iter().filter_map(|channel| snowflake::channel(*channel).ok())
    }
}
