//! Finding what is to be forgotten, asking, and erasing it to the end.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use async_trait::async_trait;

use super::Erasure;
use super::question::{list_facts, list_household_facts};
use crate::base::{Caller, ChannelId, ConversationId, Lifecycle, Place, StoreResult, TurnOutcome, lock};
use crate::members::Members;
use crate::memory::{MemoryFile, MemoryLock, MemorySource, MemoryStore};
use crate::search::Index;
use crate::tool::{Effect, Output, Permit, ProposedAction, Receipt, ToolError, ToolResult};
use crate::words::Words;

/// How many lines that nearly match are shown to the model.
const NEAR_MATCHES: usize = 3;

#[cfg_attr(test, mockall::automock)]
#[async_trait]
pub trait ForgetStore: Send + Sync {
    /// What [`Erasure::lines_in`] finds in the scope's conversations, and the summaries of the changes that it covers.
    async fn lines_said(&self, erasure: &Erasure, asking: ConversationId) -> StoreResult<BTreeSet<String>>;

    /// Stores an approved erasure, so that no crash leaves it half done.
    async fn begin_erasure(&self, erasure: &Erasure) -> StoreResult<()>;

    /// Those that were begun and not ended, oldest first.
    async fn unfinished_erasures(&self) -> StoreResult<Vec<Erasure>>;

    /// Rewrites or removes all that holds it, and closes the history of the scope's channels up to now.
    async fn erase(&self, erasure: &Erasure) -> StoreResult<()>;

    async fn end_erasure(&self, erasure: &Erasure) -> StoreResult<()>;

    /// Overwrites what the database's files still hold of old rows.
    async fn wipe(&self) -> StoreResult<()>;
}

pub struct Forgetter {
    files: Arc<dyn MemoryStore>,
    store: Arc<dyn ForgetStore>,
    index: Arc<dyn Index>,
    members: Arc<Members>,
    words: Words,
    /// Channels whose turn may still hold the request in the inbox, or may be stopped in the middle of erasing.
    finish_after_turn: Mutex<BTreeSet<ChannelId>>,
}

impl Forgetter {
    pub fn new(
        files: Arc<dyn MemoryStore>,
        store: Arc<dyn ForgetStore>,
        index: Arc<dyn Index>,
        members: Arc<Members>,
        words: Words,
    ) -> Self {
        Self { files, store, index, members, words, finish_after_turn: Mutex::default() }
    }

    /// Finishes what a stop or crash cut off. Call it before any conversation goes on.
    pub async fn resume(&self) {
        if let Err(error) = self.finish().await {
            tracing::error!("cannot finish forgetting, which is tried again after the next turn there: {error}");
        }
    }

    /// Shows what matches and, once approved, erases it.
    pub(in crate::memory) async fn forget(
        &self,
        caller: &Caller,
        permit: &dyn Permit,
        keywords: &str,
        household: bool,
    ) -> ToolResult {
        let mut erasure = Erasure::of(keywords, household, caller, self.members.audience_of(caller.place.scope))
            .ok_or_else(|| ToolError::new("Give at least one word of what to forget."))?;
        lines_in(self.memory(&erasure).await?, &erasure).iter().for_each(|line| erasure.add_codes_of(line));
        let mut in_household = BTreeSet::new();
        if household {
            in_household = lines_in(MemorySource::Household.everything(&*self.files).await?, &erasure);
        }
        let is_child = !self.members.is_adult(caller.member.id);
        if is_child && in_household.is_empty() {
            // No adult would be asked, so other people's questions, notes and undo records must be spared.
            erasure.household = false;
        }
        let in_memory = lines_in(self.memory(&erasure).await?, &erasure);
        let said = self.store.lines_said(&erasure, caller.conversation).await?;
        let remains = self.what_remains(&erasure, &caller.place).await?;
        if in_memory.is_empty() && said.is_empty() {
            let advice = "Try fewer, or see with search_doc how it was written.";
            return Ok(format!("Nothing was erased: no earlier line has all of those words. {advice}{remains}").into());
        }

        let mut effects = vec![Effect::Forget];
        if !in_household.is_empty() {
            effects.push(Effect::EraseHouseholdMemory);
        }
        let target = Vec::from_iter(in_memory.iter().cloned()).join("\n");
        let scope = caller.place.scope;
        let needs_adult = is_child && (!in_household.is_empty() || scope.member().is_none());
        let list = if needs_adult && self.members.adults_who_see(scope).is_empty() {
            list_household_facts(self.words, &in_household)
        } else {
            list_facts(self.words, &in_memory, &said)
        };
        permit.ask(ProposedAction::new(effects, list).may_wait(target)).await?;
        lock(&self.finish_after_turn).insert(caller.place.channel);
        self.store.begin_erasure(&erasure).await?;
        self.finish().await?;

        let text = "Forgotten, and taken out of the member's request too. Never repeat it. \
                    Documents, lists and events are untouched.";
        let mut output = Output::changed(text, Receipt::without_undo(self.words.forgotten()));
        if !remains.is_empty() {
            output = output.with_remark(remains.trim());
        }
        Ok(Output { rewrote_history: true, ..output })
    }

    /// Carries out every erasure that is begun. Each step can be repeated.
    async fn finish(&self) -> StoreResult<()> {
        if self.store.unfinished_erasures().await?.is_empty() {
            return Ok(());
        }
        // A summary that is under way checks its sources under this lock, and starts over.
        let _writing = self.files.take_lock(MemoryLock::Writing).await?;
        // Another process may have finished them while this one waited.
        let erasures = self.store.unfinished_erasures().await?;
        lock(&self.finish_after_turn).extend(erasures.iter().map(|erasure| erasure.channel));
        for erasure in &erasures {
            for (file, mut notes) in self.memory(erasure).await? {
                if !erasure.strike_notes(&mut notes).is_empty() {
                    self.files.write(&file, &notes).await?;
                }
            }
            self.store.erase(erasure).await?;
            self.index.purge(erasure.scope).await?;
            self.store.end_erasure(erasure).await?;
        }
        self.store.wipe().await
    }

    /// The files that it is erased from, archives included.
    async fn memory(&self, erasure: &Erasure) -> StoreResult<Vec<(MemoryFile, String)>> {
        let mut files = Vec::new();
        for source in erasure.sources() {
            files.extend(source.everything(&*self.files).await?);
        }
        Ok(files)
    }

    async fn is_in(&self, source: MemorySource, erasure: &Erasure) -> StoreResult<bool> {
        Ok(!lines_in(source.everything(&*self.files).await?, erasure).is_empty())
    }

    /// Tells the model where this place may still read it.
    async fn what_remains(&self, erasure: &Erasure, place: &Place) -> StoreResult<String> {
        let mut notice = String::new();
        for source in MemorySource::scoped(place).chain([MemorySource::Household]) {
            let is_spared = erasure.sources().all(|erased| erased != source);
            if is_spared && self.is_in(source, erasure).await? {
                notice += match source {
                    MemorySource::Household => {
                        " It is still in the household's memory: to erase that, add household: true."
                    }
                    MemorySource::Scope(_) => {
                        " It is still in the parent channel's memory, and can only be erased there."
                    }
                };
            }
        }
        let files = self.memory(erasure).await?;
        let near = files.iter().flat_map(|(_, notes)| notes.lines()).filter(|line| erasure.nearly_matches(line));
        for line in near.take(NEAR_MATCHES) {
            notice +=
                &format!("\nKept, since it is part of a longer word here. If this is meant, give that word: {line}");
        }
        Ok(notice)
    }
}

#[async_trait]
impl Lifecycle for Forgetter {
    async fn turn_ended(&self, place: &Place, _outcome: TurnOutcome) {
        if lock(&self.finish_after_turn).contains(&place.channel) {
            match self.finish().await.and(self.store.wipe().await) {
                Ok(()) => _ = lock(&self.finish_after_turn).remove(&place.channel),
                Err(error) => tracing::error!("cannot finish forgetting: {error}"),
            }
        }
    }
}

fn lines_in(files: Vec<(MemoryFile, String)>, erasure: &Erasure) -> BTreeSet<String> {
    files.into_iter().flat_map(|(_, mut notes)| erasure.strike_notes(&mut notes)).collect()
}
