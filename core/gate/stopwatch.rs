//! How long a call has worked, leaving out its waits for a member.

use std::time::Duration;

use tokio::sync::watch;

use crate::base::Clock;

pub struct Stopwatch<'a> {
    clock: &'a dyn Clock,
    /// The uptime at which the call would have begun had it never waited. `None` while it waits.
    origin: watch::Sender<Option<Duration>>,
}

/// The stopwatch stands still until this is dropped.
pub struct Pause<'a> {
    stopwatch: &'a Stopwatch<'a>,
    worked: Duration,
}

impl<'a> Stopwatch<'a> {
    pub fn start(clock: &'a dyn Clock) -> Self {
        Self { clock, origin: watch::Sender::new(Some(clock.uptime())) }
    }

    /// For one pause at a time.
    pub fn pause(&self) -> Pause<'_> {
        let origin = self.origin.send_replace(None).unwrap_or_default();
        Pause { stopwatch: self, worked: self.clock.uptime().saturating_sub(origin) }
    }

    pub async fn reaches(&self, limit: Duration) {
        let mut origins = self.origin.subscribe();
        loop {
            let origin = origins.wait_for(Option::is_some).await.ok().and_then(|origin| *origin).unwrap_or_default();
            let left = limit.saturating_sub(self.clock.uptime().saturating_sub(origin));
            if left.is_zero() {
                return;
            }
            self.clock.sleep(left).await;
        }
    }
}

impl Drop for Pause<'_> {
    fn drop(&mut self) {
        self.stopwatch.origin.send_replace(Some(self.stopwatch.clock.uptime().saturating_sub(self.worked)));
    }
}
