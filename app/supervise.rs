//! Sharing a home with other processes, and living under systemd.

use std::fs::File;
use std::time::Duration;

use futures::StreamExt;
use futures::future::pending;
use futures::stream::FuturesUnordered;
use sd_notify::NotifyState;
use tokio::signal::unix::{SignalKind, signal};
use u1z_adapters::home::locks;

use crate::settings::Settings;
use crate::wiring::Service;

const LOCK_CHECK: Duration = Duration::from_secs(1);

/// Holds the named role in this home until it is dropped or the process dies. `None` if another has it.
pub fn claim(settings: &Settings, role: &str) -> anyhow::Result<Option<File>> {
    Ok(locks::try_take(&settings.state(""), role)?)
}

/// Runs `services` for ever, and `background` from when no other process of this home does.
pub async fn run(settings: &Settings, services: Vec<Service>, background: Vec<Service>) -> anyhow::Result<()> {
    let background = async {
        loop {
            if let Some(_claim) = claim(settings, "background")? {
                return for_ever(background).await;
            }
            tokio::time::sleep(LOCK_CHECK).await;
        }
    };
    tokio::select! {
        never = for_ever(services) => never,
        failed = background => failed,
    }
}

/// Only the service that was woken is polled, however many there are.
pub async fn for_ever<T>(services: Vec<Service>) -> T {
    FuturesUnordered::from_iter(services).count().await;
    pending().await
}

/// Resolves at SIGTERM, SIGINT or SIGHUP, counting from this call.
pub fn stop_signal() -> anyhow::Result<impl Future<Output = ()>> {
    let [mut terminate, mut interrupt, mut hangup] =
        [signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?, signal(SignalKind::hangup())?];
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
            _ = hangup.recv() => {}
        }
    })
}

/// Tells systemd that u1z is up, and keeps telling it for as long as this thread isn't stuck.
pub async fn report_to_systemd() {
    let notify = |state| {
        if let Err(error) = sd_notify::notify(&[state]) {
            tracing::warn!("cannot reach systemd: {error}");
        }
    };
    notify(NotifyState::Ready);
    let Some(limit) = sd_notify::watchdog_enabled() else { return };
    loop {
        notify(NotifyState::Watchdog);
        tokio::time::sleep(limit / 3).await;
    }
}
