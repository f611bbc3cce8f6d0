//! Jobs and occurrences as the model reads them, in the glance and in the tool's answers.

use async_trait::async_trait;
use chrono::{DateTime, Datelike, TimeDelta, Utc};

use super::Schedule;
use super::job::{Job, JobKind, Status};
use super::listing::Row;
use super::occurrence::{Occurrence, OccurrenceState};
use super::recipients::Recipient;
use crate::base::text::{join_present, one_line, preview};
use crate::base::{Address, Audience, Place, StoreResult};
use crate::glance::{GlanceSource, Section};

/// More than the glance has room for.
const GLANCED: usize = 20;
const GLANCED_NAME: usize = 30;
const LISTED_TEXT: usize = 200;
/// Long enough to answer "was last night's dose given?".
const DONE_GLANCED_FOR: TimeDelta = TimeDelta::hours(24);
const SEE_ALL: &str = "schedule list";

#[async_trait]
impl GlanceSource for Schedule {
    async fn glance(&self, place: &Place) -> StoreResult<Vec<Section>> {
        let viewer = self.viewer(place);
        let mut recent = self.open_occurrences(viewer.clone(), GLANCED).await?;
        recent.extend(self.store.done(viewer.clone(), self.now() - DONE_GLANCED_FOR, GLANCED).await?);
        recent.sort_by_key(|(_, occurrence)| std::cmp::Reverse(occurrence.at));
        let coming = self.store.coming(viewer, None, GLANCED).await?;

        let mut sections = Vec::new();
        if !recent.is_empty() {
            let lines = recent.iter().map(|(job, occurrence)| self.occurrence_line(job, occurrence)).collect();
            sections.push(Section { heading: "Reminders that came".into(), lines, more: 0, see_all: SEE_ALL });
        }
        sections.push(Section {
            heading: "Coming reminders".into(),
            lines: coming.jobs.iter().map(|job| self.brief_line(job)).collect(),
            more: coming.total - coming.jobs.len(),
            see_all: SEE_ALL,
        });
        Ok(sections)
    }
}

impl Schedule {
    pub(super) fn row_line(&self, row: &Row) -> String {
        match row {
            Row::Open(job, occurrence) => self.occurrence_line(job, occurrence),
            Row::Coming(job) => self.job_line(job),
            Row::Alert(alert) => {
                let event = if alert.is_invitation { "an invitation" } else { &alert.description };
                format!("alert {} of calendar event {}: {event}", self.stamp(alert.at), alert.event)
            }
        }
    }

    /// `#3 감기약 03-05T08:00: done by 엄마 03-05T08:05`
    pub(super) fn occurrence_line(&self, job: &Job, occurrence: &Occurrence) -> String {
        let progress = match occurrence.progress {
            OccurrenceState::Done { by, at } => format!("done by {} {}", self.name(by), self.short_stamp(at)),
            OccurrenceState::Snoozed { until } => format!("open, snoozed to {}", self.short_stamp(until)),
            OccurrenceState::Open | OccurrenceState::Nagging { .. } | OccurrenceState::Unanswered => "open".into(),
        };
        format!("#{} {} {}: {progress}", job.id, self.brief_name(job), self.short_stamp(occurrence.at))
    }

    /// All that is set, so that the model can tell what a change would keep.
    pub(super) fn job_line(&self, job: &Job) -> String {
        let setup = &job.setup;
        let kind = match setup.kind {
            JobKind::Reminder | JobKind::Alert => "reminder",
            JobKind::Task { .. } => "task",
            JobKind::Briefing(_) => "briefing",
        };
        let whose = match job.audience {
            Audience::Household => "the family's",
            Audience::Channel(_) => "a closed channel's",
            Audience::Member(_) if !job.reached.is_empty() => "seen by its sender and recipients",
            Audience::Member(member) if setup.recipients == [Recipient::dm(member)] => "private",
            Audience::Member(_) => "private until it is posted",
        };
        let next = match job.status {
            Status::Active => format!("next {}", self.stamp(job.due)),
            Status::Paused => "paused (a member resumes it in /reminders)".into(),
            Status::Finished => "does not come again".into(),
            Status::Cancelled => "cancelled".into(),
        };
        let recipients: Vec<_> = setup.recipients.iter().map(|recipient| self.recipient_line(recipient)).collect();
        let turn = self.next_recipients(job).first().and_then(|next| next.person).filter(|_| setup.rotate);
        let details = [
            self.rule(job),
            Some(next),
            Some(format!("to {}", recipients.join(" and "))),
            turn.map(|person| format!("in turns, {} next", self.name(person))),
            setup.nag_minutes.map(|minutes| format!("nag {minutes}m")),
        ];
        let details = join_present(details, "; ");
        let text = match (setup.kind, &setup.title) {
            (JobKind::Task { .. } | JobKind::Reminder, Some(title)) => format!("{title}: {}", setup.text),
            (JobKind::Task { .. }, None) => setup.text.clone(),
            _ => job.name(self.words),
        };
        format!("{kind} #{} ({whose}): {}; {details}", job.id, one_line(&preview(&text, LISTED_TEXT)))
    }

    /// `Friday 2027-03-05T07:30`
    pub(super) fn stamp(&self, time: DateTime<Utc>) -> String {
        self.time.local(time).format("%A %Y-%m-%dT%H:%M").to_string()
    }

    fn short_stamp(&self, time: DateTime<Utc>) -> String {
        let local = self.time.local(time);
        local.format(if local.year() == self.today().year() { "%m-%dT%H:%M" } else { "%Y-%m-%dT%H:%M" }).to_string()
    }

    fn brief_line(&self, job: &Job) -> String {
        let when = if job.status == Status::Paused { "paused".into() } else { self.short_stamp(job.due) };
        let details = [self.rule(job), self.for_whom(job)].into_iter().flatten();
        let details: String = details.map(|detail| format!(" · {detail}")).collect();
        format!("#{} {} {when}{details}", job.id, self.brief_name(job))
    }

    fn brief_name(&self, job: &Job) -> String {
        preview(&one_line(&job.name(self.words)), GLANCED_NAME).into_owned()
    }

    fn recipient_line(&self, recipient: &Recipient) -> String {
        let person = recipient.person.map_or_else(|| "everyone".into(), |person| self.name(person));
        match recipient.address {
            Address::Channel(channel) => format!("{person} in <#{channel}>"),
            Address::Member(_) => format!("{person} by DM"),
        }
    }
}
