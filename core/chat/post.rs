//! What u1z sends.

use serde::{Deserialize, Serialize};

use crate::base::{Scope, UserId};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Post {
    pub text: String,
    /// Stored beside the rest, as bytes.
    #[serde(skip)]
    pub files: Vec<File>,
    /// At most 25.
    #[serde(rename = "choices")]
    pub buttons: Vec<Button>,
    /// Who is notified, if the text mentions them as `<@id>`.
    pub pings: Vec<UserId>,
    /// Arrives without a notification.
    pub silent: bool,
    /// Said outside the channel's conversation, which learns of it at its next turn.
    pub aside: bool,
    /// Whose DM gets it if its channel is gone or closed.
    pub fallback: Option<UserId>,
    /// Strangers may have written it.
    pub outside: bool,
    /// The member whose message it is.
    pub sender: Option<UserId>,
    pub tracking: Option<Tracking>,
    /// The name by which a later post can edit this one. Several posts may share one.
    pub key: Option<String>,
    /// It is no new message: every message that was posted under its `key` gets its text and buttons.
    pub edit: bool,
}

/// Marks a post whose outcome a tool wants to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tracking {
    pub ticket: u64,
    /// Where the model is told of a failure that comes after the tool has returned.
    pub asked_in: Scope,
}

impl Post {
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// With `change` made to everything that people read in it.
    pub fn reworded(mut self, change: impl Fn(&str) -> String) -> Self {
        let labels = self.buttons.iter_mut().map(|button| &mut button.label);
        labels.chain([&mut self.text]).for_each(|text| *text = change(text));
        self
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// A button.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Button {
    /// `<name of the controls>:<what they get>`: unique in its post, at most 100 characters.
    pub action: String,
    pub label: String,
    pub tone: Tone,
}

impl Button {
    pub fn new(controls: &str, action: impl std::fmt::Display, label: impl Into<String>, tone: Tone) -> Self {
        Self { action: format!("{controls}:{action}"), label: label.into(), tone }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tone {
    Approve,
    Refuse,
    Neutral,
}
