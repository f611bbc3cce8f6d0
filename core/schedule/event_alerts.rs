//! An event's alert as it goes off: the job that it becomes, and who gets it.

use chrono::{DateTime, Utc};

use super::Schedule;
use super::job::{Job, JobKind, Setup, Status};
use super::recipients::Recipient;
use super::store::Update;
use crate::base::{Address, Audience, ChannelId, Scope, Swap, UserId};
use crate::calendar::alerts::Alert;
use crate::chat::literal;

const ALERT_WIDTH: usize = 1000;

impl Schedule {
    /// An event's alert becomes a job that has just come, so it is answered like any reminder.
    pub(super) fn fire_alert(&self, id: i64, alert: &Alert, now: DateTime<Utc>) -> Update {
        let recipients = self.alert_recipients(alert);
        if recipients.is_empty() {
            return Update::default();
        }
        let setup = Setup {
            kind: JobKind::Alert,
            creator: alert.set_by,
            text: self.words.alert_of(literal(&alert.description, ALERT_WIDTH)),
            // The model reads titles in the glance and in notes, where a stranger's words must not be.
            title: Some(if alert.is_invitation { self.words.alert_of_invitation() } else { alert.description.clone() }),
            repeat: None,
            recipients: recipients.clone(),
            rotate: false,
            nag_minutes: None,
            outside: alert.is_invitation,
        };
        let job = Job { status: Status::Finished, runs: 1, ..Job::new(id, setup, alert.audience, alert.at, alert.at) };
        let remarks = alert.outage.iter().map(|outage| format!("-# {outage}")).collect();
        let mut update = self.open_occurrence(&job, alert.at, recipients, remarks, now);
        update.jobs.push(Swap::add(job));
        update
    }

    /// Those who go, or else every adult: in the channel where it was asked for, or else each by DM.
    fn alert_recipients(&self, alert: &Alert) -> Vec<Recipient> {
        let viewers: Vec<_> = self.members.who_sees(alert.audience).iter().map(|member| member.id).collect();
        let going: Vec<_> = viewers.iter().copied().filter(|id| alert.who.contains(id)).collect();
        let adults: Vec<_> = viewers.iter().copied().filter(|id| self.members.is_adult(*id)).collect();
        let people = [going, adults].into_iter().find(|people| !people.is_empty()).unwrap_or(viewers);
        let recipient = |person| match alert.to {
            Address::Channel(channel) if self.may_be_told_in(channel, person, alert.audience) => {
                Recipient { person: Some(person), address: alert.to }
            }
            _ => Recipient::dm(person),
        };
        people.into_iter().map(recipient).collect()
    }

    fn may_be_told_in(&self, channel: ChannelId, person: UserId, audience: Audience) -> bool {
        let reads_it = self.members.visible_to(person).includes(self.members.audience_of(Scope::Channel(channel)));
        reads_it && self.members.visible_at(Address::Channel(channel)).includes(audience)
    }
}
