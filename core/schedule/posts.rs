//! An occurrence's messages. Each recipient has a copy, and all copies say the same.

use super::job::{Job, JobKind};
use super::occurrence::{Occurrence, OccurrenceState};
use super::recipients::{addresses, one_by_one};
use super::{Schedule, buttons};
use crate::base::{Address, UserId};
use crate::chat::Post;
use crate::outbox::Outgoing;

impl Job {
    /// Whether its text is outside content in the DM of `member`, or else in a channel.
    /// As with a message, such words must not pass for u1z's own in another member's conversation.
    pub(super) fn is_outside_for(&self, member: Option<UserId>) -> bool {
        let is_sent_on = member.is_some_and(|member| member != self.setup.creator);
        self.setup.outside && (is_sent_on || self.setup.kind == JobKind::Alert)
    }
}

impl Schedule {
    /// A new message for each recipient. `remarks` go below it, until it is edited.
    pub(super) fn announce(&self, job: &Job, occurrence: &Occurrence, remarks: &[String]) -> Vec<Outgoing> {
        let post = |address| {
            let copy = self.copy(job, occurrence, address);
            let text = [&[copy.text], remarks].concat().join("\n");
            let fallback = self.fallback(job);
            // Nagging that has stopped says so without calling anyone.
            let silent = occurrence.progress == OccurrenceState::Unanswered;
            let outside = job.is_outside_for(if let Address::Member(member) = address { Some(member) } else { None });
            self.outbox.prepare(address, Post { text, fallback, silent, outside, aside: true, ..copy })
        };
        addresses(&occurrence.recipients).into_iter().flat_map(post).collect()
    }

    /// Edits that bring every posted copy from `before` to `after`, if they read differently.
    pub(super) fn edits(&self, job: &Job, before: &Occurrence, after: &Occurrence) -> Vec<Outgoing> {
        let edit = |address| {
            let copy = self.copy(job, after, address);
            if copy == self.copy(job, before, address) {
                return Vec::new();
            }
            self.outbox.prepare(address, Post { edit: true, ..copy })
        };
        addresses(&after.recipients).into_iter().flat_map(edit).collect()
    }

    /// The occurrence as it now reads at `address`.
    pub(super) fn copy(&self, job: &Job, occurrence: &Occurrence, address: Address) -> Post {
        let words = self.words;
        let everyone = one_by_one(&occurrence.recipients, &self.members);
        let here = everyone.iter().filter(|recipient| recipient.address == address);
        let pings: Vec<_> = here.filter_map(|recipient| recipient.person).collect();
        let mentions: String = pings.iter().map(|id| format!(" <@{id}>")).collect();

        // The subject comes first, since a phone's notification shows little more.
        let icon = if job.setup.kind == JobKind::Alert { "📅" } else { "⏰" };
        let mut lines = vec![format!("{icon} {}{mentions}", occurrence.text)];
        if let [only] = everyone[..]
            && let Some(person) = only.person.filter(|_| job.setup.rotate)
        {
            lines.push(words.whose_turn(self.name(person)));
        } else if job.setup.kind == JobKind::Reminder && pings != [job.setup.creator] {
            lines.push(words.reminder_from(self.name(job.setup.creator)));
        }
        lines.extend(self.progress_line(occurrence));

        let buttons = match occurrence.progress {
            OccurrenceState::Done { .. } => Vec::new(),
            // One person's "later" must not keep another from doing it now.
            OccurrenceState::Snoozed { .. } if everyone.len() > 1 => vec![buttons::done(occurrence, words)],
            OccurrenceState::Snoozed { .. } => Vec::new(),
            OccurrenceState::Open | OccurrenceState::Nagging { .. } | OccurrenceState::Unanswered => {
                buttons::answers(occurrence, words)
            }
        };
        let key = format!("occurrence/{}/{}/{address}", occurrence.job, occurrence.at.timestamp_millis());
        Post { buttons, pings, key: Some(key), ..Post::text(lines.join("\n")) }
    }

    /// Whose DM gets a post whose channel is gone.
    pub(super) fn fallback(&self, job: &Job) -> Option<UserId> {
        Some(job.setup.creator).filter(|creator| self.members.visible_to(*creator).includes(job.audience))
    }

    /// It names days by their date, because a message stays while "today" moves on.
    fn progress_line(&self, occurrence: &Occurrence) -> Option<String> {
        let (words, came_on) = (self.words, self.time.local(occurrence.at).date());
        let said = |time| match self.time.local(time) {
            local if local.date() == came_on => words.spoken_time(local.time()),
            local => format!("{} {}", words.brief_date(local.date(), came_on), words.spoken_time(local.time())),
        };
        match occurrence.progress {
            OccurrenceState::Open | OccurrenceState::Nagging { .. } => None,
            OccurrenceState::Unanswered => Some(words.nagging_stopped()),
            OccurrenceState::Snoozed { until } => Some(words.reminder_put_off(said(until))),
            OccurrenceState::Done { by, at } => Some(words.reminder_done_by(self.name(by), said(at))),
        }
    }
}
