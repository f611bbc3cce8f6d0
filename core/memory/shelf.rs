//! Whose memory a conversation reads, and how it stands in the prompt.

use super::{MemoryFile, MemoryPage, MemoryStore};
use crate::base::{Place, Scope, StoreResult};

pub(super) const CLOSING_TAG: &str = "</memory>";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemorySource {
    Household,
    Scope(Scope),
}

impl MemorySource {
    /// Those read at `place` beside the household's: a thread's parent's, then its own.
    pub fn scoped(place: &Place) -> impl Iterator<Item = Self> + use<> {
        place.parent.map(Scope::Channel).into_iter().chain([place.scope]).map(Self::Scope)
    }

    /// What is remembered here, oldest first.
    pub async fn read(self, files: &dyn MemoryStore) -> StoreResult<String> {
        match self {
            Self::Household => files.read(&MemoryFile::Household).await,
            Self::Scope(scope) => Ok(MemoryPage::join(&files.pages(scope).await?)),
        }
    }

    /// Its part of a prompt, between tags by which forgetting finds it again. Empty if it holds nothing.
    pub async fn section(self, files: &dyn MemoryStore) -> StoreResult<String> {
        Ok(match self.read(files).await?.replace(CLOSING_TAG, "").trim() {
            "" => String::new(),
            text => format!("{}\n{text}\n{CLOSING_TAG}\n", self.opening_tag()),
        })
    }

    pub fn opening_tag(self) -> String {
        match self {
            Self::Household => r#"<memory of="household">"#.into(),
            Self::Scope(scope) => format!(r#"<memory of="{scope}">"#),
        }
    }
}
