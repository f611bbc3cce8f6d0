//! Storing and removing an event, on the server first if it is the household's.

use super::ics::for_upload;
use super::{Calendar, CalendarError, Event, EventOwner, EventToStore, Record};
use crate::base::Audience;

impl Calendar {
    /// Stores `event` in the place of `old`, and returns its id.
    pub(super) async fn write(&self, old: Option<&Record>, mut event: Event) -> Result<i64, CalendarError> {
        let (id, was_at) = (old.map(|old| old.id), old.and_then(|old| old.event.remote.as_ref()));
        event.remote = None;
        let Some(server) = &self.sources.server else { return self.save(id, event).await };
        match (&event.owner, was_at) {
            (EventOwner::Audience(Audience::Household), None) => {
                event.remote = Some(server.create(&event.uid, &for_upload(&event.ics, self.clock.now())).await?)
            }
            (EventOwner::Audience(Audience::Household), Some(remote)) => {
                server.replace(remote, &event.ics).await?;
                // The old ETag stays, so that the next pull fetches the event as the server stored it.
                event.remote = Some(remote.clone());
            }
            (_, None) => {}
            (_, Some(remote)) => {
                // The private one first: a crash in between leaves the event twice, not lost.
                let id = self.save(id, event).await?;
                if let (Err(error), Some(old)) = (server.delete(remote).await, old) {
                    self.save(Some(id), old.event.clone()).await?;
                    return Err(error.into());
                }
                return Ok(id);
            }
        }
        self.save(id, event).await
    }

    pub(super) async fn erase(&self, record: &Record) -> Result<(), CalendarError> {
        if let (Some(server), Some(remote)) = (&self.sources.server, &record.event.remote) {
            server.delete(remote).await?;
        }
        Ok(self.store.remove(record.id).await?)
    }

    async fn save(&self, id: Option<i64>, event: Event) -> Result<i64, CalendarError> {
        let ids = self.store.save(vec![EventToStore::new(id, event, self.zone, self.clock.now())]).await?;
        self.changed.wake();
        Ok(ids[0])
    }
}
