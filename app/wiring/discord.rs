//! The chat on Discord, when there is a token for it.

use std::sync::Arc;

use u1z_adapters::discord::{Account, Discord, OldThings};
use u1z_core::base::ChannelId;
use u1z_core::members::ListeningChannels;

use super::Base;
use crate::settings::Settings;

pub fn wire(base: &Base) -> anyhow::Result<Option<Arc<Discord>>> {
    let Some(account) = account(&base.settings)? else { return Ok(None) };
    for child in &base.settings.config.children {
        if base.members.get(*child).is_none() || base.members.is_adult(*child) {
            tracing::warn!("`children` in config.toml names {child}, who is the owner or not a member");
        }
    }
    let discord = Discord::new(
        &account,
        base.settings.config.discord,
        base.database.clone(),
        base.members.clone(),
        base.outbox.clone(),
        base.clock.clone(),
        base.words,
    );
    let old_things = OldThings::new(base.database.clone(), base.members.clone(), base.folders.clone());
    Ok(Some(Arc::new(discord.with_listening(listening(&base.settings)).with_old_things(old_things))))
}

pub fn account(Settings { env, .. }: &Settings) -> anyhow::Result<Option<Account>> {
    let Some(token) = env.secret("DISCORD_TOKEN") else { return Ok(None) };
    Ok(Some(Account { token, origin: env.parse("DISCORD_API_BASE")? }))
}

pub fn listening(settings: &Settings) -> ListeningChannels {
    ListeningChannels {
        family_channels: settings.config.family_channels.iter().copied().map(ChannelId::Chat).collect(),
    }
}
