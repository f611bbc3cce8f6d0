//! The system prompt of a new conversation.

mod skills;
mod template;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use async_trait::async_trait;
use chrono_tz::Tz;

pub use skills::Skill;

use crate::base::{Clock, Member, Place, Scope, StoreError, Stored};
use crate::files::Folders;
use crate::members::Members;
use crate::memory::{MemoryStore, Shelf};
use crate::words::Words;

#[cfg_attr(test, mockall::automock)]
#[async_trait]
pub trait SystemPrompt: Send + Sync {
    /// # Errors
    /// A file that it is made of is broken or unreadable, which the error names.
    async fn build(&self, place: &Place) -> Stored<String>;
}

/// What every prompt begins with.
#[derive(Clone, Debug, Default)]
pub struct Character {
    /// BASE.md
    pub template: String,
    /// SKILLS.md
    pub skill_index: String,
    /// In an order that stays the same.
    pub skills: Vec<Skill>,
}

#[cfg_attr(test, mockall::automock)]
#[async_trait]
pub trait CharacterStore: Send + Sync {
    /// # Errors
    /// BASE.md or SKILLS.md is unreadable. An unreadable skill is only left out.
    async fn character(&self) -> Stored<Character>;
}

/// Puts what all scopes share first and the newest memory last, so that a provider's cache holds most of it.
pub struct Prompter {
    pub character: Arc<dyn CharacterStore>,
    pub memory: Arc<dyn MemoryStore>,
    pub members: Arc<Members>,
    pub folders: Folders,
    pub clock: Arc<dyn Clock>,
    pub zone: Tz,
    pub words: Words,
}

#[async_trait]
impl SystemPrompt for Prompter {
    async fn build(&self, place: &Place) -> Stored<String> {
        let character = self.character.character().await?;
        let now = self.clock.now().with_timezone(&self.zone).naive_local();
        let base = template::render(&character.template, now).map_err(|cause| {
            let file = self.folders.home.join(".u1z/prompt/BASE.md");
            StoreError(self.words.broken_template(file.display(), cause))
        })?;
        let mut prompt = format!(
            "{}\n\n<skills folder=\"{}\">\n{}\n</skills>\n{}",
            base.trim(),
            self.folders.skills().display(),
            skills::index(&character.skill_index, &character.skills),
            self.household()
        );
        prompt += &Shelf::Household.section(&*self.memory).await?;
        prompt += &self.whereabouts(place.scope);
        for shelf in Shelf::scoped(place) {
            prompt += &shelf.section(&*self.memory).await?;
        }
        Ok(prompt)
    }
}

impl Prompter {
    fn household(&self) -> String {
        let members: Vec<_> = self.members.all().iter().map(introduce).collect();
        let folders = [self.folders.documents()].into_iter().chain(self.folders.extra.iter().cloned());
        let folders: Vec<_> = folders.map(|folder| folder.display().to_string()).collect();
        format!("Members: {}\nLanguage: {:?}\nFamily files: {}\n", members.join(", "), self.words, folders.join(", "))
    }

    fn whereabouts(&self, scope: Scope) -> String {
        let here = match scope {
            Scope::Member(id) => format!("a private DM with {}", introduce(&self.members.named(id))),
            Scope::Channel(_) => "a shared channel, not a DM".into(),
        };
        format!("This is {here}. Working folder: {}\n", self.folders.working(scope).display())
    }
}

fn introduce(member: &Member) -> String {
    format!("{} <@{}>", member.name, member.id)
}
