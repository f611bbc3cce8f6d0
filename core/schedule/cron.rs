//! A cron line as rules for the calendar's engine. croner only reads it.

use chrono::{NaiveDateTime, NaiveTime};
use croner::parser::{CronParser, Seconds, Year};
use croner::{CronComponent, CronPattern};

use super::repeat::Repeat;

// The flags that croner sets on a field's values, which it does not export.
const LAST: u8 = 1 << 6;
const NEAREST_WEEKDAY: u8 = 1 << 7;
/// The flag of `#n` is `1 << n`.
const NTH: [u8; 5] = [1, 2, 3, 4, 5];

const WEEKDAYS: [&str; 8] = ["SU", "MO", "TU", "WE", "TH", "FR", "SA", "SU"];
const WORKING_WEEK: &str = "MO,TU,WE,TH,FR";

impl Repeat {
    /// # Errors
    /// Why it is no five-field cron line, for the model.
    pub fn from_cron(line: &str, start: NaiveDateTime) -> Result<Self, String> {
        let bad = |cause: String| format!("Bad `cron` ({cause}). Give five fields: minute hour day month weekday.");
        let parser = CronParser::builder().seconds(Seconds::Disallowed).year(Year::Disallowed).build();
        let pattern = parser.parse(line).map_err(|cause| bad(cause.to_string()))?.pattern;
        let mut times = Vec::new();
        for hour in pattern.hours.values() {
            let at = |minute: u16| NaiveTime::from_hms_opt(hour.into(), minute.into(), 0);
            times.extend(pattern.minutes.values().into_iter().filter_map(at));
        }
        let months = match pattern.months.values() {
            months if months.len() == 12 => String::new(),
            months => format!(";BYMONTH={}", joined(months)),
        };
        let rules = day_rules(&pattern).into_iter().map(|rule| format!("{rule}{months}").parse());
        Ok(Self::new(rules.collect::<Result<_, _>>().map_err(bad)?, times, start))
    }
}

/// In cron a day counts if either its date or its weekday matches, which takes more than one RRULE.
fn day_rules(pattern: &CronPattern) -> Vec<String> {
    let (dates, weekdays) = (&pattern.days, &pattern.days_of_week);
    match (pattern.is_dom_wildcard(), pattern.is_dow_wildcard()) {
        (true, true) => vec!["FREQ=DAILY".into()],
        (false, true) => date_rules(dates),
        (true, false) => weekday_rules(weekdays),
        (false, false) if pattern.matches_dom_and_dow() => {
            let dates = joined(plain_dates(dates));
            weekday_lists(weekdays).map(|days| format!("FREQ=MONTHLY;BYMONTHDAY={dates};BYDAY={days}")).collect()
        }
        (false, false) => [date_rules(dates), weekday_rules(weekdays)].concat(),
    }
}

fn date_rules(field: &CronComponent) -> Vec<String> {
    let mut rules = Vec::new();
    let dates = plain_dates(field);
    if !dates.is_empty() {
        rules.push(format!("FREQ=MONTHLY;BYMONTHDAY={}", joined(dates)));
    }
    if field.is_feature_enabled(NEAREST_WEEKDAY) {
        rules.push(format!("FREQ=MONTHLY;BYDAY={WORKING_WEEK};BYSETPOS=-1"));
    }
    for date in field.get_set_values(NEAREST_WEEKDAY) {
        // `15W` is the 15th on a weekday, or the Friday before a Saturday, or the Monday after a Sunday.
        let for_saturday = if date == 1 { (3, "MO") } else { (date - 1, "FR") };
        let for_sunday = if date == 31 { (29, "FR") } else { (date + 1, "MO") };
        let cases = [(date, WORKING_WEEK), for_saturday, for_sunday];
        rules.extend(cases.map(|(date, days)| format!("FREQ=MONTHLY;BYMONTHDAY={date};BYDAY={days}")));
    }
    rules
}

fn plain_dates(field: &CronComponent) -> Vec<i32> {
    field.values().into_iter().map(i32::from).chain(field.is_feature_enabled(LAST).then_some(-1)).collect()
}

fn weekday_rules(field: &CronComponent) -> Vec<String> {
    let rule = |days: String| {
        let frequency = if days.contains(|c: char| c.is_ascii_digit()) { "MONTHLY" } else { "WEEKLY" };
        format!("FREQ={frequency};BYDAY={days}")
    };
    weekday_lists(field).map(rule).collect()
}

/// Values for BYDAY: the plain weekdays, and apart from them the numbered ones, such as `2SA,-1FR`.
fn weekday_lists(field: &CronComponent) -> impl Iterator<Item = String> {
    let named = |day: u16| WEEKDAYS[usize::from(day)];
    let places = NTH.map(|place| (1 << place, i32::from(place))).into_iter().chain([(LAST, -1)]);
    let numbered = places.flat_map(|(flag, place)| {
        field.get_set_values(flag).into_iter().map(move |day| format!("{place}{}", named(day)))
    });
    [joined(field.values().into_iter().map(named)), joined(numbered)].into_iter().filter(|days| !days.is_empty())
}

fn joined(values: impl IntoIterator<Item: ToString>) -> String {
    values.into_iter().map(|value| value.to_string()).collect::<Vec<_>>().join(",")
}
