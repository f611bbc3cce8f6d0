//! Rules of repetition as people say them.

use calcard::icalendar::{ICalendarDay, ICalendarFrequency as Frequency, ICalendarRecurrenceRule as Parts};
use chrono::{Datelike, Month, NaiveDate, TimeDelta, Weekday, WeekdaySet};

use super::Words;

words! {
    each_minute() { ko: "매분", en: "every minute" }
    each_hour() { ko: "매시간", en: "every hour" }
    each_day() { ko: "매일", en: "every day" }
    each_week() { ko: "매주", en: "every" }
    each_other_week() { ko: "격주", en: "every other" }
    each_month() { ko: "매달", en: "every month on" }
    each_year() { ko: "매년", en: "every year on" }
    minutes_apart(count) { ko: "{count}분마다", en: "every {count} minutes" }
    hours_apart(count) { ko: "{count}시간마다", en: "every {count} hours" }
    seconds_apart(count) { ko: "{count}초마다", en: "every {count} seconds" }
    days_apart(count) { ko: "{count}일마다", en: "every {count} days" }
    weeks_apart(count) { ko: "{count}주마다", en: "every {count} weeks on" }
    months_apart(count) { ko: "{count}개월마다", en: "every {count} months on" }
    years_apart(count) { ko: "{count}년마다", en: "every {count} years on" }
    on_weekdays() { ko: "평일", en: "weekday" }
    on_weekends() { ko: "주말", en: "weekend day" }
    on_all(days) { ko: "{days}", en: "every {days}" }
    on_set_days() { ko: "정해진 날", en: "set days" }
    last_of_month() { ko: "말일", en: "the last day" }
    days_before_month_end(count) { ko: "말일 {count}일 전", en: "the last day but {count}" }
    last_in_order() { ko: "마지막", en: "the last" }
    last_but(count) { ko: "끝에서 {count}번째", en: "the number {count} from last" }
    if_it_is(days, weekdays) { ko: "{days} 중 {weekdays}", en: "{days} if a {weekdays}" }
    from_date_to_date(first, last) { ko: "{first}–{last}", en: "{first} to {last}" }
    days_of_months(days, months) { ko: "{months} {days}", en: "{days} of {months}" }
    only_in(rule, months) { ko: "{months}에 {rule}", en: "{rule} in {months}" }
}

const WEEKEND: WeekdaySet = WeekdaySet::from_array([Weekday::Sat, Weekday::Sun]);

impl Words {
    /// The days of a rule that begins on `first`, without its times of day or its end: `격주 수요일`.
    pub fn rule(self, rule: &Parts, first: NaiveDate) -> String {
        let interval = rule.interval.unwrap_or(1);
        let period = self.period(rule.freq, interval);
        let months = self.months(rule.bymonth.iter().map(|month| month.month()));
        let said = match rule.freq {
            Frequency::Yearly => return format!("{period} {}", self.days_of_year(rule, first, months)),
            Frequency::Monthly if interval == 1 && months.is_some() => {
                return format!("{} {}", self.each_year(), self.days_of_year(rule, first, months));
            }
            Frequency::Monthly => format!("{period} {}", self.days_of_month(rule, first)),
            Frequency::Weekly if !rule.bysetpos.is_empty() => format!("{period} {}", self.on_set_days()),
            Frequency::Weekly => self.weekly(interval, weekdays(rule).unwrap_or(WeekdaySet::single(first.weekday()))),
            Frequency::Daily if interval == 1 => self.day_filter(rule, first).unwrap_or(period),
            _ => self.day_filter(rule, first).map_or(period.clone(), |days| format!("{days} {period}")),
        };
        months.map_or(said.clone(), |months| self.only_in(said, months))
    }

    /// `30분마다`
    pub fn every(self, gap: TimeDelta) -> String {
        let (frequency, count) = match gap.num_minutes() {
            minutes if minutes % (24 * 60) == 0 => (Frequency::Daily, gap.num_days()),
            minutes if minutes % 60 == 0 => (Frequency::Hourly, gap.num_hours()),
            minutes => (Frequency::Minutely, minutes),
        };
        self.period(frequency, count.try_into().unwrap_or(u16::MAX))
    }

    fn period(self, frequency: Frequency, interval: u16) -> String {
        match (frequency, interval) {
            (Frequency::Secondly, count) => self.seconds_apart(count),
            (Frequency::Minutely, 1) => self.each_minute(),
            (Frequency::Minutely, count) => self.minutes_apart(count),
            (Frequency::Hourly, 1) => self.each_hour(),
            (Frequency::Hourly, count) => self.hours_apart(count),
            (Frequency::Daily, 1) => self.each_day(),
            (Frequency::Daily, count) => self.days_apart(count),
            (Frequency::Weekly, 1) => self.each_week(),
            (Frequency::Weekly, 2) => self.each_other_week(),
            (Frequency::Weekly, count) => self.weeks_apart(count),
            (Frequency::Monthly, 1) => self.each_month(),
            (Frequency::Monthly, count) => self.months_apart(count),
            (Frequency::Yearly, 1) => self.each_year(),
            (Frequency::Yearly, count) => self.years_apart(count),
        }
    }

    fn weekly(self, interval: u16, days: WeekdaySet) -> String {
        match interval {
            1 if days == WeekdaySet::ALL => self.each_day(),
            1 if days == WEEKEND || days == WeekdaySet::ALL.difference(WEEKEND) => self.on_all(self.weekdays(days)),
            _ => format!("{} {}", self.period(Frequency::Weekly, interval), self.weekdays(days)),
        }
    }

    /// The days to which a daily or more frequent rule is limited.
    fn day_filter(self, rule: &Parts, first: NaiveDate) -> Option<String> {
        if rule.bymonthday.is_empty() {
            return weekdays(rule).map(|days| self.weekly(1, days));
        }
        Some(format!("{} {}", self.each_month(), self.days_of_month(rule, first)))
    }

    fn days_of_year(self, rule: &Parts, first: NaiveDate, months: Option<String>) -> String {
        let names_days = !(rule.byday.is_empty() && rule.bymonthday.is_empty());
        let months = months.or_else(|| self.months([first.month() as u8]).filter(|_| !names_days));
        match months {
            Some(months) if rule.byyearday.is_empty() && rule.byweekno.is_empty() => {
                self.days_of_months(self.days_of_month(rule, first), months)
            }
            _ => self.on_set_days(),
        }
    }

    fn days_of_month(self, rule: &Parts, first: NaiveDate) -> String {
        let dates = self.dates(&rule.bymonthday);
        let places = self.listed(rule.bysetpos.iter().map(|place| self.place_in_order(*place)));
        let is_numbered = rule.byday.iter().any(|day| day.ordwk.is_some());
        match (dates, weekdays(rule), places) {
            (None, None, _) => self.day_of_month(first.day() as i8),
            (Some(dates), None, None) => dates,
            (Some(dates), Some(days), None) => self.if_it_is(dates, self.weekdays(days)),
            (None, Some(_), None) if is_numbered => self.numbered_weekdays(&rule.byday),
            (None, Some(days), None) => self.on_all(self.weekdays(days)),
            (None, Some(days), Some(places)) => format!("{places} {}", self.weekdays(days)),
            (Some(dates), days, Some(places)) => {
                let day = self.weekdays(days.unwrap_or(WeekdaySet::ALL));
                self.if_it_is(dates, format!("{places} {day}"))
            }
        }
    }

    /// `1일·7일–13일`
    fn dates(self, days: &[i8]) -> Option<String> {
        let runs = days.chunk_by(|day, next| *day > 0 && day.checked_add(1) == Some(*next));
        self.listed(runs.flat_map(|run| match run {
            [first, _, .., last] => vec![self.from_date_to_date(self.day_of_month(*first), self.day_of_month(*last))],
            _ => run.iter().map(|day| self.day_of_month(*day)).collect(),
        }))
    }

    /// `둘째 토요일, 넷째 토요일`
    fn numbered_weekdays(self, days: &[ICalendarDay]) -> String {
        let said = days.iter().map(|day| {
            let weekday = self.weekdays(WeekdaySet::single(day.weekday.into()));
            match day.ordwk {
                Some(place) => format!("{} {weekday}", self.place_in_order(place.into())),
                None => self.on_all(weekday),
            }
        });
        said.collect::<Vec<_>>().join(", ")
    }

    fn weekdays(self, days: WeekdaySet) -> String {
        let letters = self.listed(days.iter(Weekday::Mon).map(|day| self.weekday_letters(day))).unwrap_or_default();
        match self {
            _ if days == WEEKEND => self.on_weekends(),
            _ if days == WeekdaySet::ALL.difference(WEEKEND) => self.on_weekdays(),
            Self::Korean if days == WeekdaySet::ALL => "날".into(),
            Self::English if days == WeekdaySet::ALL => "day".into(),
            Self::Korean if days.len() == 1 => format!("{letters}요일"),
            _ => letters,
        }
    }

    fn day_of_month(self, day: i8) -> String {
        match (self, day) {
            (_, -1) => self.last_of_month(),
            (_, ..-1) => self.days_before_month_end(-1 - day),
            (Self::Korean, _) => format!("{day}일"),
            (Self::English, _) => self.place_in_order(day.into()),
        }
    }

    fn place_in_order(self, place: i32) -> String {
        match (self, place) {
            (_, -1) => self.last_in_order(),
            (_, ..-1) => self.last_but(place.unsigned_abs()),
            (Self::Korean, 1..=5) => ["첫째", "둘째", "셋째", "넷째", "다섯째"][place as usize - 1].into(),
            (Self::Korean, _) => format!("{place}번째"),
            (Self::English, 1 | 21 | 31) => format!("the {place}st"),
            (Self::English, 2 | 22) => format!("the {place}nd"),
            (Self::English, 3 | 23) => format!("the {place}rd"),
            (Self::English, _) => format!("the {place}th"),
        }
    }

    fn months(self, months: impl IntoIterator<Item = u8>) -> Option<String> {
        self.listed(months.into_iter().map(|number| match (self, Month::try_from(number)) {
            (Self::English, Ok(month)) => month.name().into(),
            _ => format!("{number}월"),
        }))
    }

    /// `None` if there is nothing to list.
    fn listed(self, items: impl Iterator<Item = String>) -> Option<String> {
        let items: Vec<_> = items.collect();
        (!items.is_empty()).then(|| items.join(if self == Self::Korean { "·" } else { ", " }))
    }
}

fn weekdays(rule: &Parts) -> Option<WeekdaySet> {
    let days: WeekdaySet = rule.byday.iter().map(|day| Weekday::from(day.weekday)).collect();
    (!days.is_empty()).then_some(days)
}
