//! Erasing something from everywhere that a scope remembers it.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use async_trait::async_trait;

use super::{Erasure, MemoryFile, MemoryLock, MemorySource, MemoryStore};
use crate::base::text::preview;
use crate::base::{Caller, ChannelId, ConversationId, Lifecycle, Place, StoreResult, TurnOutcome, lock};
use crate::search::Index;
use crate::tool::{Effect, Output, Permit, ProposedAction, ToolResult};
use crate::words::Words;

/// Enough to know a line by.
const SHOWN_WIDTH: usize = 110;

#[cfg_attr(test, mockall::automock)]
#[async_trait]
pub trait ForgetStore: Send + Sync {
    /// What [`Erasure::lines_in`] finds in the scope's conversations.
    async fn lines_said(&self, erasure: &Erasure, asking: ConversationId) -> StoreResult<BTreeSet<String>>;

    /// Rewrites conversations and prompts, and closes the history of the scope's channels up to now.
    async fn erase(&self, erasure: &Erasure) -> StoreResult<()>;

    /// Overwrites what the database's files still hold of old rows.
    async fn wipe(&self) -> StoreResult<()>;
}

pub struct Forgetter {
    files: Arc<dyn MemoryStore>,
    conversations: Arc<dyn ForgetStore>,
    index: Arc<dyn Index>,
    words: Words,
    /// The request to forget stays in the inbox until its turn ends.
    wipe_after: Mutex<BTreeSet<ChannelId>>,
}

impl Forgetter {
    pub fn new(
        files: Arc<dyn MemoryStore>,
        conversations: Arc<dyn ForgetStore>,
        index: Arc<dyn Index>,
        words: Words,
    ) -> Self {
        Self { files, conversations, index, words, wipe_after: Mutex::default() }
    }

    /// Shows what matches and, once approved, erases it.
    pub(super) async fn forget(&self, mut erasure: Erasure, caller: &Caller, permit: &dyn Permit) -> ToolResult {
        self.lines_noted(&erasure).await?.iter().for_each(|note| erasure.add_codes_of(note));
        let (erasure, place) = (&erasure, &caller.place);
        let notes = self.lines_noted(erasure).await?;
        let said = self.conversations.lines_said(erasure, caller.conversation).await?;
        let elsewhere = self.elsewhere(erasure, place).await?;
        if notes.is_empty() && said.is_empty() {
            let advice = "Try fewer, or see with search_doc how it was written.";
            return Ok(
                format!("Nothing was erased: no earlier line has all of those words. {advice}{elsewhere}").into()
            );
        }
        let found = [
            show(&self.words.found_in_memory(notes.len()), &notes),
            show(&self.words.found_in_conversations(said.len()), &said),
        ];
        permit.ask(ProposedAction::new([Effect::Forget], found.concat().trim_end())).await?;
        lock(&self.wipe_after).insert(place.channel);
        self.erase(erasure).await?;
        let text = format!(
            "Forgotten: {} lines of memory and {} of conversations, the member's request too. Confirm without \
             repeating it. Documents, lists and events are untouched.{elsewhere}",
            notes.len(),
            said.len()
        );
        Ok(Output { text, rewrote_history: true, ..Output::default() })
    }

    async fn erase(&self, erasure: &Erasure) -> StoreResult<()> {
        // A summary that is under way checks its sources under this hold, and starts over.
        let _writing = self.files.hold(MemoryLock::Writing).await?;
        for (file, mut text) in self.notes(erasure).await? {
            if !erasure.strike_notes(&mut text).is_empty() {
                self.files.write(&file, &text).await?;
            }
        }
        self.conversations.erase(erasure).await?;
        self.index.purge(erasure.scope).await?;
        self.conversations.wipe().await
    }

    async fn lines_noted(&self, erasure: &Erasure) -> StoreResult<BTreeSet<String>> {
        Ok(self.notes(erasure).await?.into_iter().flat_map(|(_, mut text)| erasure.strike_notes(&mut text)).collect())
    }

    async fn notes(&self, erasure: &Erasure) -> StoreResult<Vec<(MemoryFile, String)>> {
        let mut notes = self.files.everything(erasure.scope).await?;
        if erasure.household {
            notes.push((MemoryFile::Household, self.files.read(&MemoryFile::Household).await?));
        }
        Ok(notes)
    }

    /// Tells the model where this place still reads it.
    async fn elsewhere(&self, erasure: &Erasure, place: &Place) -> StoreResult<String> {
        let mut notice = String::new();
        for shelf in MemorySource::scoped(place).chain([MemorySource::Household]) {
            let spared = erasure.shelves().all(|erased| erased != shelf);
            if spared && shelf.read(&*self.files).await?.lines().any(|line| erasure.matches(line)) {
                notice += match shelf {
                    MemorySource::Household => {
                        " It is still in the household's memory: to erase that, add household: true."
                    }
                    MemorySource::Scope(_) => {
                        " It is still in the parent channel's memory, and can only be erased there."
                    }
                };
            }
        }
        Ok(notice)
    }
}

#[async_trait]
impl Lifecycle for Forgetter {
    async fn turn_ended(&self, place: &Place, _outcome: TurnOutcome) {
        if lock(&self.wipe_after).remove(&place.channel)
            && let Err(error) = self.conversations.wipe().await
        {
            tracing::warn!("cannot overwrite what was forgotten: {error}");
        }
    }
}

/// Every line, since the gate attaches what doesn't fit a phone's screen.
fn show(heading: &str, lines: &BTreeSet<String>) -> String {
    let bare = |line: &String| format!("• {}\n", preview(line.trim_start_matches(['-', ' ']), SHOWN_WIDTH));
    let shown: String = lines.iter().map(bare).collect();
    if shown.is_empty() { shown } else { format!("{heading}\n{shown}") }
}
