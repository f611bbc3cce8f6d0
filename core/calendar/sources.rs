//! What the calendar reads besides its store.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use chrono::{DateTime, TimeDelta, Utc};
use chrono_tz::Tz;

use super::ics::{self, BadFile};
use super::{Event, EventOwner, EventToStore, Remote};
use crate::base::StoreResult;

pub struct Sources {
    /// With one, it is the only truth for the household's events.
    pub server: Option<Arc<dyn CalendarServer>>,
    pub subscriptions: Vec<Subscription>,
    pub holiday_file: HolidayFile,
}

/// Reads the household's amendments to the holidays, if it has any.
pub type HolidayFile = Box<dyn Fn() -> StoreResult<Option<String>> + Send + Sync>;

/// No cause holds an address, a password or a server's own words.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ServerError {
    #[error("someone has just changed this event on the calendar server, and their change was kept")]
    Conflict,
    #[error("the calendar server refused this event ({0})")]
    Refused(String),
    #[error("the calendar server is not available ({0})")]
    Down(String),
    #[error("the sign-in to Google Calendar has expired; the owner must renew it with `u1z init`")]
    SignedOut,
}

/// One calendar of the account.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerCalendar {
    /// It ends in a slash.
    pub href: String,
    pub name: String,
    /// A text that changes whenever one of its events does, if the server has one.
    pub version: Option<String>,
    pub read_only: bool,
    pub is_default: bool,
}

impl ServerCalendar {
    pub(super) fn holds(&self, event_href: &str) -> bool {
        event_href.starts_with(&self.href)
    }
}

/// The family's account, which their phones use too.
#[async_trait]
pub trait CalendarServer: Send + Sync {
    /// All that hold events, shared with the family or not.
    async fn calendars(&self) -> Result<Vec<ServerCalendar>, ServerError>;

    /// For an account that has none. Returns its href.
    async fn make_calendar(&self) -> Result<String, ServerError>;

    /// Whether it can hold an alarm this long after an event's start.
    fn keeps_alarm(&self, _offset: TimeDelta) -> bool {
        true
    }

    async fn list(&self, calendar: &str) -> Result<Vec<Remote>, ServerError>;

    /// The iCalendar text of those that still exist.
    async fn fetch(&self, hrefs: &[String]) -> Result<Vec<(Remote, String)>, ServerError>;

    /// # Errors
    /// A conflict, if it is there already.
    async fn create(&self, calendar: &str, uid: &str, ics: &str) -> Result<Remote, ServerError>;

    /// # Errors
    /// A conflict, if the server's is no longer that version.
    async fn replace(&self, remote: &Remote, ics: &str) -> Result<(), ServerError>;

    /// # Errors
    /// A conflict, if the server has a newer version.
    async fn delete(&self, remote: &Remote) -> Result<(), ServerError>;
}

#[async_trait]
pub trait Feed: Send + Sync {
    /// Downloads the file and has [`read_feed`] read it, off the async thread.
    ///
    /// # Errors
    /// The cause, which holds nothing of the secret address or of the file.
    async fn fetch(&self, owner: EventOwner, zone: Tz, now: DateTime<Utc>) -> Result<Vec<EventToStore>, String>;
}

pub fn read_feed(file: &[u8], owner: &EventOwner, zone: Tz, now: DateTime<Utc>) -> Result<Vec<EventToStore>, BadFile> {
    let events = ics::split(file)?.map(|object| {
        let remote = Remote { href: object.uid.clone(), etag: None };
        EventToStore::new(None, Event::new(owner.clone(), object.unstamped(), Some(remote)), zone, now)
    });
    Ok(events.collect())
}

pub struct Subscription {
    pub(super) name: String,
    pub(super) feed: Arc<dyn Feed>,
    /// The uptime at which its copy was made. Held while one is being made.
    pub(super) copied_at: tokio::sync::Mutex<Option<Duration>>,
}

impl Subscription {
    pub fn new(name: String, feed: Arc<dyn Feed>) -> Self {
        Self { name, feed, copied_at: Default::default() }
    }

    pub(super) fn owner(&self) -> EventOwner {
        EventOwner::Subscription(self.name.clone())
    }
}
