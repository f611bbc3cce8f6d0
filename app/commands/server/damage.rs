//! Telling the owner that the server cannot start because its database is damaged.

use std::fs;

use u1z_adapters::clock::SystemClock;
use u1z_adapters::discord::{Bot, Failure};
use u1z_adapters::sqlite;
use u1z_core::base::{Backoff, UserId};

use crate::settings::Settings;
use crate::{service, wiring};

/// In `.u1z`. It is there from when the owner was told until the next start that works.
const TOLD: &str = "run/told-of-damage";

/// Does nothing if the database is sound. A Pi that has just booted may have no network yet, so it waits for one.
pub async fn tell_owner_once() {
    let Ok(settings) = Settings::load() else { return };
    let Ok(Some(account)) = wiring::discord::account(&settings) else { return };
    if settings.state(TOLD).exists() || !sqlite::is_damaged(&settings.state("u1z.db")) {
        return;
    }
    let bot = Bot::new(&account, settings.config.discord.timeout());
    let mut backoff = Backoff::default();
    loop {
        match tell_owner(&bot, &settings).await {
            Ok(()) => break,
            Err(Failure::Unavailable(cause)) if backoff.is_fresh() => {
                tracing::error!("u1z.db is damaged (see `u1z doctor`), and the owner cannot be told yet: {cause}");
            }
            Err(Failure::Unavailable(_)) => {}
            Err(refused) => return tracing::warn!("cannot tell the owner: {refused}"),
        }
        backoff.wait(&SystemClock::default()).await;
    }
    // An empty file needs no room on a full disk.
    if let Err(error) = fs::create_dir_all(settings.state("run")).and_then(|()| fs::write(settings.state(TOLD), "")) {
        tracing::warn!("cannot note that the owner was told: {error}");
    }
}

pub fn note_sound_start(settings: &Settings) {
    // It is hardly ever there.
    let _ = fs::remove_file(settings.state(TOLD));
}

async fn tell_owner(bot: &Bot, settings: &Settings) -> Result<(), Failure> {
    let members: Vec<UserId> = settings.env.list("U1Z_MEMBERS").unwrap_or_default();
    let owner = match members.first() {
        Some(first) => *first,
        None => bot.profile().await?.owner.ok_or_else(|| Failure::Refused("the bot has no owner".into()))?.id,
    };
    let command = if service::is_in_use() { "sudo u1z restore --database" } else { "u1z restore --database" };
    bot.tell(owner, &settings.config.language.database_damaged(command)).await
}
