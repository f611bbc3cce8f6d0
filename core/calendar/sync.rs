//! Keeping the copies in step with the server and the subscriptions.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use futures::future::{join, join_all};

use super::choice::Choice;
use super::ics::{self, Draft, Series};
use super::{
    Calendar, CalendarError, CalendarServer, Event, EventOwner, EventToStore, Record, ServerCalendar, ServerError,
    Subscription, Warning,
};
use crate::base::{lock, within};

/// Events fetched and stored at a time, so that a large account takes little memory.
const BATCH: usize = 100;

/// The last time that this process found its copy of the account up to date.
#[derive(Clone)]
pub(super) struct Pull {
    pub uptime: Duration,
    /// If nobody has chosen among several calendars: the one that is shared, and how many are not.
    pub only_shared: Option<(ServerCalendar, usize)>,
}

impl Calendar {
    /// Brings every copy up to date, and says which couldn't be within `timeout`.
    pub(super) async fn refresh(&self, timeout: Duration) -> Vec<Warning> {
        let subscriptions = self.sources.subscriptions.iter().map(|subscription| async move {
            let cause = self.why_failed(timeout, self.download(subscription, self.settings.refresh())).await?;
            Some(Warning::SubscriptionDown { name: subscription.name.clone(), cause })
        });
        let (server, subscriptions) = join(self.refresh_server(timeout), join_all(subscriptions)).await;
        server.into_iter().chain(subscriptions.into_iter().flatten()).collect()
    }

    pub(super) async fn refresh_server(&self, timeout: Duration) -> Option<Warning> {
        self.why_failed(timeout, self.pull()).await.map(Warning::ServerDown)
    }

    /// Before a change to a family event, which must start from the server's version.
    pub(super) async fn catch_up(&self) -> Result<(), CalendarError> {
        let failure = self.why_failed(self.settings.timeout(), self.pull()).await;
        failure.map_or(Ok(()), |cause| Err(ServerError::Down(cause).into()))
    }

    /// Does `work`, and gives the cause if it failed or took longer than `timeout`.
    async fn why_failed(
        &self,
        timeout: Duration,
        work: impl Future<Output = Result<(), CalendarError>>,
    ) -> Option<String> {
        match within(&*self.clock, timeout, work).await {
            Some(Ok(())) => None,
            Some(Err(CalendarError::Server(ServerError::Down(cause)))) => Some(cause),
            Some(Err(error)) => {
                if error == ServerError::SignedOut.into() {
                    // So that the owner hears of it now.
                    self.behind.wake();
                }
                Some(error.to_string())
            }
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
            refused += usize::from(!self.write_unless_refused(&record, record.event.clone()).await?);
        }
        Ok(refused)
    }

    /// Writes one of many events, which the server may refuse without holding up the rest. False if it did.
    pub(super) async fn write_unless_refused(&self, old: &Record, event: Event) -> Result<bool, CalendarError> {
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
        let Choice { shared, unchosen } = self.choose(&**server).await?;
        self.copy_calendars(&**server, &shared).await?;
        let only_shared = shared.into_iter().next().filter(|_| unchosen > 0).map(|only| (only, unchosen));
        *lock(&self.last_pull) = Some(Pull { uptime: self.clock.uptime(), only_shared });
        Ok(())
    }

    async fn copy_calendars(
        &self,
        server: &dyn CalendarServer,
        shared: &[ServerCalendar],
    ) -> Result<(), CalendarError> {
        let version: Option<String> =
            shared.iter().map(|it| Some(format!("{} {}\n", it.href, it.version.as_ref()?))).collect();
        if version.is_some() && version == self.store.version(EventOwner::HOUSEHOLD).await? {
            return Ok(());
        }
        // Read before the listing, or an event that another process adds in between would count as gone.
        let mut copies = self.store.copies(EventOwner::HOUSEHOLD).await?;
        let (mut listed, mut stale) = (HashSet::new(), Vec::new());
        for calendar in shared {
            for remote in server.list(&calendar.href).await? {
                let copied = copies.remove(&remote.href).flatten();
                if copied.is_none() || copied != remote.etag {
                    stale.push(remote.href.clone());
                }
                listed.insert(remote.href);
            }
        }
        let listed = Arc::new(listed);
        for hrefs in stale.chunks(BATCH) {
            let fetched = server.fetch(hrefs).await?.into_iter();
            let fetched: Vec<_> = fetched
                .map(|(remote, ics)| Event::new(EventOwner::HOUSEHOLD, ics::Object::whole(ics), Some(remote)))
                .collect();
            let known = self.store.with_uids(fetched.iter().map(|event| event.uid.clone()).collect()).await?;
            let events = fetched.into_iter().map(|event| {
                let known =
                    known.iter().map(|record| &record.event).find(|it| it.uid == event.uid && it.owner == event.owner);
                let ics = self.as_kept(server, event.ics, known);
                EventToStore::new(None, Event { ics, ..event }, self.zone, self.clock.now())
            });
            self.store.copy(events.collect(), listed.clone()).await?;
            self.changed.wake();
        }
        Ok(self.store.finish_copying(EventOwner::HOUSEHOLD, copies.into_keys().collect(), version).await?)
    }

    /// The server's text, with what the server cannot hold put back from the `known` copy.
    fn as_kept(&self, server: &dyn CalendarServer, ics: String, known: Option<&Event>) -> String {
        let ics = ics::lunar_to_keep(&ics, known.map(|known| &*known.ics), self.zone, self.clock.now()).unwrap_or(ics);
        let Some(known) = known.filter(|known| known.alerting.is_some()) else { return ics };
        let alarms = |ics: &str| Series::read(ics, self.zone).map(|series| series.alarms).unwrap_or_default();
        let (mut lost, kept) = (alarms(&known.ics), alarms(&ics));
        lost.retain(|offset| !server.keeps_alarm(*offset) && !kept.contains(offset));
        match Draft::open(&ics, self.zone) {
            Ok(draft) if !lost.is_empty() => draft.with_more_alarms(&lost),
            _ => ics,
        }
    }

    /// Unless its copy is younger than `oldest`.
    pub(super) async fn download(&self, subscription: &Subscription, oldest: Duration) -> Result<(), CalendarError> {
        let mut copied_at = subscription.copied_at.lock().await;
        if copied_at.is_some_and(|then| self.clock.uptime() < then + oldest) {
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
