//! What a call would do, in the terms that the gate judges.

use std::time::Duration;

use async_trait::async_trait;
use url::Url;

use crate::chat::File;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    Read,
    Write,
    /// Opens this address, which can carry data out in its path.
    Open(Url),
    /// Reads the web at no address of the model's, as a search does. Links in its result count as given.
    Browse,
    /// Connects to a host from the shell.
    Connect(String),
    /// Hands these entries of the password store to a command.
    UseSecrets(Vec<String>),
    /// Writes something that later conversations obey.
    WriteInstructions(Instructions),
    /// Erases memory for good.
    Forget,
    /// Binds the family to something, such as a booking.
    Commit,
    /// Changes something through the named outside service.
    Operate(String),
    Pay,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instructions {
    Skill,
    HouseholdMemory,
    Task,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProposedAction {
    pub effects: Vec<Effect>,
    /// The exact action, as a member who is asked sees it.
    pub action: String,
    pub picture: Option<File>,
}

impl ProposedAction {
    pub fn new(effects: impl IntoIterator<Item = Effect>, action: impl Into<String>) -> Self {
        Self { effects: effects.into_iter().collect(), action: action.into(), picture: None }
    }
}

/// Why a deed may not be done, for the model.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

/// A running call's line to the gate.
#[cfg_attr(test, mockall::automock)]
#[async_trait]
pub trait Permit: Send + Sync {
    /// Has the gate judge a deed, asking a member if it must.
    ///
    /// # Errors
    /// The policy or the member refused.
    async fn ask(&self, proposed: ProposedAction) -> Result<(), Refusal>;

    /// Returns once the call has run for `limit`, not counting its waits for a member.
    async fn ran_for(&self, limit: Duration);
}
