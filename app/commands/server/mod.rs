//! `u1z server`

mod damage;

use std::pin::pin;

use anyhow::Context;
use futures::FutureExt;
use u1z_adapters::discord::Discord;
use u1z_core::base::QueueShare;
use u1z_core::storage_alarm::{StorageAlarm, StoreHealth};

use crate::admin::{self, Admin, Token};
use crate::wiring::{self, Assistant, Base, Features};
use crate::{handover, supervise};

pub async fn run() -> anyhow::Result<()> {
    let mut stop_signal = pin!(supervise::stop_signal()?.fuse());
    let Err(error) = serve(&mut stop_signal).await else { return Ok(()) };
    tokio::select! {
        () = damage::tell_owner_once() => {}
        () = stop_signal => {}
    }
    Err(error)
}

async fn serve(stop_signal: impl Future<Output = ()>) -> anyhow::Result<()> {
    let base = Base::open().await?;
    let home = base.settings.home.display();
    let _claim = supervise::claim(&base.settings, "server")?
        .with_context(|| format!("another u1z server is already running on {home}; stop it first"))?;
    let discord = wiring::discord::wire(&base)?
        .context("DISCORD_TOKEN is not set; run `u1z init`, or talk without Discord by `u1z chat`")?;
    let alarm = storage_alarm(&base);
    let features = Features { services: vec![Box::pin(async move { alarm.run().await })], ..Features::default() };
    let assistant = Assistant::assemble(&base, discord.clone(), QueueShare::Server, features).await?;
    damage::note_sound_start(&base.settings);
    tracing::info!("u1z {} is starting on {home}", env!("CARGO_PKG_VERSION"));

    match admin::address(&base.settings.env) {
        Ok(address) => drop(tokio::spawn(admin::serve(address, admin_of(&base, &discord, &assistant)))),
        Err(error) => tracing::warn!("the admin server is off: {error}"),
    }
    tokio::spawn(supervise::report_to_systemd());
    let work = async {
        // A turn taken up before the network is there could only fail.
        // But a connection has to be counted on the disk, and reminders must not wait for a full one.
        let mut connected = discord.connected();
        tokio::select! {
            connected = connected.wait_for(|&connected| connected) => drop(connected?),
            () = base.database.failed() => {}
        }
        handover::to_owner(&base).await?;
        supervise::run(&base.settings, assistant.services, assistant.background).await
    };
    let ended = tokio::select! {
        () = stop_signal => Ok(()),
        listened = discord.listen(assistant.router) => listened.map_err(Into::into),
        worked = work => worked,
    };
    if let Err(error) = assistant.workers.pause().await {
        tracing::warn!("this stop will count as a crash: {error}");
    }
    ended
}

fn storage_alarm(base: &Base) -> StorageAlarm {
    StorageAlarm {
        store: base.database.clone(),
        outbox: base.outbox.clone(),
        members: base.members.clone(),
        clock: base.clock.clone(),
        words: base.words,
    }
}

fn admin_of(base: &Base, discord: &Discord, assistant: &Assistant) -> Admin {
    Admin {
        token: base.settings.env.secret("U1Z_ADMIN_TOKEN").map(Token::new),
        connected: discord.connected(),
        store: base.database.clone(),
        ledger: base.database.clone(),
        schedule: base.database.clone(),
        lists: base.database.clone(),
        calendar: assistant.calendar.clone(),
        memory: wiring::memory::files(base),
        members: base.members.clone(),
        outbox: base.outbox.clone(),
        clock: base.clock.clone(),
        zone: base.zone,
        words: base.words,
    }
}
