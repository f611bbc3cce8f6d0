//! Taking back a fact that was remembered or replaced.

use async_trait::async_trait;

use super::{FactEdit, Facts, KIND};
use crate::base::{Address, StoreResult};
use crate::chat::{Post, literal};
use crate::memory::lines::{archived, holds, replace_in_file, replace_line};
use crate::memory::{MemoryLock, MemorySource};
use crate::undo::{Author, Change, UndoOutcome, Undoer};

const LONGEST_NAME: usize = 32;

#[async_trait]
impl Undoer for Facts {
    fn kind(&self) -> &'static str {
        KIND
    }

    async fn undo(&self, change: &Change, by: &Author) -> StoreResult<UndoOutcome> {
        let FactEdit { source, old, new } = change.state()?;
        let _writing = self.files.take_lock(MemoryLock::Writing).await?;
        // Forgetting holds the same lock, and may have erased the change while this waited.
        if self.changes.change(change.id).await?.is_none() {
            return Ok(UndoOutcome::ChangedSince);
        }
        if holds(&*self.files, source, &new).await? {
            if source == MemorySource::Household {
                self.tell_absent_adults(by).await?;
            }
            replace_line(&*self.files, source, &new, old.as_deref()).await?;
        } else {
            let is_as_before = match &old {
                Some(old) => holds(&*self.files, source, old).await?,
                // A line that was replaced or compressed since is in the archive, and lives on in another.
                None => !source.everything(&*self.files).await?.iter().any(|(_, notes)| notes.contains(&new)),
            };
            if !is_as_before {
                return Ok(UndoOutcome::ChangedSince);
            }
        }
        if let Some(old) = old {
            let archive = source.replaced_facts();
            replace_in_file(&*self.files, &archive, &self.files.read(&archive).await?, &archived(&old), None).await?;
        }
        Ok(UndoOutcome::Restored)
    }
}

impl Facts {
    /// Undoing a fact takes it from the household as surely as replacing it does.
    async fn tell_absent_adults(&self, by: &Author) -> StoreResult<()> {
        let line = self.words.changed_household_memory(literal(&by.member.name, LONGEST_NAME));
        for adult in self.members.adults_unaware_of(by.member.id, by.place.scope) {
            self.outbox.post(Address::Member(adult.id), Post { aside: true, ..Post::text(line.clone()) }).await?;
        }
        Ok(())
    }
}
