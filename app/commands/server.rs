//! `u1z server`

use anyhow::Context;
use u1z_adapters::discord::Discord;
use u1z_core::base::QueueShare;

use crate::admin::{self, Admin, Token};
use crate::wiring::{self, Assistant, Base, Features};
use crate::{handover, supervise};

pub async fn run() -> anyhow::Result<()> {
    let stop_signal = supervise::stop_signal()?;
    let base = Base::open().await?;
    let home = base.settings.home.display();
    let _claim = supervise::claim(&base.settings, "server")?
        .with_context(|| format!("another u1z server is already running on {home}; stop it first"))?;
    let discord = wiring::discord::wire(&base)?
        .context("DISCORD_TOKEN is not set; run `u1z init`, or talk without Discord by `u1z chat`")?;
    let assistant = Assistant::assemble(&base, discord.clone(), QueueShare::Server, Features::default()).await?;
    tracing::info!("u1z {} is starting on {home}", env!("CARGO_PKG_VERSION"));

    match admin::address(&base.settings.env) {
        Ok(address) => drop(tokio::spawn(admin::serve(address, admin_of(&base, &discord, &assistant)))),
        Err(error) => tracing::warn!("the admin server is off: {error}"),
    }
    tokio::spawn(supervise::report_to_systemd());
    let work = async {
        // A turn taken up before the network is there could only fail.
        discord.connected().wait_for(|&connected| connected).await?;
        handover::to_owner(&base).await?;
        supervise::run(&base.settings, assistant.services, assistant.background).await
    };
    let ended = tokio::select! {
        () = stop_signal => Ok(()),
        listened = discord.listen(assistant.router) => listened.map_err(Into::into),
        worked = work => worked,
    };
    assistant.workers.pause().await?;
    ended
}

fn admin_of(base: &Base, discord: &Discord, assistant: &Assistant) -> Admin {
    Admin {
        token: base.settings.env.secret("U1Z_ADMIN_TOKEN").map(Token::new),
        connected: discord.connected(),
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
