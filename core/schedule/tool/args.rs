//! The arguments of the `schedule` tool.

use std::collections::BTreeSet;

use chrono::{NaiveTime, TimeDelta};
use chrono_tz::Tz;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::text::{clean, one_line, width};
use crate::calendar::{When, parse_duration};
use crate::schedule::job::BriefingPeriod;
use crate::schedule::repeat::OnHolidays;
use crate::tool::ToolError;

/// Leaves room in one message for the pings and the lines below it.
const LONGEST_TEXT: usize = 1500;
const LONGEST_TITLE: usize = 100;
const MOST_IDS: usize = 100;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    pub(super) action: Action,
    pub(super) text: Option<String>,
    /// A task's name
    pub(super) title: Option<String>,
    /// 2027-03-05T07:30; starts repeat. With cancel: skip only this one
    pub(super) at: Option<String>,
    /// RRULE: FREQ=DAILY;UNTIL=20270309
    pub(super) repeat: Option<String>,
    /// Several a day in one reminder: 08:30, 19:00
    #[serde(default)]
    times: Vec<String>,
    pub(super) cron: Option<String>,
    pub(super) holidays: Option<HolidayChoice>,
    /// 30m: repeat until done
    pub(super) nag: Option<String>,
    /// Names or "me" (their DMs), "family". Default: here
    #[serde(default)]
    pub(super) to: Vec<String>,
    /// One of to each time
    pub(super) rotate: Option<bool>,
    /// text is a task for you to do then
    #[serde(default)]
    pub(super) run: bool,
    /// A briefing instead of text
    pub(super) view: Option<BriefingPeriod>,
    #[serde(default)]
    id: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Action {
    Add,
    List,
    Change,
    Done,
    Cancel,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum HolidayChoice {
    Skip,
    Before,
    After,
    None,
}

impl Action {
    pub fn uses(self) -> &'static [&'static str] {
        match self {
            Self::Add | Self::Change => &[
                "action", "id", "text", "title", "at", "repeat", "times", "cron", "holidays", "nag", "to", "rotate",
                "run", "view",
            ],
            Self::List => &["action", "id", "text"],
            Self::Done => &["action", "id", "text", "at"],
            Self::Cancel => &["action", "id", "at"],
        }
    }
}

impl HolidayChoice {
    pub fn meaning(self) -> Option<OnHolidays> {
        match self {
            Self::Skip => Some(OnHolidays::Skip),
            Self::Before => Some(OnHolidays::Before),
            Self::After => Some(OnHolidays::After),
            Self::None => None,
        }
    }
}

impl Args {
    /// Each once. Models write `3`, `#3` and `3, 4`, and fill in `0` for none.
    pub(super) fn ids(&self) -> Result<Vec<i64>, ToolError> {
        let mut ids = Vec::new();
        for written in self.id.iter().flat_map(|id| id.split(',')).map(str::trim).filter(|id| !id.is_empty()) {
            let id = written.trim_start_matches('#').parse();
            let id = id.map_err(|_| ToolError(format!("`{written}` is not an `id`, which is a number such as 3.")))?;
            if id != 0 && !ids.contains(&id) {
                ids.push(id);
            }
            if ids.len() > MOST_IDS {
                return Err(ToolError(format!("Give at most {MOST_IDS} ids.")));
            }
        }
        Ok(ids)
    }

    pub(super) fn checked_text(&self) -> Result<Option<String>, ToolError> {
        let text = self.text.as_deref().map(|text| clean(text.trim())).filter(|text| !text.is_empty());
        at_most("text", LONGEST_TEXT, text)
    }

    pub(super) fn checked_title(&self) -> Result<Option<String>, ToolError> {
        at_most("title", LONGEST_TITLE, self.title.as_deref().map(one_line).filter(|title| !title.is_empty()))
    }

    pub(super) fn when(&self, zone: Tz) -> Result<Option<When>, ToolError> {
        let when = self.at.as_deref().map(|at| When::read(at, zone)).transpose();
        when.map_err(|_| ToolError::new("`at` must be a date that exists and a local time, as in 2027-03-05T07:30."))
    }

    /// In order, each once. Empty if `times` is not given.
    pub(super) fn times_of_day(&self) -> Result<Vec<NaiveTime>, ToolError> {
        let written = self.times.iter().flat_map(|times| times.split([',', ' '])).filter(|time| !time.is_empty());
        let times: Result<BTreeSet<_>, _> = written.map(|time| NaiveTime::parse_from_str(time, "%H:%M")).collect();
        let times = times.map_err(|_| ToolError::new("`times` are times of day up to 23:59, as in 08:30,19:00."))?;
        Ok(times.into_iter().collect())
    }

    /// The outer `None` means that it is not given.
    pub(super) fn nag_minutes(&self) -> Result<Option<Option<u32>>, ToolError> {
        let Some(nag) = self.nag.as_deref() else { return Ok(None) };
        if clears(nag) {
            return Ok(Some(None));
        }
        let gap = parse_duration(nag).filter(|gap| (TimeDelta::minutes(1)..=TimeDelta::days(1)).contains(gap));
        let gap = gap.ok_or_else(|| ToolError::new("`nag` is a time from 1m to 1d, such as 30m or 2h, or `none`."))?;
        Ok(Some(gap.num_minutes().try_into().ok()))
    }

    pub(super) fn is_about_timing(&self) -> bool {
        let names_a_rule = self.repeat.is_some() || self.cron.is_some() || self.holidays.is_some();
        names_a_rule || self.at.is_some() || !self.times.is_empty()
    }
}

/// An empty string counts as left out, so it takes a word to take something away.
pub(super) fn clears(value: &str) -> bool {
    ["none", "off"].contains(&value.trim().to_lowercase().as_str())
}

fn at_most(argument: &str, longest: usize, text: Option<String>) -> Result<Option<String>, ToolError> {
    match text {
        Some(text) if width(&text) > longest => {
            Err(ToolError(format!("`{argument}` can have at most {longest} characters.")))
        }
        text => Ok(text),
    }
}
