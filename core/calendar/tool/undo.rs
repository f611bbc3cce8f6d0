//! Putting an event back as it was, on the server too.

use chrono_tz::Tz;
use serde::{Deserialize, Serialize};

use crate::base::{Address, Audience, StoreResult, UserId};
use crate::calendar::ics::{self, Draft};
use crate::calendar::{Alerting, Calendar, CalendarError, Event, EventOwner, Record, ServerError};
use crate::undo::UndoOutcome;

/// What the undo record keeps. A side is missing where the event was added or removed.
#[derive(Serialize, Deserialize)]
pub struct EventChange {
    uid: String,
    /// An added event has none yet.
    id: Option<i64>,
    /// Where it was on the server, which may have several calendars.
    href: Option<String>,
    before: Option<Snapshot>,
    after: Option<Snapshot>,
}

#[derive(Serialize, Deserialize)]
struct Snapshot {
    audience: Audience,
    /// Unfolded, so that forgetting finds its words.
    ics: String,
    alerts: Option<(Address, UserId)>,
}

impl EventChange {
    pub fn new(before: Option<&Record>, after: Option<&Event>) -> Self {
        let old = before.map(|old| &old.event);
        Self {
            uid: old.or(after).map(|event| event.uid.clone()).unwrap_or_default(),
            id: before.map(|old| old.id),
            href: old.and_then(|old| Some(old.remote.as_ref()?.href.clone())),
            before: old.map(Snapshot::of),
            after: after.map(Snapshot::of),
        }
    }

    pub async fn undo(&self, calendar: &Calendar) -> StoreResult<UndoOutcome> {
        let _write_lock = calendar.write_lock.lock().await;
        match self.restore(calendar).await {
            Ok(outcome) => Ok(outcome),
            Err(CalendarError::Store(error)) => Err(error),
            Err(CalendarError::Server(ServerError::Conflict)) => Ok(UndoOutcome::ChangedSince),
            Err(error) if error.is_outage() => Ok(UndoOutcome::Impossible(calendar.words.undo_server_down())),
            Err(_) => Ok(UndoOutcome::Impossible(calendar.words.undo_server_refused())),
        }
    }

    async fn restore(&self, calendar: &Calendar) -> Result<UndoOutcome, CalendarError> {
        if self.before.iter().chain(&self.after).any(|side| side.audience == Audience::Household) {
            calendar.catch_up().await?;
        }
        let current = self.current(calendar).await?;
        let now = current.as_ref().map(|record| fingerprint(&record.event, calendar.zone));
        let then = |side: &Option<Snapshot>| side.as_ref().map(|side| side.fingerprint(calendar.zone));
        if now == then(&self.before) {
            return Ok(UndoOutcome::Restored);
        } else if now != then(&self.after) {
            return Ok(UndoOutcome::ChangedSince);
        }
        let Some(before) = &self.before else {
            return calendar.replace(current.as_ref(), None).await.map(|_| UndoOutcome::Restored);
        };
        let Some(event) = before.event(calendar, current.as_ref()) else { return Ok(UndoOutcome::ChangedSince) };
        match current.as_ref().filter(|current| current.event.remote.is_some() || self.href.is_none()) {
            Some(current) => calendar.write(Some(current), event).await?,
            None => {
                calendar.write_anew(current.map(|current| current.id).or(self.id), self.href.as_deref(), event).await?
            }
        };
        Ok(UndoOutcome::Restored)
    }

    /// By its id if it still has that: a phone that moves an event between calendars may give it another.
    async fn current(&self, calendar: &Calendar) -> StoreResult<Option<Record>> {
        let mut records = calendar.store.with_uids(vec![self.uid.clone()]).await?;
        records.retain(|record| matches!(record.event.owner, EventOwner::Audience(_)));
        let same_id = records.iter().position(|record| Some(record.id) == self.id);
        Ok(records.into_iter().nth(same_id.unwrap_or(0)))
    }
}

/// Equal for two events that say the same, however a server has rewritten their text.
pub fn fingerprint(event: &Event, zone: Tz) -> String {
    Snapshot::of(event).fingerprint(zone)
}

impl Snapshot {
    fn of(event: &Event) -> Self {
        let alerts = event.alerting.map(|alerting| (alerting.to, alerting.member));
        Self { audience: event.owner.audience(), ics: ics::unfolded(&event.ics), alerts }
    }

    fn fingerprint(&self, zone: Tz) -> String {
        // Google gives its default alarms to an event that has none.
        let content = ics::content(&self.ics, zone, self.alerts.is_some());
        format!("{} {:?}\n{content}", self.audience, self.alerts)
    }

    /// As a later version than `current`, or phones would keep what they have.
    fn event(&self, calendar: &Calendar, current: Option<&Record>) -> Option<Event> {
        let now = calendar.clock.now();
        let mut draft = Draft::open(&self.ics, calendar.zone).ok()?;
        draft.supersede(current.map_or(&self.ics, |current| &current.event.ics));
        let alerting = self.alerts.map(|(to, member)| Alerting { to, member, done_until: now });
        Some(Event { alerting, ..Event::new(EventOwner::Audience(self.audience), draft.finish(now)?, None) })
    }
}
