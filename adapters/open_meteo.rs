//! Open-Meteo's forecasts of weather and air quality, which need no key.

use std::time::Duration;

use async_trait::async_trait;
use chrono::{NaiveDateTime, TimeDelta};
use chrono_tz::Tz;
use serde::Deserialize;
use u1z_core::weather::{Coordinates, DustHour, Forecast, Forecaster, Hour, Sky};
use url::Url;

use crate::http::{Http, body, cause};

const WEATHER_HOST: &str = "https://api.open-meteo.com";
const AIR_HOST: &str = "https://air-quality-api.open-meteo.com";
const TIMEOUT: Duration = Duration::from_secs(30);
const LARGEST_ANSWER: usize = 1 << 20;

pub struct OpenMeteo {
    /// Stands for both hosts.
    base: Option<Url>,
    http: Http,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Answer {
    utc_offset_seconds: i32,
    hourly: Hourly,
}

/// A column for each variable, with null where the model has no value.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Hourly {
    time: Vec<String>,
    temperature_2m: Vec<Option<f64>>,
    weather_code: Vec<Option<f64>>,
    precipitation_probability: Vec<Option<f64>>,
    precipitation: Vec<Option<f64>>,
    pm10: Vec<Option<f64>>,
    pm2_5: Vec<Option<f64>>,
}

impl OpenMeteo {
    pub fn new(base: Option<Url>, http: Http) -> Self {
        Self { base, http }
    }

    async fn get(&self, host: &str, request: &str, place: Coordinates, zone: Option<Tz>) -> Result<Answer, String> {
        let host = self.base.as_ref().map_or(host, |base| base.as_str().trim_end_matches('/'));
        let [latitude, longitude] = place.written();
        let zone = zone.map_or("auto", |zone| zone.name());
        let more = [("latitude", &*latitude), ("longitude", &longitude), ("timezone", zone)];
        let url = Url::parse_with_params(&format!("{host}{request}"), more).map_err(|error| error.to_string())?;
        let sent = async { self.http.client()?.get(url).timeout(TIMEOUT).send().await };
        let response = sent.await.map_err(|error| cause(&error.without_url()))?;
        if !response.status().is_success() {
            return Err(format!("HTTP {}", response.status().as_u16()));
        }
        // The parser's own message would quote the answer.
        serde_json::from_slice(&body(response, LARGEST_ANSWER).await?).map_err(|_| "unreadable answer".into())
    }
}

#[async_trait]
impl Forecaster for OpenMeteo {
    async fn forecast(&self, place: Coordinates, zone: Option<Tz>) -> Result<Forecast, String> {
        let request =
            "/v1/forecast?forecast_days=10&hourly=temperature_2m,weather_code,precipitation_probability,precipitation";
        let Answer { utc_offset_seconds, hourly } = self.get(WEATHER_HOST, request, place, zone).await?;
        let hours = hourly.rows().filter_map(|(row, start)| {
            Some(Hour {
                start,
                celsius: cell(&hourly.temperature_2m, row)?,
                sky: cell(&hourly.weather_code, row).and_then(sky),
                // A row has what fell in the hour before its time.
                chance: cell(&hourly.precipitation_probability, row + 1),
                millimetres: cell(&hourly.precipitation, row + 1),
            })
        });
        Ok(Forecast { offset: TimeDelta::seconds(utc_offset_seconds.into()), hours: hours.collect() })
    }

    async fn dust(&self, place: Coordinates, zone: Option<Tz>) -> Result<Vec<DustHour>, String> {
        let hourly = self.get(AIR_HOST, "/v1/air-quality?forecast_days=5&hourly=pm10,pm2_5", place, zone).await?.hourly;
        let hour = |(row, start)| DustHour { start, pm10: cell(&hourly.pm10, row), pm2_5: cell(&hourly.pm2_5, row) };
        Ok(hourly.rows().map(hour).collect())
    }
}

impl Hourly {
    fn rows(&self) -> impl Iterator<Item = (usize, NaiveDateTime)> {
        let times = self.time.iter().map(|time| NaiveDateTime::parse_from_str(time, "%Y-%m-%dT%H:%M"));
        times.enumerate().filter_map(|(row, time)| Some((row, time.ok()?)))
    }
}

fn cell(column: &[Option<f64>], row: usize) -> Option<f64> {
    *column.get(row)?
}

/// From a WMO weather code.
fn sky(code: f64) -> Option<Sky> {
    Some(match code as u8 {
        0 | 1 => Sky::Clear,
        2 => Sky::PartlyCloudy,
        3 => Sky::Overcast,
        45 | 48 => Sky::Fog,
        51..=57 => Sky::Drizzle,
        61..=67 | 80..=82 => Sky::Rain,
        71..=77 | 85 | 86 => Sky::Snow,
        95..=99 => Sky::Thunder,
        _ => return None,
    })
}
