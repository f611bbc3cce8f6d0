//! Storing and removing an event, on the server first if it is the household's.

use super::ics::{for_upload, lunar_to_send};
use super::{Calendar, CalendarError, Event, EventOwner, EventToStore, Record, ServerError};

impl Calendar {
    /// Puts `new`, or nothing, in the place of `old`, and returns the event's id.
    pub(super) async fn replace(&self, old: Option<&Record>, new: Option<Event>) -> Result<i64, CalendarError> {
        match (old, new) {
            (old, Some(event)) => self.write(old, event).await,
            (Some(old), None) => self.erase(old).await.map(|()| old.id),
            (None, None) => unreachable!("a change has a before or an after"),
        }
    }

    /// Stores `event` in the place of `old`, and returns its id.
    pub(super) async fn write(&self, old: Option<&Record>, mut event: Event) -> Result<i64, CalendarError> {
        let on_server = old.and_then(|old| Some((old, old.event.remote.as_ref()?)));
        let (Some(server), Some((old, remote))) = (&self.sources.server, on_server) else {
            return self.write_anew(old.map(|old| old.id), None, event).await;
        };
        if event.owner == EventOwner::HOUSEHOLD {
            server.replace(remote, &self.for_phones(&event.ics)).await?;
            // The old ETag stays, so that the next pull fetches the event as the server stored it.
            event.remote = Some(remote.clone());
            return self.save(Some(old.id), event).await;
        }
        // The private one first: a crash in between leaves the event twice, not lost.
        self.save(Some(old.id), Event { remote: None, ..event }).await?;
        if let Err(error) = server.delete(remote).await {
            self.save(Some(old.id), old.event.clone()).await?;
            return Err(error.into());
        }
        Ok(old.id)
    }

    /// Stores an event that is not on the server. One that was, at `former_href`, goes back to that calendar.
    pub(super) async fn write_anew(
        &self,
        id: Option<i64>,
        former_href: Option<&str>,
        mut event: Event,
    ) -> Result<i64, CalendarError> {
        event.remote = None;
        if let Some(server) = self.sources.server.as_ref().filter(|_| event.owner == EventOwner::HOUSEHOLD) {
            let shared = self.choose(&**server).await?.shared;
            let writable = || shared.iter().filter(|calendar| !calendar.read_only);
            let former = writable().find(|calendar| former_href.is_some_and(|href| calendar.holds(href)));
            let calendar = match former.or_else(|| writable().next()) {
                Some(calendar) => calendar.href.clone(),
                None if shared.is_empty() => server.make_calendar().await?,
                None => return Err(ServerError::Down("this login may write to no calendar there".into()).into()),
            };
            let ics = for_upload(&self.for_phones(&event.ics), self.clock.now());
            event.remote = Some(server.create(&calendar, &event.uid, &ics).await?);
        }
        self.save(id, event).await
    }

    pub(super) fn for_phones(&self, ics: &str) -> String {
        lunar_to_send(ics, self.zone, self.clock.now()).unwrap_or_else(|| ics.into())
    }

    async fn erase(&self, record: &Record) -> Result<(), CalendarError> {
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
