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
    /// Signs in to a site with this entry of the password store, which the model never gets.
    SignIn(String),
    /// Writes something that later conversations obey.
    WriteInstructions(Instructions),
    /// Erases memory for good.
    Forget,
    /// Takes a fact out of the household's memory, by forgetting or replacing it.
    EraseHouseholdMemory,
    /// Deletes events or files that are not the caller's own.
    DeleteShared,
    /// Sends text or a file from a DM or a closed channel to these people, named, who could not see it there.
    Disclose(Vec<String>),
    /// Uses the browser.
    Errand,
    /// Binds the family to something, such as a booking.
    Commit,
    /// Changes something through the named outside service.
    Operate(String),
    /// The same, where the owner has said that an adult need not be asked.
    OperateTrusted(String),
    Pay,
}

impl Effect {
    /// The entries of the password store that it uses.
    pub fn passwords(&self) -> &[String] {
        match self {
            Self::UseSecrets(names) => names,
            Self::SignIn(name) => std::slice::from_ref(name),
            _ => &[],
        }
    }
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
    /// The same as a person would say it, in the household's language. It is shown above the exact action.
    pub summary: Option<String>,
    /// Set for a change that may wait for its approval: see [`Self::may_wait`].
    pub target: Option<String>,
    pub picture: Option<File>,
}

impl ProposedAction {
    pub fn new(effects: impl IntoIterator<Item = Effect>, action: impl Into<String>) -> Self {
        Self {
            effects: effects.into_iter().collect(),
            action: action.into(),
            summary: None,
            target: None,
            picture: None,
        }
    }

    pub fn summarised(self, summary: impl Into<String>) -> Self {
        Self { summary: Some(summary.into()), ..self }
    }

    /// Marks a change whose question holds nothing up. The tool must ask before it changes anything.
    ///
    /// If a member has to be asked, [`Permit::ask`] fails at once and the model is told that the call is waiting.
    /// On approval the gate makes the same call again, and allows it only if `target` is the same. So `target`
    /// describes what would be changed as it is now, such as a file's text, or is empty if nothing does.
    pub fn may_wait(self, target: impl Into<String>) -> Self {
        Self { target: Some(target.into()), ..self }
    }
}

/// Why an action may not be done, for the model.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

/// A running call's line to the gate.
#[cfg_attr(test, mockall::automock)]
#[async_trait]
pub trait Permit: Send + Sync {
    /// Has the gate judge an action, asking a member if it must.
    ///
    /// # Errors
    /// The policy or the member refused.
    async fn ask(&self, proposed: ProposedAction) -> Result<(), Refusal>;

    /// Returns once the call has run for `limit`, not counting its waits for a member.
    async fn ran_for(&self, limit: Duration);

    /// Whether the model may have read outside content before it wrote this call. In doubt, it has.
    fn has_read_outside(&self) -> bool {
        true
    }
}
