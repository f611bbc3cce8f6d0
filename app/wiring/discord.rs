//! The chat on Discord, when there is a token for it.

use std::sync::Arc;

use u1z_adapters::discord::{Account, Discord};

use super::Base;

pub fn wire(base: &Base) -> anyhow::Result<Option<Arc<Discord>>> {
    let env = &base.settings.env;
    let Some(token) = env.secret("DISCORD_TOKEN") else { return Ok(None) };
    Ok(Some(Arc::new(Discord::new(
        &Account { token, origin: env.parse("DISCORD_API_BASE")? },
        base.settings.config.discord,
        base.database.clone(),
        base.members.clone(),
        base.outbox.clone(),
        base.clock.clone(),
        base.words,
    ))))
}
