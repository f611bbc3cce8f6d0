//! Which of the bot's servers are the family's, and who is in them.

use std::collections::BTreeMap;
use std::sync::Mutex;

use serenity::all::{self as api, GuildId, Route};
use u1z_core::base::{Place, UserId, lock};
use u1z_core::chat::ServerUser;

use super::directory::member;
use super::payloads::GuildMember;
use super::rest::{Failure, unless_refused};
use super::{Discord, snowflake};

/// Each with its owner, once Discord has described it.
#[derive(Default)]
pub struct Servers(Mutex<BTreeMap<GuildId, Option<UserId>>>);

impl Servers {
    pub fn begin(&self, servers: impl Iterator<Item = GuildId>) {
        let mut known = lock(&self.0);
        *known = servers.map(|id| (id, known.get(&id).copied().flatten())).collect();
    }

    pub fn join(&self, server: GuildId, owner: api::UserId) {
        lock(&self.0).insert(server, Some(UserId(owner.get())));
    }

    pub fn leave(&self, server: GuildId) {
        lock(&self.0).remove(&server);
    }
}

impl Discord {
    pub(super) async fn find_server_user(&self, person: UserId, seen_at: Place) -> Result<Option<ServerUser>, Failure> {
        let Ok(user_id) = snowflake::checked(person.0) else { return Ok(None) };
        let mut servers = self.family_servers().await?;
        if seen_at.scope.member().is_none() {
            let here = self.room(snowflake::channel(seen_at.channel)?).await?.and_then(|room| room.guild_id);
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

    /// The bot's only server, or else those that a member owns or that have a family channel.
    /// Anyone can invite a public bot, so its being in a server proves nothing.
    async fn family_servers(&self) -> Result<Vec<GuildId>, Failure> {
        let servers = lock(&self.servers.0).clone();
        let mut chosen = Vec::new();
        for channel in self.audience.family_channels.iter().filter_map(|channel| snowflake::channel(*channel).ok()) {
            chosen.extend(self.room(channel).await?.and_then(|room| room.guild_id));
        }
        let is_the_familys = |(id, owner): &(&GuildId, &Option<UserId>)| {
            servers.len() == 1 || chosen.contains(id) || owner.is_some_and(|owner| self.members.get(owner).is_some())
        };
        Ok(servers.iter().filter(is_the_familys).map(|(id, _)| *id).collect())
    }
}
