//! Reminders and scheduled tasks.

mod buttons;
mod job;
mod listing;
mod recipients;
mod scheduler;
mod store;
#[cfg(test)]
mod tests;
mod today;
mod tool;
mod when;

use std::sync::Arc;

use chrono::{DateTime, NaiveDateTime, Utc};
use chrono_tz::Tz;
use serde::Deserialize;

pub use job::{Job, Notice, Task};
pub use scheduler::Scheduler;
pub use store::{Coming, Due, Firing, FiringAction, ScheduleStore};
pub use today::Today;
pub use when::CronRule;

use crate::base::{ChannelId, Clock, Wakeup};
use crate::members::Members;
use crate::words::Words;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ScheduleSettings {
    pub reminders_per_member: u32,
    pub tasks_per_member: u32,
}

impl Default for ScheduleSettings {
    fn default() -> Self {
        Self { reminders_per_member: 500, tasks_per_member: 20 }
    }
}

/// The `schedule` tool, `/reminders` and a reminder's buttons. A [`Scheduler`] fires what they set.
pub struct Schedule {
    pub store: Arc<dyn ScheduleStore>,
    pub members: Arc<Members>,
    pub clock: Arc<dyn Clock>,
    pub zone: Tz,
    pub words: Words,
    pub family_channel: Option<ChannelId>,
    pub settings: ScheduleSettings,
    /// Tells the scheduler that something new may be due.
    pub wakeup: Wakeup,
}

impl Schedule {
    fn local(&self, time: DateTime<Utc>) -> NaiveDateTime {
        time.with_timezone(&self.zone).naive_local()
    }
}
