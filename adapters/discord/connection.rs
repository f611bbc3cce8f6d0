//! Getting connected and staying so, within Discord's daily limit and by Discord's clock.

use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use futures::future::join_all;
use serenity::all::{self as api, Route};
use tokio::sync::mpsc::UnboundedSender;
use u1z_core::base::{Backoff, lock};

use super::bot::Application;
use super::gateway::{Event, Session, SessionEnd};
use super::rest::{Failure, unless_refused};
use super::{Connections, Discord, Fatal};

/// Discord resets the token at 1,000 identifies a day. This allows 576, beside at most 255 quick ones.
const SPACING: TimeDelta = TimeDelta::seconds(150);
/// A `Date` header has whole seconds, so a local clock as near as this is the better one.
const TRUSTED_DRIFT: TimeDelta = TimeDelta::seconds(3);

/// Where u1z stands in Discord's time. The local clock may be years off, and may jump.
#[derive(Clone, Copy, Default)]
pub struct DiscordTime {
    /// The first start or the last restore. Nothing older is u1z's business.
    pub catch_up_from: DateTime<Utc>,
    /// Discord's time when the uptime was zero.
    started: DateTime<Utc>,
}

impl Discord {
    pub(super) fn now(&self) -> DateTime<Utc> {
        lock(&self.time).started + self.clock.uptime()
    }

    pub(super) async fn stay_connected(&self, events: UnboundedSender<Event>) -> Fatal {
        let mut backoff = Backoff::default();
        let mut reported = String::new();
        loop {
            let ended = match self.prepare().await {
                Ok(url) => {
                    let token = self.rest.http.token().trim_start_matches("Bot ");
                    let handshake_limit = self.settings.timeout();
                    let changes = self.connected();
                    let ended = Session { url, token, handshake_limit, events: &events, connected: &self.connected }
                        .run()
                        .await;
                    if changes.has_changed().unwrap_or(false) {
                        (backoff, reported) = Default::default();
                    }
                    ended
                }
                Err(Failure::BadToken) => SessionEnd::Fatal(Fatal::BadToken),
                Err(Failure::Unavailable(cause) | Failure::Refused(cause)) => SessionEnd::Lost(cause),
            };
            match ended {
                SessionEnd::Fatal(fatal) => return fatal,
                // A night without a network is one line in the log.
                SessionEnd::Lost(cause) if cause != reported => {
                    tracing::warn!("not connected to Discord: {cause}; trying again");
                    reported = cause;
                }
                SessionEnd::Lost(_) => {}
            }
            backoff.wait(&*self.clock).await;
        }
    }

    /// All that comes before an identify. It gives the gateway's address.
    async fn prepare(&self) -> Result<String, Failure> {
        let url = self.gateway_and_time().await?;
        self.meet_owner().await?;
        // For their names. One that fails is opened again to catch up.
        join_all(self.members.all().iter().map(|member| self.dm(member.id))).await;
        self.count_connection().await?;
        Ok(url)
    }

    async fn gateway_and_time(&self) -> Result<String, Failure> {
        let (api::Gateway { url, .. }, date) = self.rest.get_dated(Route::Gateway).await?;
        let local = self.clock.now();
        let now = date.filter(|date| (*date - local).abs() > TRUSTED_DRIFT).unwrap_or(local);
        lock(&self.time).started = now - self.clock.uptime();
        Ok(url)
    }

    async fn meet_owner(&self) -> Result<(), Failure> {
        let application: Application = unless_refused(self.rest.get(Route::Oauth2ApplicationCurrent).await)?;
        match application.owner(|id| self.members.named(id)) {
            Some(owner) => Ok(self.members.meet_application_owner(&owner).await?),
            None => Ok(()),
        }
    }

    /// Waits for this connection's turn, and counts it before it is made, so that a crash cannot skip the count.
    async fn count_connection(&self) -> Result<(), Failure> {
        let now = self.now();
        let before = self.store.connections().await?.unwrap_or(Connections { first_at: now, paid_up_until: now });
        let (wait, paid_up_until) = pace(before.paid_up_until, now, self.settings.quick_connections.get());
        if !wait.is_zero() {
            tracing::warn!("too many connections to Discord of late; waiting {} s to spare the token", wait.as_secs());
            self.clock.sleep(wait).await;
        }
        self.store.save_connections(Connections { paid_up_until, ..before }).await?;
        let restored = self.store.restored_at().await?.unwrap_or_default();
        lock(&self.time).catch_up_from = before.first_at.max(restored).min(now);
        Ok(())
    }
}

/// How long the next connection must wait, and until when all are paid for once it is made.
fn pace(paid_up_until: DateTime<Utc>, now: DateTime<Utc>, quick: u8) -> (Duration, DateTime<Utc>) {
    let credit = SPACING * i32::from(quick);
    let paid_up_until = paid_up_until.clamp(now, now + credit) + SPACING;
    ((paid_up_until - credit - now).to_std().unwrap_or_default(), paid_up_until)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The waits of a day in which u1z is started again `gap` after each connection.
    fn waits_in_a_day(gap: TimeDelta) -> Vec<Duration> {
        let start = DateTime::UNIX_EPOCH;
        let (mut now, mut paid_up_until, mut waits) = (start, start, Vec::new());
        while now < start + TimeDelta::days(1) {
            let wait;
            (wait, paid_up_until) = pace(paid_up_until, now, u8::MAX);
            now = now + wait + gap;
            waits.push(wait);
        }
        waits
    }

    #[test]
    fn no_crash_loop_reaches_discords_daily_limit() {
        for seconds in [0, 1, 5, 60, 86] {
            assert!(waits_in_a_day(TimeDelta::seconds(seconds)).len() < 850);
        }
    }

    #[test]
    fn ordinary_restarts_never_wait() {
        assert!(waits_in_a_day(TimeDelta::minutes(3)).iter().all(Duration::is_zero));
        assert!(waits_in_a_day(TimeDelta::zero())[..255].iter().all(Duration::is_zero));
    }
}
