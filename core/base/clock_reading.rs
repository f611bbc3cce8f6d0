//! What those who post at set times must know of a wall clock that can be wrong.

use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};

use super::Clock;

/// What is posted this long after its time says that it is late.
pub const LATE: TimeDelta = TimeDelta::minutes(1);

/// Both clocks at one moment.
#[derive(Clone, Copy)]
pub struct ClockReading {
    pub wall: DateTime<Utc>,
    uptime: Duration,
}

impl ClockReading {
    /// The start of 2026. A clock that shows less has not been set since the Pi booted.
    pub const EARLIEST: DateTime<Utc> = DateTime::from_timestamp(1_767_225_600, 0).unwrap();
    /// A sleeper is woken by a clock that jumps forward, but has to look for one that went back.
    pub const CHECK: Duration = Duration::from_secs(60);

    pub fn of(clock: &dyn Clock) -> Self {
        Self { wall: clock.now(), uptime: clock.uptime() }
    }

    /// The wall clock has gone back since `earlier`.
    pub fn is_behind(self, earlier: Self) -> bool {
        earlier.wall + (self.uptime - earlier.uptime) - self.wall > LATE
    }

    pub async fn gone_back(self, clock: &dyn Clock) {
        while !Self::of(clock).is_behind(self) {
            clock.sleep(Self::CHECK).await;
        }
    }
}
