//! What a model can have any of the assistants do.

use chrono::{Days, Utc};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Shell(String),
    Read(String),
    Write {
        path: String,
        text: String,
    },
    /// Puts an item on the shopping list.
    Add(String),
    Done(String),
    ShowList,
    Remind {
        at: Time,
        text: String,
    },
    /// Looks for a word in the family's documents.
    Find(String),
    Search(String),
}

impl Step {
    pub fn is_household_change(&self) -> bool {
        matches!(self, Self::Add(_) | Self::Done(_) | Self::Remind { .. })
    }
}

/// A time of day, as in 07:30.
#[derive(Deserialize)]
pub struct Time(String);

impl Time {
    /// On a day that is still to come in every zone.
    pub fn soon(&self) -> String {
        format!("{}T{}:00", Utc::now().date_naive() + Days::new(2), self.0)
    }
}
