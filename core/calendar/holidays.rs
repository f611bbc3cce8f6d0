//! Public holidays: the shipped table, and the household's amendments to it.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use chrono::{Datelike, NaiveDate};

use crate::words::Words;

/// From python-holidays. docs/calendar.md has the command that writes it.
const KOREAN: &str = include_str!("holidays.txt");
const KOREAN_YEARS: RangeInclusive<i32> = 2020..=2050;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Holiday {
    pub day: NaiveDate,
    /// `한국어 | English`, or one name for both.
    names: String,
}

impl Holiday {
    pub fn name(&self, words: Words) -> &str {
        match (self.names.split_once('|'), words) {
            (Some((name, _)), Words::Korean) | (Some((_, name)), Words::English) => name.trim(),
            (None, _) => &self.names,
        }
    }
}

/// The holidays of some days.
pub struct Holidays {
    days: Range<NaiveDate>,
    names: BTreeMap<NaiveDate, String>,
}

impl Holidays {
    pub fn none(days: Range<NaiveDate>) -> Self {
        Self { days, names: BTreeMap::new() }
    }

    /// Adds Korea's, and returns the years that the table covers if the days go beyond them.
    pub fn add_korean(&mut self) -> Option<RangeInclusive<i32>> {
        let (from, to) = (self.days.start.to_string(), self.days.end.to_string());
        // The lines are in order, and a date sorts as its text does.
        let lines = KOREAN.lines().skip_while(|line| **line < *from).take_while(|line| **line < *to);
        lines.filter_map(entry).for_each(|(day, names)| self.set(day, names));
        let covered = |day: NaiveDate| KOREAN_YEARS.contains(&day.year());
        (!covered(self.days.start) || !self.days.end.pred_opt().is_some_and(covered)).then_some(KOREAN_YEARS)
    }

    /// Follows lines of `DAY NAME`, where a day alone is no holiday. Returns the number of the first that it can't read.
    pub fn amend(&mut self, text: &str) -> Option<usize> {
        let mut unread = None;
        for (number, line) in (1..).zip(text.lines().map(str::trim)) {
            match entry(line) {
                Some((day, names)) => self.set(day, names),
                None if line.is_empty() || line.starts_with('#') => {}
                None => unread = unread.or(Some(number)),
            }
        }
        unread
    }

    pub fn into_vec(self) -> Vec<Holiday> {
        self.names.into_iter().map(|(day, names)| Holiday { day, names }).collect()
    }

    fn set(&mut self, day: NaiveDate, names: &str) {
        if names.is_empty() {
            self.names.remove(&day);
        } else if self.days.contains(&day) {
            self.names.insert(day, names.into());
        }
    }
}

fn entry(line: &str) -> Option<(NaiveDate, &str)> {
    let (day, names) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    Some((day.parse().ok().filter(|day: &NaiveDate| day.year() >= 1000)?, names.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holidays(from: &str, to: &str) -> Holidays {
        Holidays::none(from.parse().unwrap()..to.parse().unwrap())
    }

    fn named(holidays: Holidays) -> Vec<String> {
        holidays.into_vec().iter().map(|holiday| format!("{} {}", holiday.day, holiday.name(Words::Korean))).collect()
    }

    #[test]
    fn substitute_days_are_holidays() {
        let mut may = holidays("2027-05-01", "2027-05-05");
        assert_eq!(may.add_korean(), None);
        assert_eq!(named(may), ["2027-05-01 노동절", "2027-05-03 노동절 대체 휴일"]);
    }

    #[test]
    fn the_table_covers_the_years_that_it_claims() {
        let days: Vec<_> = KOREAN.lines().map(|line| entry(line).unwrap().0).collect();
        assert!(days.is_sorted());
        assert_eq!(days[0].year()..=days.last().unwrap().year(), KOREAN_YEARS);
        assert_eq!(holidays("2050-12-01", "2051-01-01").add_korean(), None);
        assert_eq!(holidays("2050-12-01", "2051-01-02").add_korean(), Some(KOREAN_YEARS));
    }

    #[test]
    fn the_household_adds_and_removes_days_around_a_bad_line() {
        let mut may = holidays("2027-05-01", "2027-05-05");
        may.add_korean();
        assert_eq!(
            may.amend("# 우리 집\n2027-05-01\n5월 2일 휴가\n\n2027-05-04\t임시공휴일\n2027-06-01 먼 날"),
            Some(3)
        );
        assert_eq!(named(may), ["2027-05-03 노동절 대체 휴일", "2027-05-04 임시공휴일"]);
    }
}
