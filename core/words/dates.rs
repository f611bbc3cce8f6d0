//! Local dates and times as people write them.

use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime, Timelike};

use super::Words;

const KOREAN_WEEKDAYS: [&str; 7] = ["월", "화", "수", "목", "금", "토", "일"];

impl Words {
    /// `2027년 3월 5일 금요일`
    pub fn date(self, day: NaiveDate) -> String {
        match self {
            Self::Korean => {
                let weekday = KOREAN_WEEKDAYS[day.weekday().num_days_from_monday() as usize];
                format!("{} {weekday}요일", day.format("%Y년 %-m월 %-d일"))
            }
            Self::English => day.format("%A %-d %B %Y").to_string(),
        }
    }

    /// `오전 7:30`
    pub fn time(self, time: NaiveTime) -> String {
        match self {
            Self::Korean => {
                let half = if time.hour() < 12 { "오전" } else { "오후" };
                format!("{half} {}", time.format("%-I:%M"))
            }
            Self::English => time.format("%-I:%M %p").to_string(),
        }
    }

    /// `2027년 3월 5일 금요일 오전 7:30`
    pub fn date_time(self, local: NaiveDateTime) -> String {
        format!("{} {}", self.date(local.date()), self.time(local.time()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_read_as_people_write_them() {
        let check = |words: Words, local: &str, said| assert_eq!(words.date_time(local.parse().unwrap()), said);
        check(Words::Korean, "2027-03-05T07:30:00", "2027년 3월 5일 금요일 오전 7:30");
        check(Words::Korean, "2027-03-07T12:05:00", "2027년 3월 7일 일요일 오후 12:05");
        check(Words::English, "2027-03-05T00:00:00", "Friday 5 March 2027 12:00 AM");
    }
}
