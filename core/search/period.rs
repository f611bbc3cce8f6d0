//! The days that a search is limited to.

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc};
use chrono_tz::Tz;

use super::Source;
use crate::base::instant;

/// In the household's local time, from `start` up to but not including `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    start: NaiveDateTime,
    end: NaiveDateTime,
    zone: Tz,
}

impl Period {
    /// Each end is a day, which is included, or a time. One that is left out is open.
    ///
    /// # Errors
    /// What is wrong with them, for the model.
    pub fn parse(from: Option<&str>, to: Option<&str>, zone: Tz) -> Result<Self, String> {
        let start = parse_end("from", from.unwrap_or("1900-01-01"), TimeDelta::zero())?;
        let end = parse_end("to", to.unwrap_or("9000-01-01"), TimeDelta::days(1))?;
        if end <= start {
            return Err("`to` is before `from`.".into());
        }
        Ok(Self { start, end, zone })
    }

    pub fn start(&self) -> DateTime<Utc> {
        instant(self.zone, self.start)
    }

    pub fn end(&self) -> DateTime<Utc> {
        instant(self.zone, self.end)
    }

    /// Whether a document that was written from `began` to `changed` tells of this period.
    pub fn covers(&self, source: &Source, began: DateTime<Utc>, changed: DateTime<Utc>) -> bool {
        match source.days_in_name() {
            Some((first, last)) => first.and_time(NaiveTime::MIN) < self.end && self.start.date() <= last,
            None => began < self.end() && self.start() <= changed,
        }
    }
}

fn parse_end(name: &str, text: &str, into_the_day: TimeDelta) -> Result<NaiveDateTime, String> {
    let text = text.trim().replace(' ', "T");
    let day = text.parse::<NaiveDate>().map(|day| day.and_time(NaiveTime::MIN));
    // A longer year could overflow.
    let has_short_year = text.find('-') == Some(4);
    let time = match day {
        _ if !has_short_year => None,
        Ok(midnight) => Some(midnight + into_the_day),
        Err(_) => NaiveDateTime::parse_from_str(&text, "%Y-%m-%dT%H:%M").or_else(|_| text.parse()).ok(),
    };
    time.ok_or_else(|| format!("Bad `{name}`: give a day, as in 2027-03-05, or a time, as in 2027-03-05T14:00."))
}

#[cfg(test)]
mod tests {
    use chrono_tz::Asia::Seoul;

    use super::*;
    use crate::base::{ConversationId, Scope, UserId};
    use crate::testing::seoul;

    #[test]
    fn a_day_covers_what_was_written_on_it_or_tells_of_it() {
        let day = Period::parse(Some("2027-03-05"), Some("2027-03-05"), Seoul).unwrap();
        let chat = Source::Conversation(Scope::Member(UserId(1)), ConversationId(1));
        let page = |name: &str| Source::Memory(name.into());
        let cases = [
            (chat.clone(), "2027-03-04T23:30", "2027-03-05T00:00", true),
            (chat.clone(), "2027-03-05T23:59", "2027-03-06T00:30", true),
            (chat.clone(), "2027-03-04T22:00", "2027-03-04T23:59", false),
            (chat, "2027-03-06T00:00", "2027-03-06T00:10", false),
            (page("270301~270305.md"), "2027-09-01T03:00", "2027-09-01T03:00", true),
            (page("270306.md"), "2027-03-05T12:00", "2027-03-05T12:00", false),
        ];
        for (source, began, changed, covered) in cases {
            assert_eq!(day.covers(&source, seoul(began), seoul(changed)), covered, "{source:?} {began}");
        }
    }

    #[test]
    fn a_bad_end_is_named() {
        let parse = |from, to| Period::parse(Some(from), Some(to), Seoul);
        assert_eq!(parse("2027-03-05 14:00", "2027-03-05").unwrap().start(), seoul("2027-03-05T14:00"));
        assert!(parse("어제", "2027-03-05").unwrap_err().starts_with("Bad `from`"));
        assert!(parse("2027-03-05", "+262142-12-31").unwrap_err().starts_with("Bad `to`"));
        assert_eq!(parse("2027-03-05", "2027-03-04").unwrap_err(), "`to` is before `from`.");
    }
}
