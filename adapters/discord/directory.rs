//! What u1z knows of channels, roles and itself, and asks Discord for when it doesn't.

use std::collections::BTreeMap;
use std::sync::Mutex;

use serde::Deserialize;
use serde_json::json;
use serenity::all::{self as api, ChannelId, ChannelType, GuildId, LightMethod, Request, RoleId, Route};
use tokio::sync::OnceCell;
use u1z_core::base::{Member, Place, UserId, lock};

use super::payloads::{Channel, Role, User};
use super::rest::{Failure, unless_refused};
use super::{Discord, snowflake};

#[derive(Default)]
pub struct Directory {
    me: OnceCell<User>,
    channels: Mutex<BTreeMap<ChannelId, ChannelInfo>>,
    dms: Mutex<BTreeMap<UserId, ChannelId>>,
    /// The role that Discord made for the bot in each server.
    own_roles: Mutex<BTreeMap<GuildId, Option<RoleId>>>,
}

/// A channel, as far as it decides who sees what.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct ChannelInfo {
    pub guild_id: Option<GuildId>,
    #[serde(rename = "type")]
    pub kind: ChannelType,
    pub parent_id: Option<ChannelId>,
}

impl ChannelInfo {
    /// A DM or a plain channel, for when nothing more is known.
    pub fn plain(guild_id: Option<GuildId>) -> Self {
        let kind = if guild_id.is_some() { ChannelType::Text } else { ChannelType::Private };
        Self { guild_id, kind, parent_id: None }
    }

    pub fn is_dm(self) -> bool {
        self.kind == ChannelType::Private
    }

    pub fn place(self, channel: ChannelId, speaker: UserId) -> Place {
        if self.is_dm() {
            return Place::direct(snowflake::chat(channel), speaker);
        }
        Place::shared(snowflake::chat(channel), self.thread_parent().map(snowflake::chat))
    }

    pub fn thread_parent(self) -> Option<ChannelId> {
        // Any other channel's parent is its category.
        let is_thread =
            matches!(self.kind, ChannelType::PublicThread | ChannelType::PrivateThread | ChannelType::NewsThread);
        self.parent_id.filter(|_| is_thread)
    }
}

/// By the name on their profile. A server's nickname is missing from its history, so the name would flicker.
pub fn member(user: &User) -> Member {
    Member { id: UserId(user.id.get()), name: user.display_name().into() }
}

impl Directory {
    pub fn note_me(&self, me: User) {
        // It is the same in every session.
        let _ = self.me.set(me);
    }

    pub fn note_channel(&self, channel: &Channel, guild: GuildId) {
        let info = ChannelInfo { guild_id: Some(guild), kind: channel.kind, parent_id: channel.parent_id };
        lock(&self.channels).insert(channel.id, info);
    }

    pub fn channel(&self, channel: ChannelId) -> Option<ChannelInfo> {
        lock(&self.channels).get(&channel).copied()
    }

    pub fn note_dm(&self, channel: ChannelId) {
        lock(&self.channels).entry(channel).or_insert(ChannelInfo::plain(None));
    }

    pub fn note_roles<'a>(&self, guild: GuildId, mut roles: impl Iterator<Item = &'a Role>) {
        let Some(me) = self.me.get() else { return };
        let own = roles.find(|role| role.tags.bot_id == Some(me.id));
        lock(&self.own_roles).insert(guild, own.map(|role| role.id));
    }

    pub fn own_roles(&self) -> Vec<RoleId> {
        lock(&self.own_roles).values().flatten().copied().collect()
    }
}

impl Discord {
    pub(super) async fn me(&self) -> Result<&User, Failure> {
        let me = self.directory.me.get_or_try_init(|| self.rest.get(Route::UserMe)).await;
        me.map_err(|failure| Failure::Unavailable(failure.to_string()))
    }

    /// `None` if the channel is gone or hidden.
    pub(super) async fn channel_info(&self, channel_id: ChannelId) -> Result<Option<ChannelInfo>, Failure> {
        if let Some(info) = self.directory.channel(channel_id) {
            return Ok(Some(info));
        }
        let info: Option<ChannelInfo> = unless_refused(self.rest.get(Route::Channel { channel_id }).await)?;
        lock(&self.directory.channels).extend(info.map(|info| (channel_id, info)));
        Ok(info)
    }

    pub(super) async fn learn_roles(&self, guild_id: GuildId) -> Result<(), Failure> {
        if !lock(&self.directory.own_roles).contains_key(&guild_id) {
            let roles: Vec<Role> = unless_refused(self.rest.get(Route::GuildRoles { guild_id }).await)?;
            self.directory.note_roles(guild_id, roles.iter());
        }
        Ok(())
    }

    /// Opening it also tells the person's name.
    pub(super) async fn dm(&self, user: UserId) -> Result<ChannelId, Failure> {
        if let Some(channel) = lock(&self.directory.dms).get(&user) {
            return Ok(*channel);
        }
        let recipient = json!({ "recipient_id": snowflake::checked::<api::UserId>(user.0)? });
        let request = Request::new(Route::UserMeDmChannels, LightMethod::Post).body(Some(recipient.to_string().into()));
        let dm: Channel = self.rest.call(self.rest.http.fire(request)).await?;
        for recipient in &dm.recipients {
            // A DM must go out on a full disk too.
            if let Err(error) = self.members.meet(&member(recipient)).await {
                tracing::warn!("cannot store a member's name: {error}");
            }
        }
        self.directory.note_dm(dm.id);
        lock(&self.directory.dms).insert(user, dm.id);
        Ok(dm.id)
    }
}
