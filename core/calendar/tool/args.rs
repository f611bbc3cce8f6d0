//! The arguments of the `calendar` tool.

use std::fmt;

use chrono::{Datelike, NaiveDate, TimeDelta};
use chrono_tz::Tz;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::alerts;
use crate::calendar::When;
use crate::calendar::lunar::LunarDate;
use crate::tool::ToolError;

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
    /// RRULE or none
    #[serde(default, deserialize_with = "given")]
    pub repeat: Option<String>,
    /// Leap: 2025-L06-10
    pub lunar: Option<bool>,
    /// As 1d, 30m
    #[serde(default, deserialize_with = "not_blank")]
    #[schemars(with = "Option<Vec<String>>")]
    pub alerts: Option<Value>,
    pub shared: Option<bool>,
    #[serde(default, deserialize_with = "given")]
    pub id: Option<String>,
}

/// Models write an empty text for what they leave out, and a number for an id.
fn given<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(not_blank(deserializer)?.as_ref().map(plain))
}

fn not_blank<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Ok(Some(Value::deserialize(deserializer)?).filter(|value| !plain(value).is_empty()))
}

pub fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| text.trim().into())
}

impl Args {
    /// The solar day or time that `text` means.
    pub fn when(&self, text: &str, zone: Tz) -> Result<When, ToolError> {
        if self.lunar == Some(true) {
            let (date, when) = lunar(text, zone)?;
            return if date.solar().is_some() { Ok(when) } else { Err(no_such_day(date)) };
        }
        When::read(text, zone).map_err(ToolError::new)
    }

    /// How long before the start each alert is, the earliest first.
    pub fn leads(&self) -> Result<Option<Vec<TimeDelta>>, ToolError> {
        self.alerts.as_ref().map(alerts::leads).transpose()
    }

    /// A lunar year's last months fall in the next solar year, whose number a model may have written in `start`.
    /// This is the date that it meant then, and its solar day.
    pub fn sooner_lunar(&self) -> Option<(LunarDate, NaiveDate)> {
        let start = self.start.as_ref().filter(|_| self.lunar == Some(true))?;
        let mut date: LunarDate = split(start).0.parse().ok()?;
        date.year -= 1;
        date.anniversary(date.year).filter(|day| day.year() > date.year).map(|day| (date, day))
    }
}

fn split(text: &str) -> (&str, &str) {
    text.split_at(text.find(['T', ' ']).unwrap_or(text.len()))
}

/// A lunar date with any time, and the solar day on which that year keeps it.
pub fn lunar(text: &str, zone: Tz) -> Result<(LunarDate, When), ToolError> {
    let (date, time) = split(text);
    let date: LunarDate = date.parse().map_err(ToolError::new)?;
    let day = date.anniversary(date.year).ok_or_else(|| no_such_day(date))?;
    let when = When::read(&format!("{day}{time}"), zone).ok().filter(|when| when.day() == day);
    Ok((date, when.ok_or_else(|| ToolError(format!("`{text}` doesn't end in a local time like T07:30.")))?))
}

fn no_such_day(date: LunarDate) -> ToolError {
    ToolError(format!("There is no lunar {date}: that year has no such leap month, or that month has only 29 days."))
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
