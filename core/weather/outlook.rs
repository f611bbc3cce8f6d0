//! Asking the weather service, for a limited time.

use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use chrono::{NaiveDate, NaiveDateTime};
use chrono_tz::Tz;
use futures::future::join;

use super::home::HomeStore;
use super::port::{Coordinates, DustHour, Forecast, Forecaster};
use super::summary::summary;
use crate::base::{Clock, lock, within};
use crate::words::Words;

/// How long `/today` or a briefing waits before it goes without.
const SUMMARY_TIMEOUT: Duration = Duration::from_secs(4);
/// The service's own data changes hourly at most.
const FRESH_FOR: Duration = Duration::from_mins(15);

pub struct Weather {
    forecaster: Arc<dyn Forecaster>,
    pub(super) homes: Arc<dyn HomeStore>,
    pub(super) clock: Arc<dyn Clock>,
    zone: Tz,
    pub(super) words: Words,
    last: Mutex<Option<Cached>>,
}

/// Either part may have failed, for the cause that it holds.
pub(super) struct Outlook {
    pub forecast: Result<Forecast, String>,
    pub dust: Result<Vec<DustHour>, String>,
}

struct Cached {
    home: Coordinates,
    uptime: Duration,
    outlook: Arc<Outlook>,
}

impl Weather {
    pub fn new(
        forecaster: Arc<dyn Forecaster>,
        homes: Arc<dyn HomeStore>,
        clock: Arc<dyn Clock>,
        zone: Tz,
        words: Words,
    ) -> Self {
        Self { forecaster, homes, clock, zone, words, last: Mutex::default() }
    }

    /// The home's weather on those days as part of a post, with its credit, or a line that says what failed.
    /// `None` until the home's place is known.
    pub async fn summary(&self, days: Range<NaiveDate>) -> Option<String> {
        let home = match self.homes.home().await {
            Ok(home) => home?,
            Err(error) => return Some(self.words.weather_failed(self.words.cause(error))),
        };
        let outlook = self.at_home(home, SUMMARY_TIMEOUT).await;
        Some(summary(&outlook.forecast, &outlook.dust, days, self.local_now(), self.words))
    }

    pub(super) fn local_now(&self) -> NaiveDateTime {
        self.clock.now().with_timezone(&self.zone).naive_local()
    }

    pub(super) async fn at_home(&self, home: Coordinates, timeout: Duration) -> Arc<Outlook> {
        let uptime = self.clock.uptime();
        if let Some(last) =
            lock(&self.last).as_ref().filter(|last| last.home == home && uptime < last.uptime + FRESH_FOR)
        {
            return last.outlook.clone();
        }
        let outlook = Arc::new(self.ask(home, Some(self.zone), timeout).await);
        if outlook.forecast.is_ok() && outlook.dust.is_ok() {
            *lock(&self.last) = Some(Cached { home, uptime, outlook: outlook.clone() });
        }
        outlook
    }

    pub(super) async fn ask(&self, place: Coordinates, zone: Option<Tz>, timeout: Duration) -> Outlook {
        let forecast = within(&*self.clock, timeout, self.forecaster.forecast(place, zone));
        let dust = within(&*self.clock, timeout, self.forecaster.dust(place, zone));
        let (forecast, dust) = join(forecast, dust).await;
        let late = || self.words.weather_late(timeout.as_secs());
        let empty = || self.words.weather_empty();
        let forecast = forecast.unwrap_or_else(|| Err(late()));
        let dust = dust.unwrap_or_else(|| Err(late()));
        let has_values = |hours: &Vec<DustHour>| hours.iter().any(|hour| hour.pm10.or(hour.pm2_5).is_some());
        Outlook {
            forecast: forecast.and_then(|forecast| if forecast.hours.is_empty() { Err(empty()) } else { Ok(forecast) }),
            dust: dust.and_then(|hours| if has_values(&hours) { Ok(hours) } else { Err(empty()) }),
        }
    }
}
