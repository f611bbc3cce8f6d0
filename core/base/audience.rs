//! Whose a stored thing is. [`crate::members::Members`] says which of them a place sees.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{BadId, ChannelId, Scope, UserId};

/// Whose a list, event, reminder or other stored thing is.
///
/// Stored as `household`, `user/<id>` or `channel/<id>`, in columns and in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Audience {
    Household,
    Member(UserId),
    /// It was made in a closed channel, and is seen by whoever can view that channel now.
    Channel(ChannelId),
}

impl fmt::Display for Audience {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Household => f.write_str("household"),
            Self::Member(id) => Scope::Member(id).fmt(f),
            Self::Channel(id) => Scope::Channel(id).fmt(f),
        }
    }
}

impl FromStr for Audience {
    type Err = BadId;

    fn from_str(text: &str) -> Result<Self, BadId> {
        if text == "household" {
            return Ok(Self::Household);
        }
        Ok(match text.parse()? {
            Scope::Member(id) => Self::Member(id),
            Scope::Channel(id) => Self::Channel(id),
        })
    }
}

impl From<Audience> for String {
    fn from(audience: Audience) -> Self {
        audience.to_string()
    }
}

impl TryFrom<String> for Audience {
    type Error = BadId;

    fn try_from(text: String) -> Result<Self, BadId> {
        text.parse()
    }
}

/// The audiences whose things may be shown somewhere. The household is always one.
///
/// Its JSON is an array of their stored texts, for `audience IN (SELECT value FROM json_each(?))`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Visible(BTreeSet<Audience>);

impl Visible {
    /// What the admin page and CalDAV get.
    pub fn household() -> Self {
        Self::household_and([])
    }

    pub fn household_and(others: impl IntoIterator<Item = Audience>) -> Self {
        Self(others.into_iter().chain([Audience::Household]).collect())
    }

    pub fn includes(&self, audience: Audience) -> bool {
        self.0.contains(&audience)
    }

    /// The household first.
    pub fn iter(&self) -> impl Iterator<Item = Audience> {
        self.0.iter().copied()
    }
}
