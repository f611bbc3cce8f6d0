//! The `memory` tool.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;

use super::arguments::{Action, Args, TOOL_NAME};
use super::{Facts, Forgetter};
use crate::base::Caller;
use crate::tool::{Permit, Plan, Tool, ToolError, ToolResult};

/// Forgetting reads years of conversations.
const TIME_TO_FORGET: Duration = Duration::from_mins(20);

pub struct MemoryTool {
    pub facts: Arc<Facts>,
    pub forgetter: Arc<Forgetter>,
}

#[async_trait]
impl Tool for MemoryTool {
    const NAME: &'static str = TOOL_NAME;
    const DESCRIPTION: &'static str = "remember: one self-contained fact. replace: `text` replaces the whole line \
        with `old`'s words. forget: only if asked, for good, by key words such as `locker|4821`.";
    const TAKES_LAST: bool = true;
    type Args = Args;

    fn uses(&self, args: &Args) -> Option<&'static [&'static str]> {
        match args.action {
            Action::Remember | Action::Forget => Some(&["action", "text", "household"]),
            Action::Replace => None,
        }
    }

    fn plan(&self, _caller: &Caller, args: &Args) -> Plan {
        match args.action {
            Action::Remember | Action::Replace => Plan::write(),
            Action::Forget => Plan::write().within(TIME_TO_FORGET),
        }
    }

    async fn call(&self, caller: &Caller, permit: &dyn Permit, args: Args) -> ToolResult {
        let Args { action, text, old, household } = args;
        match action {
            Action::Remember => self.facts.remember(caller, permit, &text, household).await,
            Action::Replace => {
                let old = old.ok_or_else(|| ToolError::new("Give `old`: a few words of the line to replace."))?;
                self.facts.replace(caller, permit, &old, &text, household).await
            }
            Action::Forget => self.forgetter.forget(caller, permit, &text, household).await,
        }
    }
}
