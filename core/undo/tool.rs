//! The `undo` tool.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Author, ChangeId, Undo, UndoAttempt, lines};
use crate::base::Caller;
use crate::tool::{Output, Permit, Plan, Tool, ToolError, ToolResult};
use crate::transcript::Receipt;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// Default: the speaker's latest
    id: Option<i64>,
}

#[async_trait]
impl Tool for Undo {
    const NAME: &'static str = "undo";
    const DESCRIPTION: &'static str = "Put back a change, to files too.";
    const TAKES_LAST: bool = true;
    type Args = Args;

    fn plan(&self, _: &Caller, _: &Args) -> Plan {
        Plan::write()
    }

    async fn call(&self, caller: &Caller, _: &dyn Permit, args: Args) -> ToolResult {
        let by = Author::of_call(caller, self.clock.now());
        let attempts = match args.id {
            Some(id) => vec![self.undo_change(ChangeId(id), &by).await?],
            None => {
                let latest = self.store.latest_change(caller.member.id, caller.place.address).await?;
                let none = || ToolError::new("This member has no change here to undo. A message can't be undone.");
                self.undo_receipt(latest.ok_or_else(none)?, &by).await?
            }
        };
        let (undone, left): (Vec<_>, Vec<_>) = attempts.into_iter().partition(UndoAttempt::is_undone);
        if undone.is_empty() {
            return Err(ToolError(format!("Nothing was changed. {}", lines(&left, self.words))));
        }
        let text = lines(&undone, self.words);
        let output = Output::changed(text.clone(), Receipt::without_undo(text));
        Ok(if left.is_empty() { output } else { output.with_remark(lines(&left, self.words)) })
    }
}
