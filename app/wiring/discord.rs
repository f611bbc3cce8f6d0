//! The chat on Discord, when there is a token for it.

use std::sync::Arc;

use u1z_adapters::discord::{Account, Discord};
use u1z_core::base::ChannelId;
use u1z_core::members::ListeningChannels;

use super::Base;
use crate::settings::Settings;

pub fn wire(base: &Base) -> anyhow::Result<Option<Arc<Discord>>> {
    let Some(account) = account(&base.settings)? else { return Ok(None) };
    let discord = Discord::new(
        &account,
        base.settings.config.discord,
        base.database.clone(),
        base.members.clone(),
        base.outbox.clone(),
        base.clock.clone(),
        base.words,
    );
    Ok(Some(Arc::new(discord.with_listening(listening(&base.settings)))))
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
