//! How far back u1z answers what it missed.

use chrono::{DateTime, TimeDelta, Utc};

/// An older request has been dealt with some other way, and acting on it now would surprise its sender.
const OLDEST_ANSWERED: TimeDelta = TimeDelta::hours(24);

/// `earliest` is the home's first start, or its last restore.
pub fn answer_missed_since(earliest: DateTime<Utc>, now: DateTime<Utc>) -> DateTime<Utc> {
    earliest.max(now - OLDEST_ANSWERED)
}
