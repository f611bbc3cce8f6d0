//! What happens when something is due. Each function only says what to store.

use chrono::{DateTime, Utc};

use super::Schedule;
use super::job::{Job, JobKind, Status, TASK_GAP};
use super::occurrence::{NAGS_FOR, Occurrence, OccurrenceState, out_of_the_night};
use super::recipients::{Recipient, addresses, one_by_one};
use super::store::{Due, Update};
use crate::base::{Address, Audience, ChannelId, LATE, MessageId, Place, Scope, Swap};
use crate::chat::Incoming;

/// A job's step from one due time to the next.
pub(super) struct Firing {
    /// The job from now on.
    pub job: Job,
    /// When the occurrence was due, and whom it is for. `None` if nothing comes after all.
    pub comes: Option<(DateTime<Utc>, Vec<Recipient>)>,
}

impl Schedule {
    pub(super) fn firing(&self, job: &Job, due: &Due, now: DateTime<Utc>) -> Firing {
        let recipients = self.next_recipients(job);
        let lost_its_creator = job.setup.kind.is_task() && self.members.get(job.setup.creator).is_none();
        if recipients.is_empty() || lost_its_creator || self.would_read_for_an_outsider(job) {
            return Firing { job: Job { status: Status::Paused, ..job.clone() }, comes: None };
        }
        let at = job.occurrence(now, &self.time);
        let Some(at) = at.filter(|at| !was_before_restore(*at, due, now) && !due.running.contains(&job.id)) else {
            return Firing { job: job.clone().planned(now, &self.time), comes: None };
        };
        // After a late run of a task, the next must not come at once.
        let plan_from = if job.setup.kind.is_task() { now + TASK_GAP - LATE } else { now };
        let fired = Job { last: at, runs: job.runs + 1, ..self.revealed(job) };
        Firing { job: fired.planned(plan_from, &self.time), comes: Some((at, recipients)) }
    }

    /// A task reads its channel's things, and may pass them on to its creator or to the DM where it answers.
    fn would_read_for_an_outsider(&self, job: &Job) -> bool {
        let JobKind::Task { scope: Scope::Channel(channel), .. } = job.setup.kind else { return false };
        let by_dm = job.setup.recipients.iter().filter(|recipient| matches!(recipient.address, Address::Member(_)));
        let mut readers = by_dm.filter_map(|recipient| recipient.person).chain([job.setup.creator]);
        readers.any(|reader| self.members.is_shut_out(reader, channel))
    }

    /// Any job but a briefing, whose text takes time to gather.
    pub(super) fn fire(&self, before: &Job, due: &Due, now: DateTime<Utc>) -> Update {
        let Firing { job, comes } = self.firing(before, due, now);
        let mut update = match (comes, job.setup.kind) {
            (None, _) => Update::default(),
            (Some((at, recipients)), JobKind::Task { scope, parent }) => {
                let place = Place { channel: ChannelId::Job(job.id), scope, parent, address: recipients[0].address };
                Update { run: Some(self.task_message(&job, place, at, now)), ..Update::default() }
            }
            (Some((at, recipients)), _) => self.open_next(&job, at, recipients, &due.pending, now),
        };
        update.jobs.push(Swap::replace(before.clone(), job));
        update
    }

    /// A nag, or the end of a snooze.
    pub(super) fn fire_again(&self, job: &Job, before: &Occurrence, due: &Due, now: DateTime<Utc>) -> Update {
        let (words, gap) = (self.words, job.setup.nag().filter(|_| job.status != Status::Cancelled));
        let (progress, remarks) = match before.progress {
            OccurrenceState::Snoozed { until } if was_before_restore(until, due, now) => (OccurrenceState::Open, None),
            OccurrenceState::Snoozed { until } if self.has_come_since(job, until, now) => (OccurrenceState::Open, None),
            OccurrenceState::Snoozed { until } => {
                (OccurrenceState::posted(gap, now, now, &self.time), Some(Vec::from_iter(self.late_remark(until, now))))
            }
            OccurrenceState::Nagging { next, .. } if gap.is_none() || was_before_restore(next, due, now) => {
                (OccurrenceState::Open, None)
            }
            // u1z was off when it was due, and it is night now.
            OccurrenceState::Nagging { since, .. } if out_of_the_night(now, since, &self.time) > now => {
                (OccurrenceState::Nagging { since, next: out_of_the_night(now, since, &self.time) }, None)
            }
            OccurrenceState::Nagging { since, .. } if now >= since + NAGS_FOR => {
                (OccurrenceState::Unanswered, Some(Vec::new()))
            }
            OccurrenceState::Nagging { since, .. } => (
                OccurrenceState::posted(gap, since, now, &self.time),
                Some(vec![words.still_open(self.spoken(before.at))]),
            ),
            other => (other, None),
        };
        let after = before.with(progress);
        let posts = remarks.map(|remarks| self.announce(job, &after, &remarks)).unwrap_or_default();
        Update { occurrences: vec![Swap::replace(before.clone(), after)], posts, ..Update::default() }
    }

    /// Who gets the next occurrence. Nobody who has left the household does.
    pub(super) fn next_recipients(&self, job: &Job) -> Vec<Recipient> {
        if job.setup.rotate {
            let turns = one_by_one(&job.setup.recipients, &self.members);
            return Vec::from_iter(turns.get(job.runs as usize % turns.len().max(1)).copied());
        }
        let is_member = |recipient: &Recipient| recipient.person.is_none_or(|id| self.members.get(id).is_some());
        job.setup.recipients.iter().copied().filter(is_member).collect()
    }

    pub(super) fn late_remark(&self, due: DateTime<Utc>, now: DateTime<Utc>) -> Option<String> {
        (now - due >= LATE).then(|| self.words.reminder_late(self.words.date_time(self.time.local(due))))
    }

    /// Opens a new occurrence, which ends the nagging about the job's earlier ones.
    fn open_next(
        &self,
        job: &Job,
        at: DateTime<Utc>,
        recipients: Vec<Recipient>,
        pending: &[Occurrence],
        now: DateTime<Utc>,
    ) -> Update {
        let is_nagging = |earlier: &&Occurrence| {
            earlier.job == job.id && earlier.at != at && matches!(earlier.progress, OccurrenceState::Nagging { .. })
        };
        let nagging: Vec<_> = pending.iter().filter(is_nagging).collect();
        let remarks = nagging.iter().map(|earlier| self.words.earlier_left_open(self.spoken(earlier.at))).collect();
        let mut update = self.open_occurrence(job, at, recipients, remarks, now);
        for before in nagging {
            let after = before.with(OccurrenceState::Unanswered);
            update.posts.extend(self.edits(job, before, &after));
            update.occurrences.push(Swap::replace(before.clone(), after));
        }
        update
    }

    pub(super) fn open_occurrence(
        &self,
        job: &Job,
        at: DateTime<Utc>,
        recipients: Vec<Recipient>,
        mut remarks: Vec<String>,
        now: DateTime<Utc>,
    ) -> Update {
        let progress = OccurrenceState::posted(job.setup.nag(), at, now, &self.time);
        let occurrence = Occurrence { job: job.id, at, text: job.setup.text.clone(), recipients, progress };
        remarks.extend(self.late_remark(at, now));
        let posts = self.announce(job, &occurrence, &remarks);
        Update { occurrences: vec![Swap::add(occurrence)], posts, ..Update::default() }
    }

    fn task_message(&self, job: &Job, place: Place, at: DateTime<Utc>, now: DateTime<Utc>) -> Incoming {
        let mut text = job.setup.text.clone();
        if now - at >= LATE {
            let due = self.words.date_time(self.time.local(at));
            text +=
                &format!("\n(This was due on {due}. If you have anything to say, begin by saying that it is late.)");
        }
        Incoming::new(MessageId(job.runs.into()), place, self.members.named(job.setup.creator), now, text)
    }

    /// Once it is posted, those who get it can see it, and so stop it.
    fn revealed(&self, job: &Job) -> Job {
        let mut job = job.clone();
        for address in addresses(&job.setup.recipients) {
            match address {
                _ if self.members.visible_at(address).includes(job.audience) => {}
                Address::Member(member) => drop(job.reached.insert(member)),
                Address::Channel(channel) => {
                    job.audience = self.members.audience_of(Scope::Channel(channel));
                    job.reached.extend((job.audience != Audience::Household).then_some(job.setup.creator));
                }
            }
        }
        job
    }

    /// Whether the job's own rule has brought it again, which makes a snooze until then needless.
    fn has_come_since(&self, job: &Job, since: DateTime<Utc>, now: DateTime<Utc>) -> bool {
        job.setup.repeat.is_some() && (since..=now).contains(&job.last)
    }
}

/// What was due before a restore has fired in the home that the backup came from.
fn was_before_restore(time: DateTime<Utc>, due: &Due, now: DateTime<Utc>) -> bool {
    due.restored_at.is_some_and(|restored| time < restored && restored <= now)
}
