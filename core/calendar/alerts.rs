//! Telling members of an event beforehand, once.

use chrono::{DateTime, TimeDelta, Utc};
use chrono_tz::Tz;

use super::agenda::describe;
use super::ics::{Occurrence, Series};
use super::when::{Span, instant};
use super::{Alerted, Alerting, Calendar, MOST_OCCURRENCES, Record, Warning};
use crate::base::{Address, Backoff, LATE, Reading, Stored};
use crate::chat::Post;
use crate::members::Members;
use crate::outbox::Outbox;

/// A clock that goes back further than this was wrong before. One that goes back less may be wrong now, after a boot.
const CORRECTION: TimeDelta = TimeDelta::weeks(1);
/// In days. Most events are found in a short one, where a frequent one is cheap to expand.
const HORIZONS: [i64; 3] = [2, 40, 800];

impl Calendar {
    /// Runs for ever. No alert from before `restored_at` goes off.
    pub async fn alert(&self, outbox: &Outbox, members: &Members, restored_at: Option<DateTime<Utc>>) {
        let (clock, mut backoff, mut checked) = (&*self.clock, Backoff::default(), None);
        loop {
            let reading = Reading::of(clock);
            if reading.wall < Reading::EARLIEST {
                clock.sleep_until(Reading::EARLIEST).await;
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
                Stored::Ok(next)
            };
            match next.await {
                Ok(next) => {
                    backoff = Backoff::default();
                    tokio::select! {
                        () = self.changed.rung() => {}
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

    async fn look(&self, outbox: &Outbox, members: &Members, restored_at: Option<DateTime<Utc>>) -> Stored<()> {
        let mut due = self.store.alerts_due(self.clock.now()).await?;
        let mut outage = None;
        // A phone may have moved or deleted the event a moment ago.
        if due.iter().any(|record| record.event.remote.is_some()) {
            outage = self.refresh_server(self.settings.patience()).await;
            due = self.store.alerts_due(self.clock.now()).await?;
        }
        let now = self.clock.now();
        let looks = due.into_iter().filter_map(|record| {
            let alerting = record.event.alerting?;
            let since = alerting.done_until.max(restored_at.unwrap_or_default());
            let (missed, next) = alarms_around(&record, self.zone, since, now);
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
        let mut lines = vec![self.words.calendar_alert(mention, describe(self.words, occurrence, None))];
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
}

type Alarm = (DateTime<Utc>, Occurrence);

/// The last alarm after `since` that has come by `now`, and when to look again.
fn alarms_around(
    record: &Record,
    zone: Tz,
    since: DateTime<Utc>,
    now: DateTime<Utc>,
) -> (Option<Alarm>, DateTime<Utc>) {
    let series = Series::read(&record.event.ics, zone).ok();
    let between = |after, until| series.iter().flat_map(move |series| alarms(series, zone, after..until));
    let horizons = HORIZONS.map(TimeDelta::days);
    let missed = horizons.iter().find_map(|back| between(since.max(now - *back), now).max_by_key(|alarm| alarm.0));
    let from = since.max(now);
    let next = horizons.iter().find_map(|ahead| between(from, from + *ahead).map(|alarm| alarm.0).min());
    (missed, next.unwrap_or(from + horizons[2]))
}

/// Those after the start of `span`, up to and at its end.
fn alarms(series: &Series, zone: Tz, span: Span) -> Vec<Alarm> {
    let slack = TimeDelta::hours(3);
    let each = series.alarms.iter().flat_map(|&offset| {
        let starts = span.start - offset - slack..span.end - offset + slack;
        series.occurrences(&starts, MOST_OCCURRENCES).unwrap_or_default().into_iter().map(move |occurrence| {
            // "A day before" is the same time yesterday, even across a change of the clocks.
            let by_wall_clock = occurrence.all_day || offset.num_seconds() % TimeDelta::days(1).num_seconds() == 0;
            let start = occurrence.start;
            (
                if by_wall_clock { instant(zone, start.naive_local() + offset) } else { start.to_utc() + offset },
                occurrence,
            )
        })
    });
    each.filter(|(due, _)| span.start < *due && *due <= span.end).collect()
}
