//! Some days of the calendar, worded for people.

use std::ops::Range;

use async_trait::async_trait;
use chrono::NaiveDate;

use crate::base::UserId;

/// Each string is plain text on one line, which strangers may have written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Agenda {
    /// Holidays and events in order. They name their day unless only one was asked for.
    pub lines: Vec<String>,
    /// Why `lines` may be incomplete. With any of these, never say that there are no events.
    pub warnings: Vec<String>,
}

#[async_trait]
pub trait Agendas: Send + Sync {
    /// The household's events on those local days, and the private ones of `viewer`.
    async fn agenda(&self, viewer: Option<UserId>, days: Range<NaiveDate>) -> Agenda;
}
