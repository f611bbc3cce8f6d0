//! Where events are kept.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use async_trait::async_trait;
use chrono::{DateTime, Utc};
use chrono_tz::Tz;

use super::account_store::AccountStore;
use super::ics::{Object, Series};
use super::when::{TimeRange, all_time};
use crate::base::{Address, Audience, BadId, StoreResult, UserId};

/// Whose an event is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EventOwner {
    /// Members made it. Only the household's go to the CalDAV account.
    Audience(Audience),
    /// A read-only copy of the subscription with this name, which the whole household sees.
    Subscription(String),
}

impl EventOwner {
    pub const HOUSEHOLD: Self = Self::Audience(Audience::Household);

    /// Who sees it.
    pub fn audience(&self) -> Audience {
        match self {
            Self::Audience(audience) => *audience,
            Self::Subscription(_) => Audience::Household,
        }
    }
}

impl fmt::Display for EventOwner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Audience(audience) => audience.fmt(f),
            Self::Subscription(name) => write!(f, "subscription/{name}"),
        }
    }
}

impl FromStr for EventOwner {
    type Err = BadId;

    fn from_str(text: &str) -> Result<Self, BadId> {
        match text.strip_prefix("subscription/") {
            Some(name) => Ok(Self::Subscription(name.into())),
            None => text.parse().map(Self::Audience),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub id: i64,
    pub event: Event,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    pub owner: EventOwner,
    pub uid: String,
    pub ics: String,
    /// Set if this is a copy.
    pub remote: Option<Remote>,
    /// Set if a member asked u1z for its alerts. Phones ring for the others by themselves.
    pub alerting: Option<Alerting>,
}

/// Where the original of a copy is, and which version was copied.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remote {
    pub href: String,
    /// Some servers have none.
    pub etag: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alerting {
    pub to: Address,
    pub member: UserId,
    /// Alerts up to this time are done with.
    pub done_until: DateTime<Utc>,
}

/// An event to store.
#[derive(Clone, Debug)]
pub struct EventToStore {
    /// The record that it replaces.
    pub id: Option<i64>,
    pub event: Event,
    /// It happens at no other time.
    pub spans: Vec<TimeRange>,
}

impl EventToStore {
    pub(super) fn new(id: Option<i64>, event: Event, zone: Tz, now: DateTime<Utc>) -> Self {
        // One that can't be read is met by every view, which says so.
        let spans = Series::read(&event.ics, zone).map_or_else(|_| vec![all_time()], |series| series.index(now));
        Self { id, event, spans }
    }
}

impl Event {
    pub(super) fn new(owner: EventOwner, Object { uid, ics }: Object, remote: Option<Remote>) -> Self {
        Self { owner, uid, ics, remote, alerting: None }
    }
}

/// The ETag of each of an owner's copies, by its href.
pub type ETags = HashMap<String, Option<String>>;

/// Storing an event, or a changed copy of it, makes its alerts due for a look.
#[async_trait]
pub trait CalendarStore: AccountStore {
    /// The events of those owners with a span that touches `span`.
    async fn during(&self, owners: Vec<EventOwner>, span: TimeRange) -> StoreResult<Vec<Record>>;

    async fn record(&self, id: i64) -> StoreResult<Option<Record>>;

    /// Of every owner.
    async fn with_uids(&self, uids: Vec<String>) -> StoreResult<Vec<Record>>;

    /// The household's next few hundred after the id `after`.
    async fn household(&self, after: i64) -> StoreResult<Vec<Record>>;

    /// The ids of the household's events that are no copies.
    async fn built_in(&self) -> StoreResult<Vec<i64>>;

    /// Returns their ids. Like `remove`, it forgets the copied version of the owners whose events it changes.
    async fn save(&self, events: Vec<EventToStore>) -> StoreResult<Vec<i64>>;

    async fn remove(&self, id: i64) -> StoreResult<()>;

    /// The version of its source that an owner's events are a whole copy of.
    async fn version(&self, owner: EventOwner) -> StoreResult<Option<String>>;

    async fn copies(&self, owner: EventOwner) -> StoreResult<ETags>;

    /// Stores copies, writing nothing for one that is unchanged. Each takes the id and alerts of the record with
    /// its href, or else of one with its UID that has no href among the `listed`.
    async fn copy(&self, events: Vec<EventToStore>, listed: Arc<HashSet<String>>) -> StoreResult<()>;

    /// Removes the copies whose originals are `gone`, and notes the version that has now been copied.
    async fn finish_copying(&self, owner: EventOwner, gone: Vec<String>, version: Option<String>) -> StoreResult<()>;

    /// Makes the household's copies built-in events. Of two with one UID, the second stays a copy.
    async fn make_built_in(&self) -> StoreResult<()>;

    /// Removes the copies of every subscription but these.
    async fn keep_subscriptions(&self, owners: Vec<EventOwner>) -> StoreResult<()>;

    /// Alerts that count as done until after `beyond` are done only until `now`, and due for a look.
    async fn rewind_alerts(&self, beyond: DateTime<Utc>, now: DateTime<Utc>) -> StoreResult<()>;

    /// When an event's alerts are next due for a look.
    async fn next_alert(&self) -> StoreResult<Option<DateTime<Utc>>>;

    /// Some of the events whose alerts are.
    async fn alerts_due(&self, now: DateTime<Utc>) -> StoreResult<Vec<Record>>;
}
