//! The system prompt of a new conversation.

use async_trait::async_trait;

use crate::base::{Place, Stored};

#[cfg_attr(test, mockall::automock)]
#[async_trait]
pub trait SystemPrompt: Send + Sync {
    /// # Errors
    /// A file that it is made of is broken or unreadable, which the error names.
    async fn build(&self, place: &Place) -> Stored<String>;
}
