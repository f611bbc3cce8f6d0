//! What a turn needs of its conversation.

use async_trait::async_trait;

use crate::base::{Caller, StoreResult};
use crate::tool::ToolSpec;
use crate::transcript::Entry;

/// All that a request is made of.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ModelInput {
    pub system_prompt: String,
    pub tools: Vec<ToolSpec>,
    pub entries: Vec<Entry>,
}

/// A turn's hold on its conversation. What it adds is stored together, at the next [`Self::save`].
#[async_trait]
pub trait Journal: Send + Sync {
    fn input(&self) -> &ModelInput;

    /// The member who spoke last.
    fn caller(&self) -> &Caller;

    fn add(&mut self, entry: Entry);

    /// Posts word of work in progress.
    fn mention(&mut self, progress: &str);

    /// Waits for as long as the store fails, since what it holds was paid for or cannot be done again.
    async fn save(&mut self);

    /// If the member cannot be reached, waits until they can. Says whether it had to.
    async fn wait_for_network(&self) -> bool;

    /// Adds the messages that have come since, and says whether there were any.
    async fn listen(&mut self) -> StoreResult<bool>;

    /// Reads the stored script again, keeping what is not saved yet.
    async fn reload(&mut self) -> StoreResult<()>;
}
