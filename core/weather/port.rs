//! What a weather service is asked, and what it answers.

use std::fmt;

use async_trait::async_trait;
use chrono::{NaiveDateTime, TimeDelta};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};

/// With no `zone`, times are those of the place itself. An error is its cause, in none of the service's words.
#[async_trait]
pub trait Forecaster: Send + Sync {
    /// The hours from the start of today.
    async fn forecast(&self, place: Coordinates, zone: Option<Tz>) -> Result<Forecast, String>;

    async fn dust(&self, place: Coordinates, zone: Option<Tz>) -> Result<Vec<DustHour>, String>;
}

/// In hundredths of a degree, about a kilometre, so that no service learns which house it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coordinates {
    latitude: i32,
    longitude: i32,
}

impl Coordinates {
    /// `None` if there is no such place.
    pub fn new(latitude: f64, longitude: f64) -> Option<Self> {
        let hundredths = |degrees: f64| (degrees * 100.0).round() as i32;
        let exists = latitude.abs() <= 90.0 && longitude.abs() <= 180.0;
        exists.then(|| Self { latitude: hundredths(latitude), longitude: hundredths(longitude) })
    }

    /// Latitude and longitude, with two decimals.
    pub fn written(self) -> [String; 2] {
        [self.latitude, self.longitude].map(|hundredths| format!("{:.2}", f64::from(hundredths) / 100.0))
    }
}

impl fmt::Display for Coordinates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written().join(", "))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Forecast {
    /// Of its times, from UTC.
    pub offset: TimeDelta,
    /// In order.
    pub hours: Vec<Hour>,
}

/// The hour that begins at `start`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hour {
    pub start: NaiveDateTime,
    pub celsius: f64,
    pub sky: Option<Sky>,
    /// Of rain or snow, in percent.
    pub chance: Option<f64>,
    pub millimetres: Option<f64>,
}

/// From the mildest to the harshest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sky {
    Clear,
    PartlyCloudy,
    Overcast,
    Fog,
    Drizzle,
    Rain,
    Snow,
    Thunder,
}

/// In micrograms to the cubic metre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DustHour {
    pub start: NaiveDateTime,
    pub pm10: Option<f64>,
    pub pm2_5: Option<f64>,
}
