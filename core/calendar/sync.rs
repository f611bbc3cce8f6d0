//! Keeping the copies in step with the server and the subscriptions.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use futures::future::{join, join_all};

use super::{
    Calendar, CalendarError, Event, EventOwner, EventToStore, Record, ServerError, Subscription, Warning, ics,
};
use crate::base::within;

/// Events fetched and stored at a time, so that a large account takes little memory.
const BATCH: usize = 100;

impl Calendar {
    /// Runs for ever: follows what phones change, and finishes downloads that took too long for a view.
    pub async fn keep_in_step(&self) {
        let subscribed = self.sources.subscriptions.iter().map(Subscription::owner).collect();
        if let Err(error) = self.store.keep_subscriptions(subscribed).await {
            tracing::warn!("cannot remove the events of former subscriptions: {error}");
        }
        let mut failing = false;
        loop {
            let synced = self.sync().await;
            if let (Err(error), false) = (&synced, failing) {
                tracing::warn!("cannot follow the family's calendar: {error}");
            }
            failing = synced.is_err();
            tokio::select! {
                () = self.clock.sleep(self.settings.refresh()), if self.sources.server.is_some() => {}
                () = self.behind.woken() => {
                    // The next view tries again, and tells of a failure.
                    join_all(self.sources.subscriptions.iter().map(|subscription| self.download(subscription))).await;
                }
            }
        }
    }

    /// Brings every copy up to date, and says which couldn't be within `timeout`.
    pub(super) async fn refresh(&self, timeout: Duration) -> Vec<Warning> {
        let subscriptions = self.sources.subscriptions.iter().map(|subscription| async move {
            let cause = self.failure(timeout, self.download(subscription)).await?;
            Some(Warning::SubscriptionDown { name: subscription.name.clone(), cause })
        });
        let (server, subscriptions) = join(self.refresh_server(timeout), join_all(subscriptions)).await;
        server.into_iter().chain(subscriptions.into_iter().flatten()).collect()
    }

    pub(super) async fn refresh_server(&self, timeout: Duration) -> Option<Warning> {
        self.failure(timeout, self.pull()).await.map(Warning::ServerDown)
    }

    /// Before a change to a family event, which must start from the server's version.
    pub(super) async fn catch_up(&self) -> Result<(), CalendarError> {
        let failure = self.failure(self.settings.timeout(), self.pull()).await;
        failure.map_or(Ok(()), |cause| Err(ServerError::Down(cause).into()))
    }

    async fn failure(
        &self,
        timeout: Duration,
        work: impl Future<Output = Result<(), CalendarError>>,
    ) -> Option<String> {
        match within(&*self.clock, timeout, work).await {
            Some(Ok(())) => None,
            Some(Err(CalendarError::Server(ServerError::Down(cause)))) => Some(cause),
            Some(Err(error)) => Some(error.to_string()),
            None => {
                self.behind.wake();
                Some(format!("no answer within {} s", timeout.as_secs()))
            }
        }
    }

    /// Copies the server's changes, then moves the household's built-in events there.
    /// Returns how many it refused, which stay built in. With no server, all are built in.
    pub(super) async fn sync(&self) -> Result<usize, CalendarError> {
        if self.sources.server.is_none() {
            // Left as copies of a former account, they would count as deleted by the next one.
            self.store.make_built_in().await?;
            return Ok(0);
        }
        self.pull().await?;
        let mut refused = 0;
        for id in self.store.built_in().await? {
            let _write_lock = self.write_lock.lock().await;
            let record = self.store.record(id).await?;
            let Some(record) = record.filter(|record| record.event.remote.is_none()) else { continue };
            refused += usize::from(!self.is_taken(&record, record.event.clone()).await?);
        }
        Ok(refused)
    }

    /// Writes one of many events, which the server may refuse without holding up the rest.
    pub(super) async fn is_taken(&self, old: &Record, event: Event) -> Result<bool, CalendarError> {
        match self.write(Some(old), event).await {
            Err(CalendarError::Server(error @ (ServerError::Conflict | ServerError::Refused(_)))) => {
                tracing::debug!("the server did not take event {}: {error}", old.id);
                Ok(false)
            }
            written => written.map(|_| true),
        }
    }

    /// Copies the server's changes.
    pub(super) async fn pull(&self) -> Result<(), CalendarError> {
        let Some(server) = &self.sources.server else { return Ok(()) };
        let _pulling = self.pulling.lock().await;
        let version = server.version().await?;
        if version.is_some() && version == self.store.version(EventOwner::HOUSEHOLD).await? {
            return Ok(());
        }
        // Read before the listing, or an event that another process adds in between would count as gone.
        let mut copies = self.store.copies(EventOwner::HOUSEHOLD).await?;
        let (mut listed, mut stale) = (HashSet::new(), Vec::new());
        for remote in server.list().await? {
            let copied = copies.remove(&remote.href).flatten();
            if copied.is_none() || copied != remote.etag {
                stale.push(remote.href.clone());
            }
            listed.insert(remote.href);
        }
        let listed = Arc::new(listed);
        for hrefs in stale.chunks(BATCH) {
            let events = server.fetch(hrefs).await?.into_iter().map(|(remote, ics)| {
                let event = Event::new(EventOwner::HOUSEHOLD, ics::Object::whole(ics), Some(remote));
                EventToStore::new(None, event, self.zone, self.clock.now())
            });
            self.store.copy(events.collect(), listed.clone()).await?;
            self.changed.wake();
        }
        Ok(self.store.finish_copying(EventOwner::HOUSEHOLD, copies.into_keys().collect(), version).await?)
    }

    async fn download(&self, subscription: &Subscription) -> Result<(), CalendarError> {
        let mut copied_at = subscription.copied_at.lock().await;
        if copied_at.is_some_and(|then| self.clock.uptime() < then + self.settings.refresh()) {
            return Ok(());
        }
        let owner = subscription.owner();
        let events = subscription.feed.fetch(owner.clone(), self.zone, self.clock.now()).await;
        let events = events.map_err(ServerError::Down)?;
        let listed: HashSet<_> = events.iter().map(|stored| stored.event.uid.clone()).collect();
        let gone = self.store.copies(owner.clone()).await?.into_keys().filter(|uid| !listed.contains(uid)).collect();
        self.store.copy(events, Arc::new(listed)).await?;
        self.store.finish_copying(owner, gone, None).await?;
        *copied_at = Some(self.clock.uptime());
        Ok(())
    }
}
