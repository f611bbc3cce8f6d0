//! The calendar's work in the background, and what the owner is told of it.

use std::collections::HashMap;
use std::time::Duration;

use futures::future::join_all;

use super::ics::{Draft, lunar_to_send};
use super::{Calendar, CalendarError, Event, ServerError, Subscription};
use crate::base::{Address, lock};
use crate::chat::{Post, literal};
use crate::members::Members;
use crate::outbox::Outbox;

/// How old a subscription's copy may get while nobody looks at it.
const SUBSCRIPTION_AGE: Duration = Duration::from_hours(1);
/// For a server that will not keep a lunar series as it is sent.
const RESEND_AFTER: Duration = Duration::from_hours(24);

/// The names under which it is stored that the owner has been told.
const SIGNED_OUT: &str = "signed_out";
const ONE_SHARED: &str = "one_shared";

impl Calendar {
    /// Runs for ever: follows what phones change, and finishes downloads that took too long for a view.
    pub async fn keep_in_step(&self, outbox: &Outbox, members: &Members) {
        let subscriptions = &self.sources.subscriptions;
        if let Err(error) = self.store.keep_subscriptions(subscriptions.iter().map(Subscription::owner).collect()).await
        {
            tracing::warn!("cannot remove the events of former subscriptions: {error}");
        }
        let (mut failing, mut resent_at, mut oldest) = (false, HashMap::new(), SUBSCRIPTION_AGE);
        loop {
            let account = async {
                let synced = self.sync().await;
                self.tell_owner(&synced, outbox, members).await?;
                synced?;
                self.resend_lunar_series(&mut resent_at).await
            };
            // The next view tries a subscription again, and tells of a failure.
            let downloads = join_all(subscriptions.iter().map(|subscription| self.download(subscription, oldest)));
            let (account, _) = futures::join!(account, downloads);
            if let (Err(error), false) = (&account, failing) {
                tracing::warn!("cannot follow the family's calendar: {error}");
            }
            failing = account.is_err();
            let has_sources = self.sources.server.is_some() || !subscriptions.is_empty();
            oldest = tokio::select! {
                () = self.clock.sleep(self.settings.refresh()), if has_sources => SUBSCRIPTION_AGE,
                () = self.behind.woken() => self.settings.refresh(),
            };
        }
    }

    /// Whether the background work has kept every copy about as new as it means to.
    pub(super) fn copies_are_fresh(&self) -> bool {
        let is_within = |then: Option<Duration>, age: Duration| {
            then.is_some_and(|then| self.clock.uptime() < then + age + 2 * self.settings.refresh())
        };
        let is_fresh = |subscription: &Subscription| {
            subscription.copied_at.try_lock().is_ok_and(|at| is_within(*at, SUBSCRIPTION_AGE))
        };
        (self.sources.server.is_none()
            || is_within(lock(&self.last_pull).as_ref().map(|pull| pull.uptime), Duration::ZERO))
            && self.sources.subscriptions.iter().all(is_fresh)
    }

    /// Each thing once, across restarts.
    async fn tell_owner<T>(
        &self,
        synced: &Result<T, CalendarError>,
        outbox: &Outbox,
        members: &Members,
    ) -> Result<(), CalendarError> {
        let (notice, subject, text) = match synced {
            Err(CalendarError::Server(ServerError::SignedOut)) => {
                (SIGNED_OUT, String::new(), self.words.google_signed_out())
            }
            Err(_) => return Ok(()),
            Ok(_) => {
                self.store.forget_notice(SIGNED_OUT).await?;
                let last_pull = lock(&self.last_pull).clone();
                let Some((only, others)) = last_pull.and_then(|pull| pull.only_shared) else { return Ok(()) };
                (ONE_SHARED, only.href, self.words.one_calendar_shared(literal(&only.name, 100), others))
            }
        };
        let posts = outbox.prepare(Address::Member(members.owner().id), Post::text(text));
        self.store.notify_once(notice, subject, posts).await?;
        outbox.wake();
        Ok(())
    }

    /// Those that the server has as a list of dates, or whose moved years it has dropped.
    async fn resend_lunar_series(&self, resent_at: &mut HashMap<i64, Duration>) -> Result<(), CalendarError> {
        let (now, uptime) = (self.clock.now(), self.clock.uptime());
        for id in self.store.unsent_lunar_series().await? {
            let _write_lock = self.write_lock.lock().await;
            let is_due = resent_at.get(&id).is_none_or(|then| uptime >= *then + RESEND_AFTER);
            let Some(record) = self.store.record(id).await?.filter(|_| is_due && self.sources.server.is_some()) else {
                continue;
            };
            let is_lunar = lunar_to_send(&record.event.ics, self.zone, now).is_some();
            if let Some(later) =
                Draft::open(&record.event.ics, self.zone).ok().filter(|_| is_lunar).and_then(|draft| draft.finish(now))
            {
                self.write_unless_refused(&record, Event { ics: later.ics, ..record.event.clone() }).await?;
            }
            resent_at.insert(id, uptime);
        }
        Ok(())
    }
}
