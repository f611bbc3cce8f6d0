//! The `calendar` tool.

mod alerts;
mod args;
mod changes;
mod edit;
mod report;
mod show;

use std::sync::Arc;

use async_trait::async_trait;

pub use self::alerts::parse_duration;
use self::args::{Action, Args};
use self::report::Report;
use super::{Calendar, CalendarError, ServerError};
use crate::base::Caller;
use crate::tool::{Permit, Plan, Tool, ToolError, ToolResult};

pub struct CalendarTool {
    calendar: Arc<Calendar>,
    new_uid: Box<dyn Fn() -> String + Send + Sync>,
}

impl CalendarTool {
    pub fn new(calendar: Arc<Calendar>, new_uid: impl Fn() -> String + Send + Sync + 'static) -> Self {
        Self { calendar, new_uid: Box::new(new_uid) }
    }
}

#[async_trait]
impl Tool for CalendarTool {
    const NAME: &'static str = "calendar";
    const DESCRIPTION: &'static str = "Events, holidays. A date alone is all day; last days are included.";
    type Args = Args;

    fn plan(&self, _caller: &Caller, args: &Args) -> Plan {
        if args.action == Action::Show { Plan::read() } else { Plan::write() }
    }

    async fn call(&self, caller: &Caller, _permit: &dyn Permit, args: Args) -> ToolResult {
        let mut report = Report::new(self.calendar.settings.alert_anchor(true), self.calendar.words);
        let saved = match args.action {
            Action::Show => self.show(caller, &args, &mut report).await.map(|()| None),
            Action::Add => self.add(caller, &args).await.map(Some),
            Action::Change => self.change(caller, &args).await.map(Some),
            Action::Remove => self.remove(caller, &args, &mut report).await.map(|()| None),
        };
        if let Some(saved) = saved? {
            self.confirm(caller, &args, saved, &mut report).await;
        }
        Ok(report.finish())
    }
}

impl From<CalendarError> for ToolError {
    fn from(error: CalendarError) -> Self {
        Self(match error {
            CalendarError::Server(ServerError::Conflict) => format!("Not done: {error}. Show it again first."),
            CalendarError::Server(ServerError::Down(_)) => {
                format!("Not confirmed: {error}. Tell the member, and show the day before trying again.")
            }
            _ => format!("Not done: {error}."),
        })
    }
}
