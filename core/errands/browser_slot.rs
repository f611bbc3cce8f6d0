//! Who has the one browser, and when it stops.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use tokio::sync::Notify;

use super::errand::Errand;
use crate::base::{ChannelId, Clock, Lifecycle, Place, TurnOutcome, lock};

/// How long a turn that is still running, or a member who was handed the page, keeps the browser.
const TIMEOUT: Duration = Duration::from_secs(15 * 60);

pub struct BrowserSlot {
    clock: Arc<dyn Clock>,
    idle: Duration,
    state: Mutex<SlotState>,
    changed: Notify,
}

#[derive(Default)]
enum SlotState {
    #[default]
    Stopped,
    Lent,
    Parked(Box<Parked>),
}

struct Parked {
    errand: Errand,
    channel: ChannelId,
    /// No other channel may take it.
    reserved: bool,
    /// In the clock's uptime.
    stops_at: Duration,
}

/// The right to the browser. Whatever errand is in it when it is dropped is kept for later.
pub(super) struct Lease<'a> {
    browser_slot: &'a BrowserSlot,
    channel: ChannelId,
    reserved: bool,
    pub errand: Option<Errand>,
}

impl BrowserSlot {
    pub fn new(clock: Arc<dyn Clock>, idle: Duration) -> Self {
        Self { clock, idle, state: Mutex::default(), changed: Notify::new() }
    }

    /// Stops the browser whenever its time is up.
    pub async fn run(&self) {
        loop {
            let changed = self.changed.notified();
            let left = match &*lock(&self.state) {
                SlotState::Parked(parked) => Some(parked.stops_at.saturating_sub(self.clock.uptime())),
                SlotState::Stopped | SlotState::Lent => None,
            };
            tokio::select! {
                biased;
                () = changed => continue,
                () = async { self.clock.sleep(left.unwrap_or_default()).await }, if left.is_some() => {}
            }
            if let Some(mut lease) = self.lend_parked(|_| true) {
                lease.close().await;
            }
        }
    }

    pub(super) fn is_taken(&self, channel: ChannelId) -> bool {
        match &*lock(&self.state) {
            SlotState::Stopped => false,
            SlotState::Lent => true,
            SlotState::Parked(parked) => parked.reserved && parked.channel != channel,
        }
    }

    /// Waits for the browser. Another channel's is closed, so that none sees what another left open.
    pub(super) async fn claim(&self, channel: ChannelId) -> Lease<'_> {
        loop {
            let changed = self.changed.notified();
            if !self.is_taken(channel) {
                break;
            }
            changed.await;
        }
        let mut lease = self.lend_parked(|_| true).unwrap_or_else(|| {
            *lock(&self.state) = SlotState::Lent;
            Lease { browser_slot: self, channel, reserved: true, errand: None }
        });
        if lease.channel != channel {
            lease.close().await;
        }
        (lease.channel, lease.reserved) = (channel, true);
        lease
    }

    fn lend_parked(&self, wanted: impl Fn(&Parked) -> bool) -> Option<Lease<'_>> {
        let mut state = lock(&self.state);
        match std::mem::replace(&mut *state, SlotState::Lent) {
            SlotState::Parked(parked) if wanted(&parked) => {
                let Parked { errand, channel, reserved, .. } = *parked;
                Some(Lease { browser_slot: self, channel, reserved, errand: Some(errand) })
            }
            other => {
                *state = other;
                None
            }
        }
    }
}

#[async_trait]
impl Lifecycle for BrowserSlot {
    async fn turn_ended(&self, place: &Place, outcome: TurnOutcome) {
        let Some(mut lease) = self.lend_parked(|parked| parked.channel == place.channel && parked.reserved) else {
            return;
        };
        match &mut lease.errand {
            // Nobody can answer a scheduled task.
            Some(errand) if outcome != TurnOutcome::Stopped && !place.is_job() => {
                lease.reserved = std::mem::take(&mut errand.handed_over);
                errand.end_turn().await;
            }
            _ => lease.close().await,
        }
    }
}

impl Lease<'_> {
    pub async fn close(&mut self) {
        if let Some(errand) = self.errand.take() {
            errand.close().await;
        }
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let Self { browser_slot, channel, reserved, .. } = *self;
        let stops_at = browser_slot.clock.uptime() + if reserved { TIMEOUT } else { browser_slot.idle };
        let parked = self.errand.take().map(|errand| Box::new(Parked { errand, channel, reserved, stops_at }));
        *lock(&browser_slot.state) = parked.map_or(SlotState::Stopped, SlotState::Parked);
        browser_slot.changed.notify_waiters();
    }
}
