//! Everything that comes due: reminders, chores, events' alerts, tasks and briefings.
//!
//! A [`Job`] says what comes and when. Each time that a reminder or alert comes is an [`Occurrence`], which is open
//! until someone marks it done. The [`Scheduler`] fires them, and every change is one [`Update`] of the store.

mod answers;
mod as_text;
mod buttons;
mod changes;
mod cron;
mod event_alerts;
mod firing;
mod glance;
mod job;
mod listing;
mod local_time;
mod occurrence;
mod overview;
mod posts;
mod presses;
mod recipients;
mod repeat;
mod scheduler;
mod store;
#[cfg(test)]
mod tests;
mod tool;
mod unstored;
mod wording;

use std::sync::Arc;

use chrono::{DateTime, NaiveDate, SubsecRound, Utc};
use serde::Deserialize;

pub use job::{BriefingPeriod, Job, JobKind, Setup, Status};
pub use local_time::LocalTime;
pub use occurrence::{Occurrence, OccurrenceState};
pub use overview::{Briefings, Overview};
pub use recipients::Recipient;
pub use repeat::Repeat;
pub use scheduler::Scheduler;
pub use store::{Coming, Due, JobViewer, ScheduleStore, Update};

use crate::base::{ChannelId, Clock, Place, Wakeup};
use crate::calendar::alerts::Alerts;
use crate::members::Members;
use crate::outbox::Outbox;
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
    pub alerts: Arc<dyn Alerts>,
    pub members: Arc<Members>,
    pub outbox: Outbox,
    pub clock: Arc<dyn Clock>,
    pub time: LocalTime,
    pub words: Words,
    pub family_channel: Option<ChannelId>,
    pub settings: ScheduleSettings,
    /// Tells the scheduler that something new may be due.
    pub wakeup: Wakeup,
}

impl Schedule {
    /// In whole milliseconds, as the store keeps it, so that a stored job equals the one that was written.
    fn now(&self) -> DateTime<Utc> {
        self.clock.now().trunc_subsecs(3)
    }

    fn today(&self) -> NaiveDate {
        self.time.local(self.now()).date()
    }

    fn viewer(&self, place: &Place) -> JobViewer {
        JobViewer { visible: self.members.visible_from(place), member: place.scope.member() }
    }
}
