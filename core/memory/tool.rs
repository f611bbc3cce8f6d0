//! The `memory` tool.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use chrono_tz::Tz;
use schemars::JsonSchema;
use serde::Deserialize;

use super::store::append_once;
use super::{DayRange, Erasure, Forgetter, MemoryFile, MemoryLock, MemoryStore};
use crate::base::{Caller, Clock, Scope, text};
use crate::tool::{Effect, Instructions, Permit, Plan, ProposedAction, Tool, ToolError, ToolResult};

/// Every later request pays for a note, and a member who approves one must see all of it.
const LONGEST_NOTE: usize = 1000;
/// Forgetting reads years of conversations.
const TIME_TO_FORGET: Duration = Duration::from_mins(20);

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    action: Action,
    text: String,
    /// The whole family's memory, not only this chat's.
    #[serde(default)]
    household: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Remember,
    Forget,
}

pub struct MemoryTool {
    files: Arc<dyn MemoryStore>,
    forgetter: Arc<Forgetter>,
    clock: Arc<dyn Clock>,
    zone: Tz,
}

#[async_trait]
impl Tool for MemoryTool {
    const NAME: &'static str = "memory";
    const DESCRIPTION: &'static str = "remember: keep one self-contained fact. forget: erase by key words; | is or, \
        as in `safe code|4821`. To replace a fact, forget and then remember in one step.";
    type Args = Args;

    fn plan(&self, _caller: &Caller, args: &Args) -> Plan {
        match args.action {
            Action::Remember => Plan::write(),
            Action::Forget => Plan::write().within(TIME_TO_FORGET),
        }
    }

    async fn call(&self, caller: &Caller, permit: &dyn Permit, args: Args) -> ToolResult {
        let scope = caller.place.scope;
        match args.action {
            Action::Remember => self.remember(scope, permit, &args).await,
            Action::Forget => {
                let erasure = Erasure::of(&args.text, scope, args.household)
                    .ok_or_else(|| ToolError::new("Give at least one word of what to forget."))?;
                self.forgetter.forget(erasure, caller, permit).await
            }
        }
    }
}

impl MemoryTool {
    pub fn new(files: Arc<dyn MemoryStore>, forgetter: Arc<Forgetter>, clock: Arc<dyn Clock>, zone: Tz) -> Self {
        Self { files, forgetter, clock, zone }
    }

    async fn remember(&self, scope: Scope, permit: &dyn Permit, args: &Args) -> ToolResult {
        // One line, because that is what forgetting erases.
        let note = text::one_line(&args.text);
        if !(1..=LONGEST_NOTE).contains(&note.chars().count()) {
            return Err(ToolError(format!(
                "A note takes 1 to {LONGEST_NOTE} characters. Keep a longer text in a file."
            )));
        }
        let today = MemoryFile::Page(scope, DayRange::day(self.clock.now().with_timezone(&self.zone).date_naive()));
        let (file, whose) = match scope {
            _ if args.household => {
                permit
                    .ask(ProposedAction::new([Effect::WriteInstructions(Instructions::HouseholdMemory)], &note))
                    .await?;
                (MemoryFile::Household, "for the whole family")
            }
            Scope::Member(_) => (today, "privately, for this member's DM"),
            Scope::Channel(_) => (today, "for this channel"),
        };
        let _writing = self.files.hold(MemoryLock::Writing).await?;
        append_once(&*self.files, &file, &format!("- {}", note.trim_start_matches("- "))).await?;
        Ok(format!("Remembered {whose}.").into())
    }
}
