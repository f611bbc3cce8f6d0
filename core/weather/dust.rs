//! Fine dust in Korea's four grades, which go by a day's mean.

use chrono::NaiveDate;

use super::port::DustHour;
use crate::words::Words;

/// The highest values that are good, moderate and bad.
const PM10_LIMITS: [i64; 3] = [30, 80, 150];
const PM2_5_LIMITS: [i64; 3] = [15, 35, 75];
/// A forecast ends in the middle of a day, and a few night hours don't stand for it.
const FEWEST_HOURS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    Good,
    Moderate,
    Bad,
    VeryBad,
}

/// One size of particle over one day.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level {
    pub mean: i64,
    pub grade: Grade,
    /// The grade of the worst hour, if that is bad and worse than the day's.
    pub peak: Option<Grade>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dust {
    pub pm10: Option<Level>,
    pub pm2_5: Option<Level>,
}

impl Dust {
    pub fn on(day: NaiveDate, hours: &[DustHour]) -> Self {
        let hours = || hours.iter().filter(|hour| hour.start.date() == day);
        Self {
            pm10: Level::of(hours().filter_map(|hour| hour.pm10).collect(), PM10_LIMITS),
            pm2_5: Level::of(hours().filter_map(|hour| hour.pm2_5).collect(), PM2_5_LIMITS),
        }
    }

    /// The worse of the two, which is how Korea's forecast names a day.
    pub fn grade(self) -> Option<Grade> {
        self.pm10.into_iter().chain(self.pm2_5).map(|level| level.grade).max()
    }
}

impl Level {
    fn of(values: Vec<f64>, limits: [i64; 3]) -> Option<Self> {
        if values.len() < FEWEST_HOURS {
            return None;
        }
        let mean = (values.iter().sum::<f64>() / values.len() as f64).round() as i64;
        let grade = Grade::of(mean, limits);
        let worst = values.iter().map(|value| Grade::of(value.round() as i64, limits)).max();
        Some(Self { mean, grade, peak: worst.filter(|worst| *worst > grade.max(Grade::Moderate)) })
    }

    /// `보통(한때 나쁨)`
    pub fn in_words(self, words: Words) -> String {
        let grade = self.grade.in_words(words);
        self.peak.map_or(grade.clone(), |peak| words.dust_at_times(grade, peak.in_words(words)))
    }
}

impl Grade {
    fn of(value: i64, limits: [i64; 3]) -> Self {
        let exceeded = limits.into_iter().filter(|limit| value > *limit).count();
        [Self::Good, Self::Moderate, Self::Bad, Self::VeryBad][exceeded]
    }

    pub fn in_words(self, words: Words) -> String {
        match self {
            Self::Good => words.dust_good(),
            Self::Moderate => words.dust_moderate(),
            Self::Bad => words.dust_bad(),
            Self::VeryBad => words.dust_very_bad(),
        }
    }
}
