//! Whose memory a conversation reads, and how it stands in the prompt.

use serde::{Deserialize, Serialize};

use super::{MemoryFile, MemoryPage, MemoryStore};
use crate::base::{Place, Scope, StoreResult};

pub(super) const CLOSING_TAG: &str = "</memory>";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

    /// The files that the prompt shows, with their text.
    pub(super) async fn files(self, files: &dyn MemoryStore) -> StoreResult<Vec<(MemoryFile, String)>> {
        Ok(match self {
            Self::Household => vec![(MemoryFile::Household, self.read(files).await?)],
            Self::Scope(scope) => files
                .pages(scope)
                .await?
                .into_iter()
                .map(|page| (MemoryFile::Page(scope, page.span), page.text))
                .collect(),
        })
    }

    /// Those and the archive.
    pub(super) async fn everything(self, files: &dyn MemoryStore) -> StoreResult<Vec<(MemoryFile, String)>> {
        match self {
            Self::Household => {
                let archive = (MemoryFile::HouseholdArchive, files.read(&MemoryFile::HouseholdArchive).await?);
                Ok([self.files(files).await?, vec![archive]].concat())
            }
            Self::Scope(scope) => files.everything(scope).await,
        }
    }

    /// Where a line goes when it is replaced.
    pub(super) fn replaced_facts(self) -> MemoryFile {
        match self {
            Self::Household => MemoryFile::HouseholdArchive,
            Self::Scope(scope) => MemoryFile::Other(scope, "archive/replaced.md".into()),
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
