//! Telling the model the time, which stays out of the system prompt so that the prompt can be cached.

use std::sync::Arc;

use chrono::{DateTime, TimeDelta, Utc};
use chrono_tz::Tz;

use crate::base::Clock;
use crate::words::Words;

/// A time that the model was told longer ago than this would mislead it: "in ten minutes", "tomorrow".
pub const STALE_TIME: TimeDelta = TimeDelta::minutes(5);

#[derive(Clone)]
pub struct TimeNotes {
    pub clock: Arc<dyn Clock>,
    pub zone: Tz,
    pub words: Words,
}

impl TimeNotes {
    pub fn now(&self) -> DateTime<Utc> {
        self.clock.now()
    }

    pub fn in_words(&self, time: DateTime<Utc>) -> String {
        self.words.date_time(time.with_timezone(&self.zone).naive_local())
    }

    pub fn now_in_words(&self) -> String {
        format!("Now: {}", self.in_words(self.now()))
    }
}
