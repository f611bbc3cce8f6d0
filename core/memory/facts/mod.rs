//! Remembering a fact, or replacing one.

mod undo;

use std::sync::Arc;

use chrono::NaiveDate;
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};

use super::lines::{archived, bare, holds, lines_with, replace_line};
use super::store::{append_once, has_line};
use super::{DayRange, HouseholdLimit, MemoryFile, MemoryLock, MemorySource, MemoryStore};
use crate::base::{Audience, Caller, Clock, Scope, StoreResult, text};
use crate::members::Members;
use crate::outbox::Outbox;
use crate::tool::{Effect, Instructions, Output, Permit, ProposedAction, Receipt, ToolError, ToolResult};
use crate::undo::{Author, ChangeStore, NewChange};
use crate::words::Words;

const KIND: &str = "memory";
/// Every later request pays for a fact, and a member who approves one must see all of it.
const LONGEST_FACT: usize = 1000;
/// How much of a replaced line its receipt shows.
const OLD_WIDTH: usize = 200;
/// How many of the lines that `old` could mean are shown to the model.
const CANDIDATES: usize = 8;
const WRITES_HOUSEHOLD_MEMORY: Effect = Effect::WriteInstructions(Instructions::HouseholdMemory);

pub struct Facts {
    pub files: Arc<dyn MemoryStore>,
    pub limit: Arc<HouseholdLimit>,
    pub changes: Arc<dyn ChangeStore>,
    pub members: Arc<Members>,
    pub outbox: Outbox,
    pub clock: Arc<dyn Clock>,
    pub zone: Tz,
    pub words: Words,
}

/// What the undo record keeps. The lines are whole, as they stand in the file.
#[derive(Serialize, Deserialize)]
struct FactEdit {
    source: MemorySource,
    old: Option<String>,
    new: String,
}

impl Facts {
    pub(super) async fn remember(
        &self,
        caller: &Caller,
        permit: &dyn Permit,
        fact: &str,
        household: bool,
    ) -> ToolResult {
        let (fact, scope) = (one_fact(fact)?, caller.place.scope);
        let (source, file, summary) = if household {
            (MemorySource::Household, MemoryFile::Household, self.words.remembered_for_all(&fact))
        } else {
            (
                MemorySource::Scope(scope),
                MemoryFile::Page(scope, DayRange::day(self.today())),
                self.words.remembered(&fact),
            )
        };
        let edit = FactEdit { source, old: None, new: format!("- {fact}") };
        if has_line(&self.files.read(&file).await?, &edit.new) {
            return Ok(self.known_already(&fact));
        }
        if household {
            self.limit.allow_growth().await?;
            permit.ask(ProposedAction::new([WRITES_HOUSEHOLD_MEMORY], &fact).may_wait("")).await?;
        }
        let _writing = self.files.take_lock(MemoryLock::Writing).await?;
        let receipt = self.record(caller, &edit, summary).await?;
        append_once(&*self.files, &file, &edit.new).await?;
        if household {
            self.limit.watch().await;
        }
        Ok(Output::changed(format!("Remembered {}.", for_whom(source)), receipt))
    }

    /// Without `household`, it looks in this place's memory and then in the household's.
    pub(super) async fn replace(
        &self,
        caller: &Caller,
        permit: &dyn Permit,
        old: &str,
        fact: &str,
        household: bool,
    ) -> ToolResult {
        let (fact, own) = (one_fact(fact)?, MemorySource::Scope(caller.place.scope));
        let here = lines_with(&*self.files, own, old).await?;
        let shared = lines_with(&*self.files, MemorySource::Household, old).await?;
        let (source, candidates, untouched) =
            if household || here.is_empty() { (MemorySource::Household, shared, here) } else { (own, here, shared) };
        let old = only_one(candidates)?;
        if bare(&old) == fact {
            return Ok(self.known_already(&fact));
        }
        let edit = FactEdit { source, old: Some(old.clone()), new: format!("- {fact}") };
        let old_shown = text::preview(bare(&old), OLD_WIDTH);
        let mut summary = self.words.replaced(&old_shown, &fact);
        if source == MemorySource::Household {
            if edit.new.len() > old.len() {
                self.limit.allow_growth().await?;
            }
            let both_lines = self.words.old_and_new_fact(bare(&old), &fact);
            let effects = [WRITES_HOUSEHOLD_MEMORY, Effect::EraseHouseholdMemory];
            permit.ask(ProposedAction::new(effects, both_lines).may_wait(&old)).await?;
            summary = self.words.replaced_for_all(&old_shown, &fact);
        }

        let _writing = self.files.take_lock(MemoryLock::Writing).await?;
        if !holds(&*self.files, source, &old).await? {
            return Err(ToolError::new("That line has just been changed by someone else. Nothing was replaced."));
        }
        let receipt = self.record(caller, &edit, summary).await?;
        append_once(&*self.files, &source.replaced_facts(), &archived(&old)).await?;
        replace_line(&*self.files, source, &old, Some(&edit.new)).await?;
        let output = Output::changed(format!("Replaced {}. It was: {}", for_whom(source), bare(&old)), receipt);
        Ok(match (untouched.first(), source) {
            (None, _) => output,
            (Some(line), MemorySource::Household) => {
                output.with_remark(format!("This chat's memory still says: {line}"))
            }
            (Some(line), MemorySource::Scope(_)) => {
                output.with_remark(format!("The household's memory still says (household: true replaces it): {line}"))
            }
        })
    }

    fn today(&self) -> NaiveDate {
        self.clock.now().with_timezone(&self.zone).date_naive()
    }

    fn known_already(&self, fact: &str) -> Output {
        Output::changed("That is remembered already.", Receipt::without_undo(self.words.remembered_already(fact)))
    }

    /// Recording a change also tells the other running conversations that may see it.
    async fn record(&self, caller: &Caller, edit: &FactEdit, summary: String) -> StoreResult<Receipt> {
        let (audience, adults_only) = match edit.source {
            MemorySource::Household => (Audience::Household, true),
            MemorySource::Scope(scope) => (self.members.audience_of(scope), false),
        };
        let change = NewChange::new(KIND, Author::of_call(caller, self.clock.now()), audience, &summary);
        let id = self.changes.record_change(NewChange { adults_only, ..change.with_state(edit) }).await?;
        Ok(Receipt::new(summary, id))
    }
}

/// One line, because that is what replacing and forgetting work on.
fn one_fact(given: &str) -> Result<String, ToolError> {
    let fact = bare(&text::one_line(given)).to_owned();
    if !(1..=LONGEST_FACT).contains(&fact.chars().count()) {
        return Err(ToolError(format!("A fact takes 1 to {LONGEST_FACT} characters. Keep a longer text in a file.")));
    }
    Ok(fact)
}

fn only_one(mut lines: Vec<String>) -> Result<String, ToolError> {
    match lines.len() {
        0 => Err(ToolError::new(
            "Nothing was replaced: no line of that memory has all of `old`'s words. Try fewer, or use remember.",
        )),
        1 => Ok(lines.remove(0)),
        count => Err(ToolError(format!(
            "Nothing was replaced: {count} lines have those words. Give more of the one you mean.\n{}",
            lines[..count.min(CANDIDATES)].join("\n")
        ))),
    }
}

fn for_whom(source: MemorySource) -> &'static str {
    match source {
        MemorySource::Household => "for the whole family",
        MemorySource::Scope(Scope::Member(_)) => "privately, for this member's DM",
        MemorySource::Scope(Scope::Channel(_)) => "for this channel",
    }
}
