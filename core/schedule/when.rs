//! Times and rules in the household's zone.

use chrono::{DateTime, SubsecRound, TimeDelta, Utc};
use chrono_tz::Tz;
use croner::parser::{CronParser, FixedTimeRule, Seconds, Year};
use croner::{Cron, CronError};

use crate::words::Words;

/// Over two days of the most frequent task, so that every gap in a rule shows, across midnight too.
const GAPS_CHECKED: usize = 200;

/// A five-field cron rule. It is parsed on use, because most readers only show it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CronRule(pub String);

impl CronRule {
    /// # Errors
    /// Why it is no rule, for the model.
    pub(super) fn new(rule: &str) -> Result<Self, String> {
        let repeat = Self(rule.split_whitespace().collect::<Vec<_>>().join(" "));
        match repeat.cron() {
            Ok(_) => Ok(repeat),
            Err(cause) => Err(format!("Bad `cron` ({cause}). Give five fields: minute hour day month weekday.")),
        }
    }

    pub(super) fn after(&self, time: DateTime<Utc>, zone: Tz) -> impl Iterator<Item = DateTime<Utc>> + use<> {
        let times = self.cron().into_iter().flat_map(move |cron| cron.iter_after(whole_second(time, zone)));
        times.map(|time| time.to_utc())
    }

    /// The last occurrence up to and including `time`.
    pub(super) fn latest(&self, time: DateTime<Utc>, zone: Tz) -> Option<DateTime<Utc>> {
        Some(self.cron().ok()?.find_previous_occurrence(&whole_second(time, zone), true).ok()?.to_utc())
    }

    pub(super) fn comes_within(&self, gap: TimeDelta, from: DateTime<Utc>) -> bool {
        let times: Vec<_> = self.after(from, Tz::UTC).take(GAPS_CHECKED).collect();
        times.windows(2).any(|pair| pair[1] - pair[0] < gap)
    }

    /// A word for the usual rules, to stand beside the next date and time.
    pub fn in_words(&self, words: Words) -> String {
        let one = |field: &str| field.chars().all(|c| c.is_ascii_alphanumeric());
        match self.0.split(' ').collect::<Vec<_>>()[..] {
            [minute, hour, day, month, weekday] if one(minute) && one(hour) => match (day, month, weekday) {
                ("*", "*", "*") => words.every_day(),
                ("*", "*", "1-5" | "MON-FRI") => words.every_weekday(),
                ("*", "*", _) if one(weekday) && !weekday.ends_with('L') => words.every_week(),
                (_, "*", "*") if one(day) => words.every_month(),
                (_, _, "*") if one(day) && one(month) => words.every_year(),
                _ => words.repeats_by(&self.0),
            },
            _ => words.repeats_by(&self.0),
        }
    }

    fn cron(&self) -> Result<Cron, CronError> {
        let five_fields = CronParser::builder().seconds(Seconds::Disallowed).year(Year::Disallowed);
        // By default `30 2,14 * * *` would lose a dose when the clocks go forward, and double one when they go back.
        five_fields.fixed_time_rule(FixedTimeRule::NoWildcard).build().parse(&self.0)
    }
}

fn whole_second(time: DateTime<Utc>, zone: Tz) -> DateTime<Tz> {
    time.trunc_subsecs(0).with_timezone(&zone)
}
