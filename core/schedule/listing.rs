//! `/reminders`: all that is open or to come, with a button to complete or cancel each.

use chrono::{DateTime, TimeDelta, Utc};

use super::Schedule;
use super::buttons::{self, CONTROLS};
use super::job::{Job, JobKind, Status};
use super::occurrence::{LISTED_FOR, Occurrence, OccurrenceState};
use super::store::JobViewer;
use crate::base::text::preview;
use crate::base::{Place, StoreResult};
use crate::calendar::alerts::Alert;
use crate::chat::{Button, Pages, Post, literal};

/// With these widths a full page fits one message, below a receipt.
const PAGE: usize = 7;
const NAME_WIDTH: usize = 70;
const DETAILS_WIDTH: usize = 140;
const MOST_OPEN: usize = 100;
/// An alert that nobody answered says nothing once its event is likely over.
const ALERT_LISTED_FOR: TimeDelta = TimeDelta::days(1);

/// One row of a list of what is due.
pub(super) enum Row {
    Open(Job, Occurrence),
    Coming(Job),
    Alert(Alert),
}

impl Row {
    /// What is open comes first.
    fn comes_at(&self) -> Option<DateTime<Utc>> {
        match self {
            Self::Open(..) => None,
            Self::Coming(job) => Some(job.due),
            Self::Alert(alert) => Some(alert.at),
        }
    }
}

impl Schedule {
    /// At least the first `take` rows, in order, and how many there are in all.
    pub(super) async fn rows(&self, viewer: JobViewer, take: usize) -> StoreResult<(Vec<Row>, usize)> {
        let open = self.open_occurrences(viewer.clone(), MOST_OPEN).await?;
        let alerts = self.alerts.coming(&self.members, &viewer.visible).await?;
        let coming = self.store.coming(viewer, None, take).await?;
        let total = open.len() + alerts.len() + coming.total;
        let mut rows: Vec<_> = open.into_iter().map(|(job, occurrence)| Row::Open(job, occurrence)).collect();
        rows.extend(coming.jobs.into_iter().map(Row::Coming).chain(alerts.into_iter().map(Row::Alert)));
        rows.sort_by_key(Row::comes_at);
        Ok((rows, total))
    }

    /// Newest first.
    pub(super) async fn open_occurrences(&self, viewer: JobViewer, take: usize) -> StoreResult<Vec<(Job, Occurrence)>> {
        let now = self.now();
        let mut open = self.store.open(viewer, now - LISTED_FOR, take).await?;
        open.retain(|(job, occurrence)| {
            job.setup.kind != JobKind::Alert
                || now - occurrence.at < ALERT_LISTED_FOR
                || occurrence.progress.again().is_some()
        });
        Ok(open)
    }

    pub(super) async fn listing(&self, place: &Place, page: usize) -> StoreResult<Post> {
        let words = self.words;
        let (rows, total) = self.rows(self.viewer(place), page.saturating_add(1).saturating_mul(PAGE)).await?;
        if total == 0 {
            return Ok(Post::text(words.no_reminders()));
        }
        let pages = Pages::new(total, PAGE, page);
        let mut lines = vec![pages.heading(words.reminders_title(total), words)];
        let mut buttons = Vec::new();
        for row in rows.iter().skip(pages.first_row()).take(PAGE) {
            let (name, details) = match row {
                Row::Open(job, occurrence) => (format!("⬜ {}", job.shown_name(words)), self.open_details(occurrence)),
                Row::Coming(job) => (format!("⏰ {}", job.shown_name(words)), self.details(job)),
                Row::Alert(alert) => (
                    format!("📅 {}", literal(&alert.description, NAME_WIDTH)),
                    words.alert_comes(self.spoken(alert.at)),
                ),
            };
            lines.push(format!("{name}\n-# {}", preview(&details, DETAILS_WIDTH)));
            buttons.extend(self.row_buttons(row, pages.current));
        }
        buttons.extend(pages.turns(CONTROLS, "show", words));
        Ok(Post { buttons, ..Post::text(lines.join("\n")) })
    }

    /// `오늘 오전 8시 · 아직 안 했어요 · 엄마, 아빠`
    pub(super) fn open_details(&self, occurrence: &Occurrence) -> String {
        let state = match occurrence.progress {
            OccurrenceState::Snoozed { until } => self.words.comes_again(self.spoken(until)),
            _ => self.words.not_done_yet(),
        };
        let people = self.names(occurrence.recipients.iter().filter_map(|recipient| recipient.person));
        let details = [self.spoken(occurrence.at), state, people];
        details.into_iter().filter(|detail| !detail.is_empty()).collect::<Vec<_>>().join(" · ")
    }

    fn row_buttons(&self, row: &Row, page: usize) -> Vec<Button> {
        let words = self.words;
        match row {
            Row::Open(job, occurrence) => vec![buttons::done_in_list(job, occurrence, page, words)],
            Row::Coming(job) if job.status == Status::Paused => {
                vec![buttons::resume(job, page, words), buttons::cancel(job, page, words)]
            }
            Row::Coming(job) => vec![buttons::cancel(job, page, words)],
            // It belongs to its event, and is changed there.
            Row::Alert(_) => Vec::new(),
        }
    }
}
