//! The port to BASE.md and the skills.

use async_trait::async_trait;

use super::Skill;
use crate::base::StoreResult;

/// What every prompt begins with.
#[derive(Clone, Debug, Default)]
pub struct PromptFiles {
    /// BASE.md
    pub template: String,
    /// SKILLS.md
    pub skill_index: String,
    /// In an order that stays the same.
    pub skills: Vec<Skill>,
}

#[cfg_attr(test, mockall::automock)]
#[async_trait]
pub trait PromptFileStore: Send + Sync {
    /// # Errors
    /// BASE.md or SKILLS.md is unreadable. An unreadable skill is only left out.
    async fn prompt_files(&self) -> StoreResult<PromptFiles>;

    /// Every page of every skill that can be read, in which the gate looks for an address.
    async fn skill_pages(&self) -> Vec<String>;
}
