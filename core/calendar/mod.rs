//! The household's calendar.
//!
//! Every view reads the store, which also holds copies of the CalDAV account and of the subscriptions.
//! Those are brought up to date first, and a view says so when one can't be.

mod account_store;
mod agenda;
pub mod alerts;
mod choice;
mod commands;
mod days_text;
mod holidays;
mod ics;
mod lunar;
mod month;
mod sources;
mod store;
mod sync;
mod tool;
mod transfer;
mod upkeep;
mod view;
mod when;
mod writing;

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use chrono::{NaiveDate, NaiveTime, TimeDelta};
use chrono_tz::Tz;
use serde::Deserialize;

pub use account_store::AccountStore;
pub use agenda::{Agenda, Agendas};
pub use choice::named_calendars;
pub use commands::CalendarCommands;
pub use ics::{BadFile, Details, EventOccurrence, LARGEST_FILE, Rule, TooMany};
pub use month::{Colour, Month, MonthEvent, MonthPainter};
pub use sources::{CalendarServer, Feed, HolidayFile, ServerCalendar, ServerError, Sources, Subscription, read_feed};
pub use store::{Alerting, CalendarStore, ETags, Event, EventOwner, EventToStore, Record, Remote};
pub use tool::{CalendarTool, parse_duration};
pub use transfer::Imported;
pub use view::{AgendaItem, ShownEvent, View, Warning};
pub use when::{TimeRange, When, parse_time};

use crate::base::{Clock, StoreError, Wakeup};
use crate::words::Words;

/// In the days of one view.
const MOST_OCCURRENCES: usize = 10_000;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CalendarSettings {
    pub korean_holidays: bool,
    /// Alerts for an all-day event count back from this time of its first day.
    pub all_day_alert_time: NaiveTime,
    /// The account's calendars that the family shares, by name or address. New events go to the first.
    /// Empty means one: see [`Calendar::choose`].
    pub caldav_calendars: Vec<String>,
    /// How often the account is checked unasked, and how long a subscription's copy counts as fresh.
    pub refresh_seconds: NonZeroU32,
    /// How long a view waits for them before it shows the last copy.
    pub wait_seconds: NonZeroU32,
}

impl Default for CalendarSettings {
    fn default() -> Self {
        Self {
            korean_holidays: true,
            all_day_alert_time: NaiveTime::MIN + Duration::from_hours(9),
            caldav_calendars: Vec::new(),
            refresh_seconds: const { NonZeroU32::new(300).unwrap() },
            wait_seconds: const { NonZeroU32::new(8).unwrap() },
        }
    }
}

impl CalendarSettings {
    /// How long after an event's start is the time that its alerts count back from.
    fn alert_anchor(&self, all_day: bool) -> TimeDelta {
        if all_day { self.all_day_alert_time - NaiveTime::MIN } else { TimeDelta::zero() }
    }

    fn refresh(&self) -> Duration {
        Duration::from_secs(self.refresh_seconds.get().into())
    }

    fn timeout(&self) -> Duration {
        Duration::from_secs(self.wait_seconds.get().into())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CalendarError {
    #[error("those days hold more than 10,000 occurrences; ask for fewer days")]
    TooMany,
    #[error(transparent)]
    File(#[from] BadFile),
    #[error(transparent)]
    Server(#[from] ServerError),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl CalendarError {
    /// The server could not be asked, or did not answer.
    fn is_outage(&self) -> bool {
        matches!(self, Self::Server(ServerError::Down(_) | ServerError::SignedOut))
    }
}

pub struct Calendar {
    store: Arc<dyn CalendarStore>,
    sources: Sources,
    clock: Arc<dyn Clock>,
    zone: Tz,
    words: Words,
    settings: CalendarSettings,
    /// Held from reading an event to storing its change.
    write_lock: tokio::sync::Mutex<()>,
    /// Held while copying from the server. A copy that a change overtakes is mended by the next.
    pulling: tokio::sync::Mutex<()>,
    last_pull: std::sync::Mutex<Option<sync::Pull>>,
    /// Wakes the alerts.
    changed: Wakeup,
    /// Wakes the loop that finishes what a view couldn't wait for.
    behind: Wakeup,
}

impl Calendar {
    /// `changed` must also be woken when another process has written to `store`.
    pub fn new(
        store: Arc<dyn CalendarStore>,
        changed: Wakeup,
        sources: Sources,
        clock: Arc<dyn Clock>,
        zone: Tz,
        words: Words,
        settings: CalendarSettings,
    ) -> Self {
        let (write_lock, pulling, last_pull, behind) = Default::default();
        Self { store, sources, clock, zone, words, settings, write_lock, pulling, last_pull, changed, behind }
    }

    pub fn today(&self) -> NaiveDate {
        self.clock.now().with_timezone(&self.zone).date_naive()
    }
}
