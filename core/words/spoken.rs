//! Days and times as people say them.

use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime, Timelike, Weekday};

use super::Words;

impl Words {
    /// `오늘 밤 9시`
    pub fn spoken(self, local: NaiveDateTime, today: NaiveDate) -> String {
        format!("{} {}", self.spoken_day(local.date(), today), self.spoken_time(local.time()))
    }

    /// `내일`, or `3월 5일(금)` for a day that has no such word.
    pub fn spoken_day(self, day: NaiveDate, today: NaiveDate) -> String {
        let word = match (self, (day - today).num_days()) {
            (Self::Korean, -1) => "어제",
            (Self::Korean, 0) => "오늘",
            (Self::Korean, 1) => "내일",
            (Self::English, -1) => "yesterday",
            (Self::English, 0) => "today",
            (Self::English, 1) => "tomorrow",
            _ => return self.brief_date(day, today),
        };
        word.into()
    }

    /// `3월 5일(금)`, with the year if it is not that of `today`.
    pub fn brief_date(self, day: NaiveDate, today: NaiveDate) -> String {
        let weekday = self.weekday_letters(day.weekday());
        match (self, day.year() == today.year()) {
            (Self::Korean, true) => format!("{}({weekday})", day.format("%-m월 %-d일")),
            (Self::Korean, false) => format!("{}({weekday})", day.format("%Y년 %-m월 %-d일")),
            (Self::English, true) => day.format("%a %-d %b").to_string(),
            (Self::English, false) => day.format("%a %-d %b %Y").to_string(),
        }
    }

    /// `오전 8시 30분`
    pub fn spoken_time(self, time: NaiveTime) -> String {
        let form = match (self, time.minute()) {
            (Self::English, 0) => return time.format("%-I %p").to_string(),
            (Self::English, _) => return self.time(time),
            (Self::Korean, 0) => "%-I시",
            (Self::Korean, _) => "%-I시 %-M분",
        };
        let part_of_day = match time.hour() {
            // Not 밤 12시, which is heard as the end of the day.
            0..=5 => "새벽",
            6..=11 => "오전",
            12 => "낮",
            13..=17 => "오후",
            18..=20 => "저녁",
            _ => "밤",
        };
        format!("{part_of_day} {}", time.format(form))
    }

    /// `금` or `Fri`
    pub fn weekday_letters(self, weekday: Weekday) -> String {
        match self {
            Self::Korean => ["월", "화", "수", "목", "금", "토", "일"][weekday.num_days_from_monday() as usize].into(),
            Self::English => weekday.to_string(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_read_as_people_say_them() {
        let cases = [
            ("2027-03-05T21:00:00", "오늘 밤 9시", "today 9 PM"),
            ("2027-03-06T08:30:00", "내일 오전 8시 30분", "tomorrow 8:30 AM"),
            ("2027-03-07T12:00:00", "3월 7일(일) 낮 12시", "Sun 7 Mar 12 PM"),
            ("2028-01-03T00:05:00", "2028년 1월 3일(월) 새벽 12시 5분", "Mon 3 Jan 2028 12:05 AM"),
        ];
        for (local, korean, english) in cases {
            let said = |words: Words| words.spoken(local.parse().unwrap(), "2027-03-05".parse().unwrap());
            assert_eq!([said(Words::Korean), said(Words::English)], [korean, english]);
        }
    }
}
