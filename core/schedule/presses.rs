//! Answering `/reminders` and the presses of buttons.

use async_trait::async_trait;
use chrono::{DateTime, Days, SubsecRound, TimeDelta, Utc};

use super::Schedule;
use super::buttons::{ButtonAction, ButtonAnswer, CONTROLS};
use super::changes::JobChange;
use super::job::{Job, Status};
use super::occurrence::Occurrence;
use crate::base::{Address, Place, StoreResult};
use crate::chat::{Arguments, CommandSpec, Controls, Input, Invoker, Post, Press, Pressed};
use crate::undo::{Author, receipt_post, retry_while_stale};

const SOON: TimeDelta = TimeDelta::minutes(10);

#[async_trait]
impl Controls for Schedule {
    fn name(&self) -> &'static str {
        CONTROLS
    }

    fn commands(&self) -> Vec<CommandSpec> {
        let description = self.words.reminders_command();
        vec![CommandSpec { name: "reminders", description, private: false, input: Input::None }]
    }

    async fn command(&self, invoker: &Invoker, _name: &str, _arguments: &Arguments) -> StoreResult<Post> {
        self.listing(&invoker.place, 0).await
    }

    async fn press(&self, invoker: &Invoker, press: &Press) -> StoreResult<Pressed> {
        let Some(action) = ButtonAction::parse(&press.action) else { return Ok(Pressed::Stale) };
        retry_while_stale(|| self.try_press(invoker, action)).await
    }
}

impl Schedule {
    /// Someone else's private job looks the same as none.
    pub(super) async fn seen_job(&self, id: i64, place: &Place) -> StoreResult<Option<Job>> {
        Ok(self.store.job(id).await?.filter(|job| self.viewer(place).sees(job)))
    }

    /// `None` if something got in between, and it must be tried again.
    async fn try_press(&self, invoker: &Invoker, action: ButtonAction) -> StoreResult<Option<Pressed>> {
        let place = &invoker.place;
        let (change, page) = match action {
            ButtonAction::Answer { answer, job, at } => return self.answer(invoker, answer, job, at).await,
            ButtonAction::DoneInList { job, at, page } => match self.seen_occurrence(job, at, place).await? {
                Some((job, occurrence)) if !occurrence.progress.is_done() => {
                    if let Some(refusal) = self.refusal_for(&job, &occurrence, invoker) {
                        return Ok(Some(refusal));
                    }
                    (Some(self.completion(&job, &occurrence, invoker.member.id)), page)
                }
                _ => (None, page),
            },
            ButtonAction::Cancel { job, page } => match self.seen_job(job, place).await? {
                Some(job) if job.status != Status::Cancelled => (Some(self.cancellation(&job).await?), page),
                _ => (None, page),
            },
            ButtonAction::Resume { job, page } => {
                let paused = self.seen_job(job, place).await?.filter(|job| job.status == Status::Paused);
                (paused.map(|job| self.resumption(&job)), page)
            }
            ButtonAction::Show { page } => (None, page),
        };
        self.listing_after(change, invoker, page).await
    }

    /// Makes the change, and shows its receipt above the list.
    async fn listing_after(
        &self,
        change: Option<JobChange>,
        invoker: &Invoker,
        page: usize,
    ) -> StoreResult<Option<Pressed>> {
        let Some(change) = change else { return Ok(Some(Pressed::Replace(self.listing(&invoker.place, page).await?))) };
        let Some(receipt) = self.store_changes(Author::of_press(invoker, self.now()), &[change]).await? else {
            return Ok(None);
        };
        let (receipt, listing) = (receipt_post(&[receipt], self.words), self.listing(&invoker.place, page).await?);
        let text = format!("{}\n{}", receipt.text, listing.text);
        Ok(Some(Pressed::Replace(Post { buttons: [receipt.buttons, listing.buttons].concat(), ..Post::text(text) })))
    }

    async fn answer(
        &self,
        invoker: &Invoker,
        answer: ButtonAnswer,
        job: i64,
        at: DateTime<Utc>,
    ) -> StoreResult<Option<Pressed>> {
        let Some((job, occurrence)) = self.seen_occurrence(job, at, &invoker.place).await? else {
            return Ok(Some(Pressed::Stale));
        };
        // A copy that is not edited yet must tell the second parent at once that the first has done it.
        if occurrence.progress.is_done() {
            return Ok(Some(self.pressed_copy(&job, &occurrence, &invoker.place)));
        }
        if let Some(refusal) = self.refusal_for(&job, &occurrence, invoker) {
            return Ok(Some(refusal));
        }
        let change = match answer {
            ButtonAnswer::Done => self.completion(&job, &occurrence, invoker.member.id),
            ButtonAnswer::Soon => self.snooze(&job, &occurrence, self.now().trunc_subsecs(0) + SOON),
            ButtonAnswer::Tomorrow => {
                let tomorrow = (self.today() + Days::new(1)).and_time(self.time.local(at).time());
                self.snooze(&job, &occurrence, self.time.instant(tomorrow))
            }
        };
        let pressed = self.pressed_copy(&job, change.occurrences[0].latest(), &invoker.place);
        Ok(self.store_changes(Author::of_press(invoker, self.now()), &[change]).await?.map(|_| pressed))
    }

    async fn seen_occurrence(
        &self,
        job: i64,
        at: DateTime<Utc>,
        place: &Place,
    ) -> StoreResult<Option<(Job, Occurrence)>> {
        let found = self.store.job(job).await?.zip(self.store.occurrence(job, at).await?);
        Ok(found.filter(|(job, _)| self.viewer(place).sees(job)))
    }

    /// A refusal, unless it was sent to the presser or by them, or they are one of those who take turns at it.
    fn refusal_for(&self, job: &Job, occurrence: &Occurrence, invoker: &Invoker) -> Option<Pressed> {
        let presser = invoker.member.id;
        let mut recipients = occurrence.recipients.iter().chain(&job.setup.recipients);
        if presser == job.setup.creator || recipients.any(|it| it.person.is_none_or(|person| person == presser)) {
            return None;
        }
        let names = self.names(occurrence.recipients.iter().filter_map(|recipient| recipient.person));
        Some(Pressed::Private(self.words.reminder_is_for(names)))
    }

    fn pressed_copy(&self, job: &Job, occurrence: &Occurrence, place: &Place) -> Pressed {
        let here = place.scope.member().map_or(place.address, Address::Member);
        // One that was rerouted from a deleted channel is not at its own address.
        let addresses = || occurrence.recipients.iter().map(|recipient| recipient.address);
        let address = addresses().find(|address| *address == here).or_else(|| addresses().next()).unwrap_or(here);
        let Post { text, buttons, .. } = self.copy(job, occurrence, address);
        Pressed::Replace(Post { buttons, ..Post::text(text) })
    }
}
