//! Asking a member about the requests that the guard holds, and telling the model which were not sent.

use super::{Errand, screenshot_file};
use crate::chat::File;
use crate::errands::step_error::StepResult;
use crate::errands::{HeldRequest, RequestVerdict};
use crate::tool::{Effect, Permit, ProposedAction};

impl Errand {
    /// Puts one question about all the held requests that still need one.
    pub(super) async fn decide(&mut self, held: Vec<HeldRequest>, permit: &dyn Permit) -> StepResult {
        let mut undecided = Vec::new();
        // Some were held while a member was answering for an earlier one.
        for held in held {
            match self.guard.judge(&held.request) {
                RequestVerdict::Ask => undecided.push(held),
                RequestVerdict::Send => drop(self.browser.send_held(&held.id).await?),
                RequestVerdict::Refuse | RequestVerdict::Drop => self.browser.drop_held(&held.id).await?,
            }
        }
        let requests: Vec<_> = undecided.iter().map(|held| held.request.clone()).collect();
        let Some(first) = requests.first() else { return Ok(()) };
        self.guard.await_answer();
        let action = self.describe(&self.pressed.target, &self.pressed.page_title, &requests);
        let picture = self.picture_of_press().await;
        let answer = permit.ask(ProposedAction { picture, ..ProposedAction::new([Effect::Commit], action) }).await;
        self.guard.record_answer(first, answer.is_ok());
        for HeldRequest { id, request } in undecided {
            if let Err(refusal) = &answer {
                self.browser.drop_held(&id).await?;
                self.reporter.note(format!("Not sent: {}. {refusal}", request.summary()));
            } else if self.browser.send_held(&id).await? {
                self.reporter.note(format!("A member approved, and it was sent: {}", request.summary()));
            } else {
                self.guard.allow_once_more(request);
                self.reporter.note("A member approved, but the page had stopped waiting. Press the same again.");
            }
        }
        Ok(())
    }

    pub(super) async fn note_unsent(&mut self, permit: &dyn Permit) {
        let unsent = self.guard.take_unsent();
        for request in unsent.refused {
            self.payment_begun = false;
            // The gate refuses this in its own words.
            if let Err(refusal) = permit.ask(ProposedAction::new([Effect::Pay], request.as_str())).await {
                self.reporter.note(format!("Not sent: {request}. {refusal}"));
            }
        }
        for request in unsent.dropped {
            self.reporter.note(format!("A background request was dropped: {request}"));
        }
    }

    async fn picture_of_press(&mut self) -> Option<File> {
        let page = self.pressed.target.pages.first().filter(|_| !self.shows_secret(&self.page.tree))?;
        self.browser.screenshot_while_held(page).await.map(screenshot_file)
    }
}
