//! The end of a rule, on the household's clock.

use calcard::common::PartialDateTime;
use chrono::NaiveDateTime;
use chrono_tz::Tz;

use super::rule::{Rule, stamp};
use super::zone::Zone;
use crate::base::instant;
use crate::calendar::when::{When, all_time};

impl Rule {
    /// The last start that UNTIL allows a series that begins like `start`.
    pub fn last_start(&self, zone: Tz, start: When) -> Option<NaiveDateTime> {
        Zone::Named(zone).last_start(self, start.is_day())
    }

    /// With UNTIL in the form that RFC 5545 asks for beside that start.
    pub fn fitted(&self, start: When, zone: Tz) -> Self {
        self.with_until(self.last_start(zone, start).map(|local| match start {
            When::Day(_) => PartialDateTime { hour: None, minute: None, second: None, ..stamp(local) },
            When::Time(_) => {
                let utc = instant(zone, local).min(all_time().end).naive_utc();
                PartialDateTime { tz_hour: Some(0), tz_minute: Some(0), ..stamp(utc) }
            }
        }))
    }
}
