//! Dates of the Korean lunar calendar, which differs from the Chinese one in some years.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use chrono::NaiveDate;
use icu_calendar::Date;
use icu_calendar::cal::KoreanTraditional;
use icu_calendar::types::Month;

use crate::words::Words;

pub const YEARS: RangeInclusive<i32> = 1900..=2100;

/// Written `2027-01-15`, or `2025-L06-10` in a leap month.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LunarDate {
    pub year: i32,
    month: u8,
    leap: bool,
    day: u8,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a lunar date from 1900 to 2100 like 2027-01-15, or 2025-L06-10 in a leap month")]
pub struct BadLunarDate(String);

impl LunarDate {
    /// `매년 음력 1월 15일`
    pub fn in_words(self, years_apart: usize, words: Words) -> String {
        let period = if years_apart == 1 { words.each_year() } else { words.years_apart(years_apart) };
        let date = if self.leap {
            words.leap_lunar_date(self.month, self.day)
        } else {
            words.lunar_date(self.month, self.day)
        };
        format!("{period} {date}")
    }

    /// `None` if its year has no such leap month, or its month no 30th.
    pub fn solar(self) -> Option<NaiveDate> {
        let month = if self.leap { Month::leap(self.month) } else { Month::new(self.month) };
        let date = Date::try_new(self.year.into(), month, self.day, KoreanTraditional::new()).ok()?;
        NaiveDate::from_num_days_from_ce_opt(date.to_rata_die().to_i64_date().try_into().ok()?)
    }

    /// The day on which it is kept in a lunar year: a missing 30th on the 29th, and a missing leap month in the plain one.
    pub fn anniversary(self, year: i32) -> Option<NaiveDate> {
        let in_month = |leap| [self.day, 29].into_iter().find_map(|day| Self { year, leap, day, ..self }.solar());
        in_month(self.leap).or_else(|| in_month(false))
    }
}

impl FromStr for LunarDate {
    type Err = BadLunarDate;

    fn from_str(text: &str) -> Result<Self, BadLunarDate> {
        const LEAP_MARKS: [char; 3] = ['L', 'l', '윤'];
        let parse = || {
            let (year, rest) = text.split_once('-')?;
            let (month, day) = rest.split_once('-')?;
            let (leap, month) = (month.contains(LEAP_MARKS), month.trim_matches(LEAP_MARKS).parse().ok()?);
            Some(Self { year: year.parse().ok()?, month, leap, day: day.parse().ok()? })
        };
        parse()
            .filter(|date| YEARS.contains(&date.year) && (1..=12).contains(&date.month) && (1..=30).contains(&date.day))
            .ok_or_else(|| BadLunarDate(text.into()))
    }
}

impl fmt::Display for LunarDate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}{:02}-{:02}", self.year, if self.leap { "L" } else { "" }, self.month, self.day)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(lunar: &str, year: i32, solar: &str) {
        let date: LunarDate = lunar.parse().unwrap();
        assert_eq!(date.anniversary(year), solar.parse().ok(), "{lunar} in {year}");
    }

    #[test]
    fn new_year_2027_is_a_day_later_than_in_china() {
        check("2027-01-01", 2027, "2027-02-07");
    }

    #[test]
    fn a_leap_month_is_used_only_by_dates_in_one() {
        check("2025-L06-10", 2025, "2025-08-03");
        check("2025-06-10", 2025, "2025-07-04");
        check("2025-윤06-10", 2026, "2026-07-23");
    }

    #[test]
    fn a_missing_thirtieth_is_kept_on_the_twenty_ninth() {
        check("2023-12-30", 2023, "2024-02-09");
        check("2023-12-30", 2024, "2025-01-28");
        assert_eq!("2024-12-30".parse::<LunarDate>().unwrap().solar(), None);
    }

    #[test]
    fn impossible_dates_are_refused() {
        for text in ["2027-13-01", "2027-01-31", "1899-01-01", "01-15", "2027-00-10"] {
            assert!(text.parse::<LunarDate>().is_err(), "{text}");
        }
    }
}
