//! The system prompt of a new conversation.

mod template;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use async_trait::async_trait;
use chrono_tz::Tz;

use crate::base::{Audience, Clock, Member, Place, Scope, StoreError, StoreResult};
use crate::files::{Folders, PromptFileStore, list_skills};
use crate::members::Members;
use crate::memory::{MemorySource, MemoryStore};
use crate::words::Words;

/// How u1z itself works. It is not in BASE.md, which a household may replace.
const ABOUT: &str = include_str!("about.md");

#[cfg_attr(test, mockall::automock)]
#[async_trait]
pub trait SystemPrompt: Send + Sync {
    /// # Errors
    /// A file that it is made of is broken or unreadable, which the error names.
    async fn build(&self, place: &Place) -> StoreResult<String>;
}

/// Puts what all scopes share first and the newest memory last, so that a provider's cache holds most of it.
pub struct PromptBuilder {
    pub prompt_files: Arc<dyn PromptFileStore>,
    pub memory: Arc<dyn MemoryStore>,
    pub members: Arc<Members>,
    pub folders: Folders,
    pub clock: Arc<dyn Clock>,
    pub zone: Tz,
    pub words: Words,
}

#[async_trait]
impl SystemPrompt for PromptBuilder {
    async fn build(&self, place: &Place) -> StoreResult<String> {
        let prompt_files = self.prompt_files.prompt_files().await?;
        let now = self.clock.now().with_timezone(&self.zone).naive_local();
        let base = template::render(&prompt_files.template, now).map_err(|cause| {
            let file = self.folders.home.join(".u1z/prompt/BASE.md");
            StoreError(self.words.broken_template(file.display(), cause))
        })?;
        let mut prompt = format!(
            "{}\n\n{ABOUT}\n<skills folder=\"{}\">\n{}\n</skills>\n{}",
            base.trim(),
            self.folders.skills().display(),
            list_skills(&prompt_files.skill_index, &prompt_files.skills),
            self.household()
        );
        prompt += &MemorySource::Household.section(&*self.memory).await?;
        prompt += &self.describe_place(place.scope);
        for source in MemorySource::scoped(place) {
            prompt += &source.section(&*self.memory).await?;
        }
        Ok(prompt)
    }
}

impl PromptBuilder {
    fn household(&self) -> String {
        let members: Vec<_> = self.members.all().iter().map(|member| self.introduce(member)).collect();
        let folders = [self.folders.documents()].into_iter().chain(self.folders.extra.iter().cloned());
        let folders: Vec<_> = folders.map(|folder| folder.display().to_string()).collect();
        format!("Members: {}\nLanguage: {:?}\nFamily files: {}\n", members.join(", "), self.words, folders.join(", "))
    }

    fn describe_place(&self, scope: Scope) -> String {
        let here = match self.members.audience_of(scope) {
            Audience::Member(id) => format!("a private DM with {}", self.introduce(&self.members.named(id))),
            Audience::Household => "a shared channel, not a DM".into(),
            Audience::Channel(_) => {
                "a closed channel: what is made here is for those who can view it, unless shared".into()
            }
        };
        let mut description = format!("This is {here}. Working folder: {}\n", self.folders.working(scope).display());
        if !self.folders.of_lost_channels(scope).is_empty() {
            description += &format!("Files of deleted channels: {}/channel-*\n", self.folders.private().display());
        }
        description
    }

    fn introduce(&self, member: &Member) -> String {
        let age = if self.members.is_adult(member.id) { "" } else { " (a child)" };
        format!("{} <@{}>{age}", member.name, member.id)
    }
}
