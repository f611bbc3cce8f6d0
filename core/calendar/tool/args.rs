//! The arguments of the `calendar` tool.

use std::fmt;

use chrono::{Datelike, NaiveDate, TimeDelta};
use chrono_tz::Tz;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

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
pub struct Args {
    pub action: Action,
    #[serde(default, deserialize_with = "trimmed")]
    pub from: Option<String>,
    #[serde(default, deserialize_with = "trimmed")]
    pub to: Option<String>,
    #[serde(default, deserialize_with = "trimmed")]
    pub title: Option<String>,
    #[serde(default, deserialize_with = "trimmed")]
    pub start: Option<String>,
    #[serde(default, deserialize_with = "trimmed")]
    pub end: Option<String>,
    #[serde(default, deserialize_with = "trimmed")]
    pub place: Option<String>,
    #[serde(default, deserialize_with = "trimmed")]
    pub note: Option<String>,
    /// Names
    pub who: Option<Vec<String>>,
    /// RRULE
    #[serde(default, deserialize_with = "trimmed")]
    pub repeat: Option<String>,
    /// Dates are lunar; leap: 2025-L06-10
    pub lunar: Option<bool>,
    /// Before start: 1d, 30m
    pub alerts: Option<Vec<String>>,
    pub shared: Option<bool>,
    /// 12: whole series; 12@DAY: that day only
    #[serde(default, deserialize_with = "trimmed")]
    pub id: Option<String>,
}

fn trimmed<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(Some(String::deserialize(deserializer)?.trim().to_owned()).filter(|text| !text.is_empty()))
}

/// An empty text counts as left out, so this word is what clears a field.
pub fn is_none(text: &str) -> bool {
    text.trim().eq_ignore_ascii_case("none")
}

pub fn cleared(text: &str) -> String {
    if is_none(text) { String::new() } else { text.into() }
}

impl Args {
    /// `start` and `end` stand in for a missing `from` and `to`, as models often write them.
    pub fn used(&self) -> &'static [&'static str] {
        match (self.action, self.from.is_some() || self.to.is_some()) {
            (Action::Show, true) => &["action", "from", "to", "title", "place", "note", "lunar"],
            (Action::Show, false) => &["action", "from", "to", "title", "place", "note", "lunar", "start", "end"],
            (Action::Add, _) => {
                &["action", "title", "start", "end", "place", "note", "who", "repeat", "lunar", "alerts", "shared"]
            }
            (Action::Change, _) => &[
                "action", "id", "from", "title", "start", "end", "place", "note", "who", "repeat", "lunar", "alerts",
                "shared",
            ],
            (Action::Remove, true) => &["action", "id", "from", "lunar"],
            (Action::Remove, false) => &["action", "id", "start", "lunar"],
        }
    }

    /// What `show` looks for. Each word may be in any of an event's texts.
    pub fn searched_words(&self) -> Vec<&str> {
        let texts = [&self.title, &self.place, &self.note].into_iter().flatten();
        texts.flat_map(|text| text.split_whitespace()).collect()
    }

    /// Whether it gives the event a new start or a new rule.
    pub fn moves(&self) -> bool {
        self.start.is_some() || self.repeat.is_some()
    }

    /// Whether it has more than `false` and `[]`.
    pub fn changes_something(&self) -> bool {
        let texts = [&self.title, &self.start, &self.end, &self.place, &self.note, &self.repeat];
        let has_items = |list: &Option<Vec<String>>| list.as_ref().is_some_and(|list| !list.is_empty());
        texts.iter().any(|text| text.is_some())
            || has_items(&self.who)
            || has_items(&self.alerts)
            || self.shared == Some(true)
    }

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
        let leads = |texts: &Vec<String>| {
            if texts.iter().all(|text| is_none(text)) { Ok(Vec::new()) } else { alerts::leads(texts) }
        };
        self.alerts.as_ref().map(leads).transpose()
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
        let bad = || {
            ToolError::new(
                "Give the `id` from the glance or from show: 12 for a whole event, 12@2027-03-05 for one occurrence.",
            )
        };
        let text = text.ok_or_else(bad)?.trim_start_matches("id ").trim_start_matches('#');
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
