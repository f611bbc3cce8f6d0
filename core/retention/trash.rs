//! When a day's folder in the trash is erased.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

const DAYS_KEPT: i64 = 30;
/// A longer gap between two sweeps may be a wrong clock, and counts as one day.
const LONGEST_BELIEVED_GAP: i64 = 7;

/// How many days each folder has waited, counted from sweep to sweep.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TrashAges {
    last_sweep: NaiveDate,
    /// By the day after which the folder is named. One whose disk is unplugged goes on ageing.
    ages: BTreeMap<NaiveDate, i64>,
}

impl TrashAges {
    /// For a home that has no count yet. `last_used` is the last day that its trash is known to have seen.
    pub fn starting(last_used: NaiveDate) -> Self {
        Self { last_sweep: last_used, ages: BTreeMap::new() }
    }

    /// Counts the days up to `today`, and gives those of the folders `found` that have waited long enough.
    pub fn sweep(&mut self, today: NaiveDate, found: &BTreeSet<NaiveDate>) -> BTreeSet<NaiveDate> {
        let passed = match (today - self.last_sweep).num_days() {
            ..0 => 0,
            gap @ 0..=LONGEST_BELIEVED_GAP => gap,
            _ => 1,
        };
        self.ages.values_mut().for_each(|age| *age += passed);
        let believed_today = self.last_sweep.min(today) + chrono::TimeDelta::days(passed);
        for &day in found {
            self.ages.entry(day).or_insert((believed_today - day).num_days().max(0));
        }
        self.last_sweep = today;
        let expired: BTreeSet<_> = self.ages.iter().filter(|(_, age)| **age > DAYS_KEPT).map(|(day, _)| *day).collect();
        self.ages.retain(|day, _| !expired.contains(day));
        expired.intersection(found).copied().collect()
    }
}

#[cfg(test)]
mod tests {
    use chrono::TimeDelta;

    use super::*;

    /// Sweeps on each of these days, and gives the first on which the folder of day `named` is erased.
    fn erased_on(named: i64, sweeps: impl IntoIterator<Item = i64>) -> Option<i64> {
        let day = |number| NaiveDate::from_ymd_opt(2027, 3, 5).unwrap() + TimeDelta::days(number);
        let mut ages = TrashAges::starting(day(0));
        sweeps.into_iter().find(|today| !ages.sweep(day(*today), &[day(named)].into()).is_empty())
    }

    #[test]
    fn a_folder_waits_30_days() {
        assert_eq!(erased_on(0, 0..), Some(31));
        assert_eq!(erased_on(0, (0..).step_by(7)), Some(35));
        assert_eq!(erased_on(-31, 0..), Some(0));
    }

    #[test]
    fn starts_with_the_clock_a_year_ahead_cost_a_day() {
        assert_eq!(erased_on(0, [365, 365, 365].into_iter().chain(0..)), Some(30));
    }

    #[test]
    fn what_was_trashed_under_a_wrong_date_waits_as_long_as_the_rest() {
        assert_eq!(erased_on(365, [365].into_iter().chain(0..)), Some(31));
        assert_eq!(erased_on(-365, [-365].into_iter().chain(0..)), Some(30));
    }
}
