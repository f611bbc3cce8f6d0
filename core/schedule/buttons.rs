//! The buttons of reminders and tasks, and who may press them.

use async_trait::async_trait;
use chrono::{DateTime, Days, SubsecRound, TimeDelta, Utc};

use super::listing::gist;
use super::{Job, Schedule};
use crate::base::text::{one_line, preview};
use crate::base::{Scope, StoreResult};
use crate::calendar::instant;
use crate::chat::{
    Arguments, Button, CommandSpec, Controls, Input, Invoker, MESSAGE_LIMIT, Post, Press, Pressed, Tone,
};
use crate::words::Words;

pub(super) const CONTROLS: &str = "reminder";
const SOON: TimeDelta = TimeDelta::minutes(10);
const LABEL_WIDTH: usize = 20;

/// Done, in ten minutes, and tomorrow.
pub(super) fn answers(id: i64, occurrence: DateTime<Utc>, words: Words) -> Vec<Button> {
    let button = |verb, label, tone| {
        Button::new(CONTROLS, format!("{verb}:{id}:{}", occurrence.timestamp_millis()), label, tone)
    };
    vec![
        button("done", words.reminder_done(), Tone::Approve),
        button("soon", words.reminder_soon(), Tone::Neutral),
        button("tomorrow", words.reminder_tomorrow(), Tone::Neutral),
    ]
}

pub(super) fn cancel(job: &Job, page: usize, words: Words) -> Button {
    let label = words.cancel_job(job.id, one_line(&preview(&job.notice.text, LABEL_WIDTH)));
    Button::new(CONTROLS, format!("cancel:{}:{page}", job.id), label, Tone::Refuse)
}

pub(super) fn resume(job: &Job, page: usize, words: Words) -> Button {
    Button::new(CONTROLS, format!("resume:{}:{page}", job.id), words.resume_job(job.id), Tone::Approve)
}

#[async_trait]
impl Controls for Schedule {
    fn name(&self) -> &'static str {
        CONTROLS
    }

    fn commands(&self) -> Vec<CommandSpec> {
        let description = self.words.reminders_command();
        vec![CommandSpec { name: "reminders", description, private: false, input: Input::None }]
    }

    async fn command(&self, asker: &Invoker, _name: &str, _arguments: &Arguments) -> StoreResult<Post> {
        self.listing(asker.place.scope, 0).await
    }

    async fn press(&self, asker: &Invoker, press: &Press) -> StoreResult<Pressed> {
        let scope = asker.place.scope;
        let mut parts = press.action.split(':');
        let verb = parts.next().unwrap_or_default();
        let numbers: Vec<_> = parts.map_while(|number| number.parse::<i64>().ok()).collect();
        let page = |number| usize::try_from(number).unwrap_or_default();
        match (verb, &numbers[..]) {
            ("show", &[number]) => Ok(Pressed::Replace(self.listing(scope, page(number)).await?)),
            ("cancel" | "resume", &[id, number]) => {
                let news = self.manage(verb, id, scope).await?;
                let listing = self.listing(scope, page(number)).await?;
                Ok(Pressed::Replace(Post { text: news.unwrap_or_default() + &listing.text, ..listing }))
            }
            ("done" | "soon" | "tomorrow", &[id, millis]) => match DateTime::from_timestamp_millis(millis) {
                Some(occurrence) => self.answer(asker, verb, id, occurrence, &press.text).await,
                None => Ok(Pressed::Stale),
            },
            _ => Ok(Pressed::Stale),
        }
    }
}

impl Schedule {
    /// Someone else's private job looks the same as none.
    pub(super) async fn seen_job(&self, id: i64, scope: Scope) -> StoreResult<Option<Job>> {
        Ok(self.store.job(id).await?.filter(|job| job.notice.is_seen_by(scope.member())))
    }

    /// Cancels or resumes a job, and gives a line that says so.
    async fn manage(&self, verb: &str, id: i64, scope: Scope) -> StoreResult<Option<String>> {
        let Some(job) = self.seen_job(id, scope).await? else { return Ok(None) };
        let text = gist(&job);
        if verb == "cancel" {
            self.store.cancel_job(id).await?;
            return Ok(Some(self.words.job_cancelled(text) + "\n"));
        }
        self.store.resume(id, job.next(self.clock.now(), self.zone).unwrap_or(job.due)).await?;
        self.wakeup.wake();
        Ok(Some(self.words.job_resumed(text) + "\n"))
    }

    async fn answer(
        &self,
        asker: &Invoker,
        verb: &str,
        id: i64,
        occurrence: DateTime<Utc>,
        posted: &str,
    ) -> StoreResult<Pressed> {
        let notice = self.store.posted(id, occurrence).await?;
        let Some(notice) = notice.filter(|notice| notice.is_seen_by(asker.place.scope.member())) else {
            return Ok(Pressed::Stale);
        };
        if let Some(person) = notice.person.filter(|person| ![*person, notice.creator].contains(&asker.member.id)) {
            return Ok(Pressed::Private(self.words.reminder_is_for(self.members.named(person).name)));
        }
        let now = self.clock.now().trunc_subsecs(0);
        let again = match verb {
            "soon" => Some(now + SOON),
            "tomorrow" => {
                let tomorrow = self.local(now).date() + Days::new(1);
                Some(instant(self.zone, tomorrow.and_time(self.local(occurrence).time())))
            }
            _ => None,
        };
        let repeat = self.store.job(id).await?.filter(|job| !job.paused).and_then(|job| job.repeat);
        let comes_anyway = repeat.zip(again).is_some_and(|(repeat, at)| repeat.latest(at, self.zone) == Some(at));
        if !self.store.answer(id, occurrence, again.filter(|_| !comes_anyway)).await? {
            return Ok(Pressed::Stale);
        }
        self.wakeup.wake();
        let outcome = match again {
            Some(due) => self.words.reminder_put_off(self.words.date_time(self.local(due))),
            None => self.words.reminder_done_by(&asker.member.name),
        };
        let posted = preview(posted, MESSAGE_LIMIT.saturating_sub(outcome.len() + 1));
        Ok(Pressed::Replace(Post::text(format!("{posted}\n{outcome}"))))
    }
}
