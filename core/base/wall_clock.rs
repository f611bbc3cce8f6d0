//! Local times, across changes of the clocks.

use chrono::{DateTime, NaiveDateTime, Offset, TimeDelta, TimeZone, Utc};
use chrono_tz::Tz;

/// More than any change of the clocks.
pub const CLOCK_CHANGE: TimeDelta = TimeDelta::hours(3);

/// As RFC 5545 has it: a time that comes twice is the first, and a skipped one keeps the offset from before the gap.
pub fn instant(zone: Tz, local: NaiveDateTime) -> DateTime<Utc> {
    match zone.from_local_datetime(&local).earliest() {
        Some(time) => time.to_utc(),
        None => (local - zone.offset_from_utc_datetime(&(local - TimeDelta::days(1))).fix()).and_utc(),
    }
}
