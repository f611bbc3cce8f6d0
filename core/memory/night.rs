//! The hour of the night at which a chore is due.

use std::time::Duration;

use chrono::{DateTime, NaiveDate, NaiveTime, TimeDelta, Utc};
use chrono_tz::Tz;

use crate::base::{Clock, within};

/// How soon a clock that was set back is noticed.
const RECHECK: Duration = Duration::from_secs(3600);

#[derive(Clone, Copy, Debug)]
pub struct NightlyTime {
    pub zone: Tz,
    pub hour: u8,
}

impl NightlyTime {
    /// The last local day whose hour had come by `time`.
    pub fn latest(self, time: DateTime<Utc>) -> NaiveDate {
        (time.with_timezone(&self.zone).naive_local() - TimeDelta::hours(self.hour.into())).date()
    }

    /// Returns once `night` is no longer the latest.
    pub async fn outlast(self, night: NaiveDate, clock: &dyn Clock) {
        let due = night.and_time(NaiveTime::MIN) + TimeDelta::hours(24 + i64::from(self.hour));
        // Daylight saving may skip the hour, or repeat it.
        let local = |late| (due + TimeDelta::hours(late)).and_local_timezone(self.zone).latest();
        let due = (0..=24).find_map(local).map_or(DateTime::<Utc>::MAX_UTC, |due| due.to_utc());
        while self.latest(clock.now()) == night {
            within(clock, RECHECK, clock.sleep_until(due)).await;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::FakeClock;

    #[test]
    fn every_night_comes_once_across_daylight_saving() {
        // Helsinki skips 03:00 in March and repeats it in October.
        let nights = NightlyTime { zone: chrono_tz::Europe::Helsinki, hour: 3 };
        let clock = FakeClock::at("2027-01-01T12:00:00Z".parse().unwrap());
        for night in nights.latest(clock.now()).iter_days().take(365) {
            assert_eq!(nights.latest(clock.now()), night);
            clock.run(nights.outlast(night, &*clock));
        }
        assert_eq!(clock.now().to_rfc3339(), "2028-01-01T01:00:00+00:00");
    }
}
