//! The household's wall clock and its public holidays.

use std::collections::BTreeSet;
use std::ops::Range;

use chrono::{DateTime, NaiveDate, NaiveDateTime, Utc};
use chrono_tz::Tz;

use crate::base::instant;

type HolidayDates = Box<dyn Fn(Range<NaiveDate>) -> BTreeSet<NaiveDate> + Send + Sync>;

pub struct LocalTime {
    pub zone: Tz,
    /// The public holidays among some days.
    pub holidays: HolidayDates,
}

impl LocalTime {
    pub(super) fn local(&self, time: DateTime<Utc>) -> NaiveDateTime {
        time.with_timezone(&self.zone).naive_local()
    }

    pub(super) fn instant(&self, local: NaiveDateTime) -> DateTime<Utc> {
        instant(self.zone, local)
    }
}
