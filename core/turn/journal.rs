//! What a turn needs of its conversation: somewhere to write, and word of what has come in.

use async_trait::async_trait;

use crate::base::{Caller, MessageId, StoreResult};
use crate::chat::Button;
use crate::tool::ToolSpec;
use crate::transcript::Entry;

/// All that a request is made of.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ModelInput {
    pub system_prompt: String,
    pub tools: Vec<ToolSpec>,
    pub entries: Vec<Entry>,
}

/// A running turn's transcript. What is added is stored together, at the next [`Self::save`].
#[async_trait]
pub trait Journal: Send + Sync {
    fn input(&self) -> &ModelInput;

    /// The turn's one speaker.
    fn caller(&self) -> &Caller;

    fn add(&mut self, entry: Entry);

    fn add_arrival(&mut self, arrival: Arrival);

    /// Adds a word of work in progress, which is posted once it is stored.
    fn add_progress(&mut self, text: &str);

    /// Retries until the store works, since the unsaved entries were paid for or cannot be made again.
    async fn save(&mut self);

    /// Reads the stored prompt and entries again, keeping what is not saved yet.
    async fn reload(&mut self) -> StoreResult<()>;
}

/// What has come for a turn since it last looked: its speaker's messages, and notes from elsewhere.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Arrival {
    pub entries: Vec<Entry>,
    /// The pending messages that the entries hold.
    pub messages: Vec<MessageId>,
    /// The last note that was looked at, whether or not it was for this place.
    pub last_note: Option<i64>,
    /// For the speaker, such as that a file was too large.
    pub notices: Vec<String>,
    /// To go under the turn's answer.
    pub buttons: Vec<Button>,
}

#[async_trait]
pub trait Arrivals: Send + Sync {
    /// What is not among the stored `entries` yet.
    async fn waiting(&self, caller: &Caller, entries: &[Entry]) -> StoreResult<Arrival>;
}
