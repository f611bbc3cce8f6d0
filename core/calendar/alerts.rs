//! When events' alerts go off. The scheduler posts them, like everything else that comes due.

use async_trait::async_trait;
use chrono::{DateTime, TimeDelta, Utc};

use super::agenda::announcement;
use super::ics::{EventOccurrence, Series, edited_at};
use super::when::TimeRange;
use super::{Alerting, Calendar, MOST_OCCURRENCES, Record};
use crate::base::{Address, Audience, CLOCK_CHANGE, StoreResult, UserId, Visible, instant};
use crate::members::Members;

/// A clock that goes back further than this was wrong before. One that goes back less may be wrong now, after a boot.
const CORRECTION: TimeDelta = TimeDelta::weeks(1);
/// An event with no alarm this far ahead is checked again then.
const LONGEST_SEARCH: TimeDelta = TimeDelta::days(800);
/// Most alarms are found by a short search, in which a frequent event is cheap to expand.
const SEARCHES: [TimeDelta; 3] = [TimeDelta::days(2), TimeDelta::days(40), LONGEST_SEARCH];
/// Far enough for next year's birthday.
const LISTED_AHEAD: TimeDelta = TimeDelta::days(370);

#[async_trait]
pub trait Alerts: Send + Sync {
    /// Returns once an event has changed.
    async fn changed(&self);

    /// Makes up for a clock that was far ahead, by which alerts that are yet to come count as done.
    async fn rewind(&self) -> StoreResult<()>;

    /// When [`Self::check`] next has something to do.
    async fn next_check(&self) -> StoreResult<Option<DateTime<Utc>>>;

    /// Some of the events that are due for a check, each with the alert that has gone off since the last.
    /// It may wait for the calendar's server. No alert from before `restored_at` goes off.
    async fn check(
        &self,
        members: &Members,
        restored_at: Option<DateTime<Utc>>,
    ) -> StoreResult<Vec<(AlertsChecked, Option<Alert>)>>;

    /// The next alert of each of the events that have one soonest.
    async fn coming(&self, members: &Members, visible: &Visible) -> StoreResult<Vec<Alert>>;
}

#[derive(Clone, Debug)]
pub struct Alert {
    pub at: DateTime<Utc>,
    pub event: i64,
    /// What, where and when, as plain text.
    pub description: String,
    /// A stranger may have written `description`.
    pub is_invitation: bool,
    pub audience: Audience,
    /// The members who go.
    pub who: Vec<UserId>,
    pub set_by: UserId,
    /// Where it was asked for.
    pub to: Address,
    /// Why the event may be out of date, in the household's language.
    pub outage: Option<String>,
}

/// What to note about an event, unless its record has changed meanwhile.
#[derive(Clone, Debug)]
pub struct AlertsChecked {
    pub record: Record,
    pub done_until: DateTime<Utc>,
    /// When to check again.
    pub next: DateTime<Utc>,
}

/// One alarm of one occurrence.
struct Alarm {
    at: DateTime<Utc>,
    occurrence: EventOccurrence,
}

#[async_trait]
impl Alerts for Calendar {
    async fn changed(&self) {
        self.changed.woken().await;
    }

    async fn rewind(&self) -> StoreResult<()> {
        let now = self.clock.now();
        self.store.rewind_alerts(now + CORRECTION, now).await
    }

    async fn next_check(&self) -> StoreResult<Option<DateTime<Utc>>> {
        self.store.next_alert().await
    }

    async fn check(
        &self,
        members: &Members,
        restored_at: Option<DateTime<Utc>>,
    ) -> StoreResult<Vec<(AlertsChecked, Option<Alert>)>> {
        let mut records = self.store.alerts_due(self.clock.now()).await?;
        let mut outage = None;
        // A phone may have moved or deleted the event a moment ago.
        if records.iter().any(|record| record.event.remote.is_some()) {
            outage = self.refresh_server(self.settings.timeout()).await.map(|outage| outage.worded(self.words));
            records = self.store.alerts_due(self.clock.now()).await?;
        }
        let now = self.clock.now();
        let restored_at = restored_at.filter(|restored| *restored <= now).unwrap_or_default();
        let check = |record: Record| {
            let alerting = record.event.alerting?;
            let since = alerting.done_until.max(restored_at);
            let done_until = since.max(now);
            let series = Series::read(&record.event.ics, self.zone).ok();
            let missed = series.as_ref().and_then(|series| self.last_alarm(series, since, now));
            let missed = missed.filter(|alarm| !was_over_when_edited(alarm, &record.event.ics, now));
            let outage = outage.clone().filter(|_| record.event.remote.is_some());
            let alert = missed.map(|alarm| Alert { outage, ..self.alert(&alarm, &record, alerting, members) });
            let next = series.and_then(|series| self.next_alarm(&series, done_until));
            let next = next.map_or(done_until + LONGEST_SEARCH, |alarm| alarm.at);
            Some((AlertsChecked { record, done_until, next }, alert))
        };
        Ok(records.into_iter().filter_map(check).collect())
    }

    async fn coming(&self, members: &Members, visible: &Visible) -> StoreResult<Vec<Alert>> {
        let now = self.clock.now();
        let mut records = self.store.alerts_due(now + LISTED_AHEAD).await?;
        records.retain(|record| visible.includes(record.event.owner.audience()));
        let next = |record: &Record| {
            let alerting = record.event.alerting?;
            let series = Series::read(&record.event.ics, self.zone).ok()?;
            let alarm = self.next_alarm(&series, alerting.done_until.max(now))?;
            Some(self.alert(&alarm, record, alerting, members))
        };
        Ok(records.iter().filter_map(next).collect())
    }
}

impl Calendar {
    fn alert(&self, Alarm { at, occurrence }: &Alarm, record: &Record, alerting: Alerting, members: &Members) -> Alert {
        Alert {
            at: *at,
            event: record.id,
            description: announcement(self.words, occurrence, self.today()),
            is_invitation: occurrence.details.invitation,
            audience: record.event.owner.audience(),
            who: occurrence.details.members(members),
            set_by: alerting.member,
            to: alerting.to,
            outage: None,
        }
    }

    /// The latest after `since` that has come by `now`. It stands for all that an outage swallowed: with alarms
    /// a week and a day before, and u1z off for both, only the second is told.
    fn last_alarm(&self, series: &Series, since: DateTime<Utc>, now: DateTime<Utc>) -> Option<Alarm> {
        let latest_within =
            |back| self.alarms(series, since.max(now - back)..now).into_iter().max_by_key(|alarm| alarm.at);
        SEARCHES.into_iter().find_map(latest_within)
    }

    fn next_alarm(&self, series: &Series, after: DateTime<Utc>) -> Option<Alarm> {
        let first_within = |ahead| self.alarms(series, after..after + ahead).into_iter().min_by_key(|alarm| alarm.at);
        SEARCHES.into_iter().find_map(first_within)
    }

    /// The alarms after the start of `span`, up to and including its end.
    fn alarms(&self, series: &Series, span: TimeRange) -> Vec<Alarm> {
        // The search is widened for a change of the clocks, and for a timed occurrence of an all-day series.
        let slack = CLOCK_CHANGE + self.settings.alert_anchor(true);
        let mut alarms = Vec::new();
        for &offset in &series.alarms {
            let starts = span.start - offset - slack..span.end - offset + slack;
            for occurrence in series.occurrences(&starts, MOST_OCCURRENCES).unwrap_or_default() {
                alarms.push(Alarm { at: self.alarm_time(series, &occurrence, offset), occurrence });
            }
        }
        alarms.retain(|alarm| span.start < alarm.at && alarm.at <= span.end);
        alarms
    }

    fn alarm_time(&self, series: &Series, occurrence: &EventOccurrence, offset: TimeDelta) -> DateTime<Utc> {
        // One occurrence of an all-day series may have a time, or the other way round.
        let anchor = |all_day| self.settings.alert_anchor(all_day);
        let offset = offset - anchor(series.is_all_day()) + anchor(occurrence.all_day);
        // "A day before" is the same time yesterday, even across a change of the clocks.
        let is_whole_days = offset == TimeDelta::days(offset.num_days());
        if occurrence.all_day || is_whole_days {
            instant(self.zone, occurrence.start.naive_local() + offset)
        } else {
            occurrence.start.to_utc() + offset
        }
    }
}

/// Moving a weekly lesson from 16:00 to 17:00 moves last week's too, and nobody has missed that one's alarm.
fn was_over_when_edited(alarm: &Alarm, ics: &str, now: DateTime<Utc>) -> bool {
    let over_at = alarm.occurrence.end.to_utc().max(alarm.at);
    edited_at(ics).is_some_and(|edited| over_at < edited && edited <= now)
}
