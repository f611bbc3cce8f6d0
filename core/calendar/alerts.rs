//! Telling members of an event beforehand, once.

use chrono::{DateTime, TimeDelta, Utc};

use super::agenda::describe;
use super::ics::{Occurrence, Series, edited_at};
use super::when::{TimeRange, instant};
use super::{Alerted, Alerting, Calendar, MOST_OCCURRENCES, Warning};
use crate::base::{Address, Backoff, ClockReading, LATE, StoreResult};
use crate::chat::{Post, literal};
use crate::members::Members;
use crate::outbox::Outbox;

/// A clock that goes back further than this was wrong before. One that goes back less may be wrong now, after a boot.
const CORRECTION: TimeDelta = TimeDelta::weeks(1);
/// In days. Most events are found in a short one, where a frequent one is cheap to expand.
const HORIZONS: [i64; 3] = [2, 40, 800];
const LINE_WIDTH: usize = 1000;

type Alarm = (DateTime<Utc>, Occurrence);

impl Calendar {
    /// Runs for ever. No alert from before `restored_at` goes off.
    pub async fn alert(&self, outbox: &Outbox, members: &Members, restored_at: Option<DateTime<Utc>>) {
        let (clock, mut backoff, mut checked) = (&*self.clock, Backoff::default(), None);
        loop {
            let reading = ClockReading::of(clock);
            if reading.wall < ClockReading::EARLIEST {
                clock.sleep_until(ClockReading::EARLIEST).await;
                continue;
            }
            let next = async {
                if checked.is_none_or(|checked| reading.is_behind(checked)) {
                    self.store.rewind_alerts(reading.wall + CORRECTION, reading.wall).await?;
                }
                checked = Some(reading);
                let next = self.store.next_alert().await?;
                if next.is_some_and(|due| due <= reading.wall) {
                    self.look(outbox, members, restored_at.filter(|restored| *restored <= reading.wall)).await?;
                }
                StoreResult::Ok(next)
            };
            match next.await {
                Ok(next) => {
                    backoff = Backoff::default();
                    tokio::select! {
                        () = self.changed.woken() => {}
                        () = clock.sleep_until(next.unwrap_or_default()), if next.is_some() => {}
                        () = reading.gone_back(clock), if next.is_some() => {}
                    }
                }
                Err(error) => {
                    tracing::warn!("cannot send the calendar's alerts: {error}");
                    backoff.wait(clock).await;
                }
            }
        }
    }

    async fn look(&self, outbox: &Outbox, members: &Members, restored_at: Option<DateTime<Utc>>) -> StoreResult<()> {
        let mut due = self.store.alerts_due(self.clock.now()).await?;
        let mut outage = None;
        // A phone may have moved or deleted the event a moment ago.
        if due.iter().any(|record| record.event.remote.is_some()) {
            outage = self.refresh_server(self.settings.timeout()).await;
            due = self.store.alerts_due(self.clock.now()).await?;
        }
        let now = self.clock.now();
        let looks = due.into_iter().filter_map(|record| {
            let alerting = record.event.alerting?;
            let since = alerting.done_until.max(restored_at.unwrap_or_default());
            let (missed, next) = self.alarms_around(&record.event.ics, since, now);
            let outage = outage.as_ref().filter(|_| record.event.remote.is_some());
            let is_member = members.get(alerting.member).is_some();
            // In a channel it is the whole family's, whoever set it.
            let missed = missed.filter(|_| is_member || matches!(alerting.to, Address::Channel(_)));
            let post = missed.map(|alarm| self.post(&alarm, alerting, is_member, outage));
            let letters = post.map(|post| outbox.letters(alerting.to, post)).unwrap_or_default();
            Some(Alerted { record, done_until: since.max(now), next, letters })
        });
        self.store.alerted(looks.collect()).await?;
        outbox.wake();
        Ok(())
    }

    fn post(&self, (due, occurrence): &Alarm, alerting: Alerting, is_member: bool, outage: Option<&Warning>) -> Post {
        let mention = match alerting.to {
            Address::Channel(_) if is_member => format!("<@{}> ", alerting.member),
            _ => String::new(),
        };
        let event = literal(&describe(self.words, occurrence, None), LINE_WIDTH);
        let mut lines = vec![self.words.calendar_alert(mention, event)];
        if self.clock.now() - *due >= LATE {
            lines.push(self.words.reminder_late(self.words.date_time(due.with_timezone(&self.zone).naive_local())));
        }
        lines.extend(outage.map(|outage| format!("-# {}", outage.worded(self.words))));
        Post {
            pings: vec![alerting.member],
            aside: true,
            fallback: Some(alerting.member),
            ..Post::text(lines.join("\n"))
        }
    }

    /// The last alarm after `since` that has come by `now`, and when to look again.
    fn alarms_around(&self, ics: &str, since: DateTime<Utc>, now: DateTime<Utc>) -> (Option<Alarm>, DateTime<Utc>) {
        let series = Series::read(ics, self.zone).ok();
        let between = |after, until| series.iter().flat_map(move |series| self.alarms(series, after..until));
        let horizons = HORIZONS.map(TimeDelta::days);
        let missed = horizons.iter().find_map(|back| between(since.max(now - *back), now).max_by_key(|alarm| alarm.0));
        // Moving a series moves its past occurrences too, whose alarms nobody has missed.
        let edited = || edited_at(ics).filter(|edited| *edited <= now);
        let missed = missed.filter(|(due, occurrence)| Some(occurrence.end.to_utc().max(*due)) >= edited());
        let from = since.max(now);
        let next = horizons.iter().find_map(|ahead| between(from, from + *ahead).map(|alarm| alarm.0).min());
        (missed, next.unwrap_or(from + horizons[2]))
    }

    /// Those after the start of `span`, up to and at its end.
    fn alarms(&self, series: &Series, span: TimeRange) -> Vec<Alarm> {
        let slack = TimeDelta::hours(3) + self.settings.alert_anchor(true);
        let anchor = self.settings.alert_anchor(series.is_all_day());
        let each = series.alarms.iter().flat_map(|&offset| {
            let starts = span.start - offset - slack..span.end - offset + slack;
            series.occurrences(&starts, MOST_OCCURRENCES).unwrap_or_default().into_iter().map(move |occurrence| {
                // One occurrence of an all-day series may have a time, or the other way round.
                let (start, offset) =
                    (occurrence.start, offset - anchor + self.settings.alert_anchor(occurrence.all_day));
                // "A day before" is the same time yesterday, even across a change of the clocks.
                let due = match occurrence.all_day || offset.num_seconds() % TimeDelta::days(1).num_seconds() == 0 {
                    true => instant(self.zone, start.naive_local() + offset),
                    false => start.to_utc() + offset,
                };
                (due, occurrence)
            })
        });
        each.filter(|(due, _)| span.start < *due && *due <= span.end).collect()
    }
}
