//! A day's weather, from its hours.

use std::ops::Range;

use chrono::{NaiveDate, NaiveDateTime, TimeDelta, Timelike};

use super::port::{Hour, Sky};
use crate::words::Words;

/// In percent.
const LIKELY: f64 = 50.0;
const DAYTIME: Range<u32> = 7..19;

#[derive(Clone, Debug, PartialEq)]
pub struct Day {
    pub low: i64,
    pub high: i64,
    pub sky: Option<Sky>,
    /// The highest of any hour, in percent.
    pub chance: Option<i64>,
    pub millimetres: f64,
    /// When rain or snow is expected.
    pub wet: Vec<Range<NaiveDateTime>>,
}

impl Day {
    /// Rain that was over by `now` is left out: nobody needs an umbrella for it. `None` beyond the forecast.
    pub fn of(day: NaiveDate, hours: &[Hour], now: NaiveDateTime) -> Option<Self> {
        let hours: Vec<_> = hours.iter().filter(|hour| hour.start.date() == day).collect();
        let coming: Vec<_> = hours.iter().copied().filter(|hour| hour.end() > now).collect();
        let degrees = || hours.iter().map(|hour| hour.celsius.round() as i64);
        let mut wet: Vec<Range<NaiveDateTime>> = Vec::new();
        for hour in coming.iter().filter(|hour| hour.is_wet()) {
            match wet.last_mut().filter(|spell| spell.end == hour.start) {
                Some(spell) => spell.end = hour.end(),
                None => wet.push(hour.start..hour.end()),
            }
        }
        Some(Self {
            low: degrees().min()?,
            high: degrees().max()?,
            sky: sky(&coming),
            chance: coming.iter().filter_map(|hour| hour.chance).map(|chance| chance.round() as i64).max(),
            millimetres: coming.iter().filter_map(|hour| hour.millimetres).sum(),
            wet,
        })
    }
}

/// Whatever falls, or else the usual sky of the daytime: one cloudy hour doesn't make a cloudy day.
fn sky(hours: &[&Hour]) -> Option<Sky> {
    let harshest = hours.iter().filter_map(|hour| hour.sky).max()?;
    let daytime = hours.iter().filter(|hour| DAYTIME.contains(&hour.start.hour()));
    let mut skies: Vec<_> = daytime.filter_map(|hour| hour.sky).collect();
    skies.sort();
    let usual = skies.get(skies.len() / 2).filter(|_| !harshest.is_wet());
    Some(*usual.unwrap_or(&harshest))
}

impl Hour {
    pub(super) fn end(&self) -> NaiveDateTime {
        self.start + TimeDelta::hours(1)
    }

    fn is_wet(&self) -> bool {
        self.millimetres.is_some_and(|amount| amount > 0.0) || self.chance.is_some_and(|chance| chance >= LIKELY)
    }
}

impl Sky {
    fn is_wet(self) -> bool {
        self >= Self::Drizzle
    }

    pub(super) fn symbol(self) -> &'static str {
        match self {
            Self::Clear => "☀️",
            Self::PartlyCloudy => "⛅",
            Self::Overcast => "☁️",
            Self::Fog => "🌫️",
            Self::Drizzle | Self::Rain => "🌧️",
            Self::Snow => "🌨️",
            Self::Thunder => "⛈️",
        }
    }

    pub(super) fn in_words(self, words: Words) -> String {
        match self {
            Self::Clear => words.sky_clear(),
            Self::PartlyCloudy => words.sky_partly_cloudy(),
            Self::Overcast => words.sky_overcast(),
            Self::Fog => words.sky_fog(),
            Self::Drizzle => words.sky_drizzle(),
            Self::Rain => words.sky_rain(),
            Self::Snow => words.sky_snow(),
            Self::Thunder => words.sky_thunder(),
        }
    }
}
