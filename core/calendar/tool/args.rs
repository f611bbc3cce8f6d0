//! The arguments of the `calendar` tool.

use std::fmt;

use chrono::{DateTime, Datelike, TimeDelta};
use chrono_tz::Tz;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::calendar::When;
use crate::calendar::ics::Series;
use crate::calendar::lunar::LunarDate;
use crate::tool::ToolError;

const MOST_ALERTS: usize = 10;
const UNITS: [(&str, i64); 4] = [("weeks", 7 * 24 * 60), ("days", 24 * 60), ("hours", 60), ("minutes", 1)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Show,
    Add,
    Change,
    Remove,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Args {
    pub action: Action,
    #[serde(default, deserialize_with = "given")]
    pub from: Option<String>,
    #[serde(default, deserialize_with = "given")]
    pub to: Option<String>,
    #[serde(default, deserialize_with = "given")]
    pub title: Option<String>,
    #[serde(default, deserialize_with = "given")]
    pub start: Option<String>,
    #[serde(default, deserialize_with = "given")]
    pub end: Option<String>,
    /// RRULE, or none
    #[serde(default, deserialize_with = "given")]
    pub repeat: Option<String>,
    /// Dates are lunar; leap month: 2025-L06-10
    pub lunar: Option<bool>,
    /// Before start: 1w, 1d, 30m
    #[schemars(with = "Option<Vec<String>>")]
    pub alerts: Option<Vec<Value>>,
    pub shared: Option<bool>,
    #[serde(default, deserialize_with = "given")]
    pub id: Option<String>,
}

/// Models write an empty text for what they leave out, and a number for an id.
fn given<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(Some(plain(&Value::deserialize(deserializer)?)).filter(|text| !text.is_empty()))
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| text.trim().into())
}

impl Args {
    /// The solar day or time that `text` means.
    pub fn when(&self, text: &str, zone: Tz) -> Result<When, ToolError> {
        if self.lunar == Some(true) {
            let (date, when) = lunar(text)?;
            return if date.solar().is_some() { Ok(when) } else { Err(no_such_day(date)) };
        }
        let with_offset = DateTime::parse_from_rfc3339(text).ok().filter(|time| time.year() >= 1000);
        let local = with_offset.map(|time| When::Time(time.with_timezone(&zone).naive_local()));
        local.map_or_else(|| text.parse().map_err(ToolError::new), Ok)
    }

    /// How long before the start each alert is, the earliest first.
    pub fn leads(&self) -> Result<Option<Vec<TimeDelta>>, ToolError> {
        let Some(alerts) = &self.alerts else { return Ok(None) };
        if alerts.len() > MOST_ALERTS {
            return Err(ToolError(format!("An event can have at most {MOST_ALERTS} alerts.")));
        }
        let bad = |text| ToolError(format!("`{text}` is not an alert like 1w, 2d, 3h, 30m or 0m, of at most 52w."));
        let leads = alerts.iter().map(plain).map(|text| lead(&text).ok_or_else(|| bad(text)));
        let mut leads = leads.collect::<Result<Vec<_>, _>>()?;
        leads.sort_by(|a, b| b.cmp(a));
        leads.dedup();
        Ok(Some(leads))
    }
}

/// A lunar date with any time, and the solar day on which that year keeps it.
pub fn lunar(text: &str) -> Result<(LunarDate, When), ToolError> {
    let (date, time) = text.split_at(text.find(['T', ' ']).unwrap_or(text.len()));
    let date: LunarDate = date.parse().map_err(ToolError::new)?;
    let day = date.anniversary(date.year).ok_or_else(|| no_such_day(date))?;
    Ok((date, format!("{day}{time}").parse().map_err(ToolError::new)?))
}

fn no_such_day(date: LunarDate) -> ToolError {
    ToolError(format!("There is no lunar {date}: that year has no such leap month, or that month has only 29 days."))
}

/// `1d`, `2 hours`, `1h30m`, `-P1D` or bare minutes.
fn lead(text: &str) -> Option<TimeDelta> {
    let text = text.to_lowercase();
    let mut rest = text.trim_start_matches(['-', 'p', 't']);
    let mut minutes = None;
    while !rest.is_empty() {
        let (number, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        let (unit, after) = after.split_at(after.find(|c: char| c.is_ascii_digit()).unwrap_or(after.len()));
        let unit = unit.trim().trim_end_matches('t');
        let (_, size) = UNITS.iter().rev().find(|(name, _)| name.starts_with(unit))?;
        minutes = Some(minutes.unwrap_or(0) + i64::from(number.parse::<u32>().ok()?) * size);
        rest = after;
    }
    TimeDelta::try_minutes(minutes?).filter(|lead| *lead < Series::FARTHEST_ALARM)
}

/// As `alerts` takes it.
pub fn written(lead: TimeDelta) -> String {
    let minutes = lead.num_minutes().abs();
    let (name, size) = UNITS.into_iter().find(|(_, size)| minutes >= *size && minutes % size == 0).unwrap_or(UNITS[3]);
    format!("{}{} {}", minutes / size, &name[..1], if lead < TimeDelta::zero() { "after" } else { "before" })
}

/// `12` is a whole event, and `12@2027-03-05T07:30` the occurrence of it that was then before any move.
#[derive(Clone, Copy)]
pub struct Id {
    pub event: i64,
    pub slot: Option<When>,
}

impl Id {
    pub fn parse(text: Option<&str>) -> Result<Self, ToolError> {
        let bad =
            || ToolError::new("Give the `id` that show lists, such as 12, or 12@2027-03-05T07:30 for one occurrence.");
        let text = text.ok_or_else(bad)?.trim_start_matches('#');
        let (event, slot) = text.split_once('@').map_or((text, None), |(event, slot)| (event, Some(slot)));
        Ok(Self {
            event: event.parse().map_err(|_| bad())?,
            slot: slot.map(str::parse).transpose().map_err(|_| bad())?,
        })
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.event.fmt(f)?;
        self.slot.map_or(Ok(()), |slot| write!(f, "@{slot}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn alerts_are_read_as_models_write_them() {
        let cases =
            [("1w", 10080), ("2 days", 2880), ("1h30m", 90), ("-P1DT2H", 1560), ("PT30M", 30), ("45", 45), ("0m", 0)];
        for (text, minutes) in cases {
            assert_eq!(lead(text), Some(TimeDelta::minutes(minutes)), "{text}");
        }
        for text in ["", "soon", "1 month", "1.5h", "53w", "99999999999d"] {
            assert_eq!(lead(text), None, "{text}");
        }
    }
}
