//! The `calendar` tool.

mod alerts;
mod args;
mod call;
mod confirm;
mod details;
mod edit;
mod glance;
mod receipt;
mod report;
mod schedule;
mod show;
mod undo;

use std::sync::Arc;

use async_trait::async_trait;

pub use self::alerts::parse_duration;
use self::args::{Action, Args};
use self::call::CalendarCall;
use self::edit::EventEdit;
use self::undo::EventChange;
use super::Calendar;
use crate::base::{Audience, Caller, Place, StoreResult};
use crate::glance::{GlanceSource, Section};
use crate::members::Members;
use crate::notes::Note;
use crate::tool::{Effect, Permit, Plan, ProposedAction, Receipt, Tool, ToolError, ToolResult};
use crate::undo::{Author, Change, ChangeStore, NewChange, UndoOutcome, Undoer};

const UNDO_KIND: &str = "event";

pub struct CalendarTool {
    pub calendar: Arc<Calendar>,
    pub members: Arc<Members>,
    pub changes: Arc<dyn ChangeStore>,
    pub new_uid: fn() -> String,
}

#[async_trait]
impl Tool for CalendarTool {
    const NAME: &'static str = "calendar";
    const DESCRIPTION: &'static str = "Events, holidays. show: from..to, or searches by title. \
        A date alone is all day; last days are included. \"none\" clears a field.";
    const TAKES_LAST: bool = true;
    const SYNONYMS: &'static [(&'static str, &'static str)] = &[("location", "place"), ("description", "note")];
    type Args = Args;

    fn uses(&self, args: &Args) -> Option<&'static [&'static str]> {
        Some(args.used())
    }

    fn plan(&self, _caller: &Caller, args: &Args) -> Plan {
        if args.action == Action::Show { Plan::read() } else { Plan::write() }
    }

    async fn call(&self, caller: &Caller, permit: &dyn Permit, args: Args) -> ToolResult {
        let call = CalendarCall::new(&self.calendar, &self.members, caller, &args);
        if args.action == Action::Show {
            return show::show(&call).await;
        }
        let write_lock = self.calendar.write_lock.lock().await;
        let edit = match args.action {
            Action::Add => edit::add(&call, &(self.new_uid)()).await?,
            Action::Remove => edit::remove(&call).await?,
            _ => edit::change(&call).await?,
        };
        let (id, receipt) = self.apply(&call, permit, &edit).await?;
        drop(write_lock);
        Ok(confirm::confirm(&call, &edit, id, receipt).await)
    }
}

impl CalendarTool {
    /// Returns the event's id.
    async fn apply(
        &self,
        call: &CalendarCall<'_>,
        permit: &dyn Permit,
        edit: &EventEdit,
    ) -> Result<(i64, Receipt), ToolError> {
        let calendar = &self.calendar;
        let summary = receipt::summary(call, edit);
        let state = EventChange::new(edit.before.as_ref(), edit.after.as_ref());
        let is_shared = |audience| !matches!(audience, Audience::Member(_));
        let deletes_shared = edit.before.as_ref().filter(|old| edit.deletes && is_shared(old.event.owner.audience()));
        if let Some(old) = deletes_shared {
            let action = ProposedAction::new([Effect::DeleteShared], receipt::exact_action(call, edit));
            permit.ask(action.may_wait(undo::fingerprint(&old.event, calendar.zone))).await?;
        }

        let (author, audience) = (Author::of_call(call.caller, calendar.clock.now()), edit.narrowest_audience());
        // Undoing an addition deletes it, for which a child would have had to ask.
        let is_beyond_a_child = deletes_shared.is_some() || (edit.before.is_none() && is_shared(audience));
        let adults_only = is_beyond_a_child && self.members.is_adult(author.member.id);
        let change = NewChange { adults_only, ..NewChange::new(UNDO_KIND, author, audience, &summary) };
        // First, since the server's write can't share a transaction, and a removal must never lack its record.
        let change = self.changes.record_change(change.with_state(&state)).await?;
        match calendar.replace(edit.before.as_ref(), edit.after.clone()).await {
            Ok(id) => Ok((id, Receipt::new(summary, change))),
            Err(error) => {
                let note = Note::for_running(audience, format!("This change failed: {summary}"), calendar.clock.now());
                let note = note.except(Some(call.caller.conversation));
                // A server that didn't answer may have made the change, so its record stays.
                if !error.is_outage() {
                    self.changes.finish_undo(change, note).await?;
                }
                Err(error.into())
            }
        }
    }
}

#[async_trait]
impl Undoer for CalendarTool {
    fn kind(&self) -> &'static str {
        UNDO_KIND
    }

    async fn undo(&self, change: &Change, _by: &Author) -> StoreResult<UndoOutcome> {
        change.state::<EventChange>()?.undo(&self.calendar).await
    }
}

#[async_trait]
impl GlanceSource for CalendarTool {
    async fn glance(&self, place: &Place) -> StoreResult<Vec<Section>> {
        Ok(vec![glance::coming_week(&self.calendar, &self.members.visible_from(place)).await?])
    }
}
