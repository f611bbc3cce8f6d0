//! One conversation's steps in a running browser.

mod held_requests;
mod signing_in;

use std::sync::Arc;

use url::Url;

use super::label::Label;
use super::purpose::is_order_address;
use super::report::{ReportExtent, Reporter};
use super::step_error::{StepError, StepResult, refuse};
use super::{
    Browser, BrowserPage, BrowserRequest, HeldRequest, Interaction, KeyboardKey, Navigation, PageState, PressTarget,
    RequestGuard, blocks, question,
};
use crate::base::Audience;
use crate::chat::File;
use crate::secrets::Redactor;
use crate::tool::{Effect, Output, Permit, ProposedAction};
use crate::words::Words;

/// The redirects, scripted presses and held requests that one step deals with.
const MOST_ROUNDS: usize = 8;

pub struct Errand {
    browser: Box<dyn Browser>,
    /// Whose sign-ins and history the browser has.
    pub profile: Audience,
    guard: Arc<RequestGuard>,
    redactor: Arc<Redactor>,
    words: Words,
    reporter: Reporter,
    page: BrowserPage,
    /// The address that the model opened, until something is pressed there.
    opened: Option<Url>,
    pressed: LastPress,
    /// A press said that it pays, but sent nothing, so it may have opened a "confirm?" box.
    /// Until the page is left, every other press is treated as near a payment.
    payment_begun: bool,
    /// A member was sent the page in this turn, and nothing was done on it since.
    pub handed_over: bool,
}

#[derive(Default)]
struct LastPress {
    target: PressTarget,
    page_title: String,
}

/// What opening an address would do. If it would commit something, the guard holds the request itself.
pub fn opening(url: &Url) -> ProposedAction {
    let pays = is_order_address(url).then_some(Effect::Pay);
    ProposedAction::new([Effect::Write, Effect::Open(url.clone())].into_iter().chain(pays), url.as_str())
}

impl Errand {
    pub fn new(
        browser: Box<dyn Browser>,
        profile: Audience,
        guard: Arc<RequestGuard>,
        redactor: Arc<Redactor>,
        words: Words,
    ) -> Self {
        let (reporter, page, opened, pressed, payment_begun, handed_over) = Default::default();
        Self { browser, profile, guard, redactor, words, reporter, page, opened, pressed, payment_begun, handed_over }
    }

    pub fn host(&self) -> &str {
        self.page.url.as_ref().and_then(Url::host_str).unwrap_or_default()
    }

    /// The page's address, if its site has turned the browser away.
    pub fn blocked_at(&self) -> Option<&Url> {
        self.page.url.as_ref().filter(|_| blocks::is_block_page(&self.page))
    }

    pub async fn go(&mut self, to: &Navigation, permit: &dyn Permit) -> StepResult {
        // What a slow page sends while the model waits still belongs to the last press.
        if !matches!(to, Navigation::Wait(_)) {
            self.end_press().await?;
        }
        if self.page.dialog.take().is_some() {
            self.browser.answer_dialog(false).await?;
        }
        match to {
            Navigation::Open(url) => {
                (self.opened, self.payment_begun) = (Some(url.clone()), false);
                self.guard.begin_opening();
            }
            Navigation::Back | Navigation::CloseTab => (self.opened, self.payment_begun) = (None, false),
            Navigation::Scroll { .. } | Navigation::Hover(_) | Navigation::Wait(_) => {}
        }
        self.browser.go(to).await?;
        self.look(permit).await
    }

    pub async fn act(&mut self, act: &Interaction, permit: &dyn Permit) -> StepResult {
        if self.page.dialog.is_some() {
            return refuse("Answer the dialog first.");
        }
        if matches!(act, Interaction::Press(KeyboardKey::Tab | KeyboardKey::Escape)) {
            // Leaving a field can send what was typed into it.
            self.guard.begin_press(&self.pressed.target, Label::Other, false);
        } else {
            self.end_press().await?;
            let target = self.browser.aim(act).await?;
            self.opened = None;
            // With one letter changed, a password would no longer be redacted.
            if self.shows_secret(&target.value) {
                return refuse("That field holds a password, and cannot be changed.");
            }
            // Following a link tells a site nothing that it didn't write itself. Anything else can spell out data.
            if !target.is_link {
                let hosts = target.pages.iter().filter_map(Url::host_str).map(|host| Effect::Connect(host.into()));
                permit.ask(ProposedAction::new(hosts, self.describe(&target, &self.page.title, &[]))).await?;
            }
            self.begin_press(target, false);
        }
        self.browser.act(act).await?;
        self.look(permit).await
    }

    pub async fn answer_dialog(&mut self, accept: bool, permit: &dyn Permit) -> StepResult {
        // One that opened since the last look must be read before it is answered.
        let Some(question) = self.page.dialog.take() else { return self.look(permit).await };
        if accept {
            let target = &mut self.pressed.target;
            target.labels = vec![question.clone()];
            target.surroundings = question;
            target.is_link = false;
            match self.guard.is_pressing() {
                true => self.guard.continue_press(target),
                // A page may ask as it loads, when nothing on it has been seen that would rule out a payment.
                false => self.guard.begin_press(target, Label::MentionsPayment, false),
            }
        }
        self.browser.answer_dialog(accept).await?;
        self.look(permit).await
    }

    /// Reads the page anew, dealing with whatever the browser held back meanwhile.
    pub async fn look(&mut self, permit: &dyn Permit) -> StepResult {
        for _ in 0..MOST_ROUNDS {
            match self.browser.look().await? {
                PageState::Settled(page) => self.page = *page,
                PageState::Holding(held) => {
                    self.decide(held, permit).await?;
                    continue;
                }
            }
            for alert in &self.page.alerts {
                self.reporter.note(format!("The page said: {alert}"));
            }
            if let Some(next) = self.redirect() {
                // It can pass on what the model wrote into the address.
                permit.ask(opening(&next)).await.map_err(|refusal| StepError::Redirected(refusal.0))?;
                self.browser.go(&Navigation::Open(next.clone())).await?;
                self.opened = Some(next);
            } else if let Some(scripted) = self.page.scripted_press.take() {
                self.guard.continue_press(&scripted);
                self.browser.allow_scripted_press().await?;
            } else {
                break;
            }
        }
        self.guard.page_settled();
        self.note_unsent(permit).await;
        for path in self.browser.keep_downloads().await? {
            self.reporter.note(format!("Downloaded to {}", path.display()));
        }
        Ok(())
    }

    pub async fn screenshot(&mut self) -> StepResult<File> {
        if self.page.dialog.is_some() {
            return refuse("Answer the dialog first.");
        }
        if self.shows_secret(&self.page.tree) {
            return refuse("The page shows a password, so no screenshot is taken.");
        }
        Ok(screenshot_file(self.browser.screenshot().await?))
    }

    pub fn report(&mut self, extent: ReportExtent) -> Output {
        self.reporter.report(&self.page, extent, &self.redactor)
    }

    pub async fn end_turn(&mut self) {
        self.guard.end_turn();
        if self.end_press().await.is_ok() {
            self.save().await;
        }
    }

    pub async fn close(mut self) {
        self.end_turn().await;
        if let Err(error) = self.browser.close().await {
            tracing::warn!("the browser had to be killed: {error}");
        }
    }

    async fn save(&mut self) {
        if self.page.dialog.is_none()
            && let Err(error) = self.browser.save().await
        {
            tracing::warn!("the browser's logins were not saved: {error}");
        }
    }

    fn begin_press(&mut self, target: PressTarget, signs_in: bool) {
        let least = if self.payment_begun { Label::MentionsPayment } else { Label::Other };
        self.payment_begun = Label::of(&target) == Label::Pays || (self.payment_begun && !target.is_link);
        self.guard.begin_press(&target, least, signs_in);
        self.pressed = LastPress { target, page_title: self.page.title.clone() };
    }

    /// From here on, what the page sends is its own doing.
    async fn end_press(&mut self) -> StepResult {
        self.guard.begin_idling();
        self.pressed = LastPress::default();
        for HeldRequest { id, request } in self.browser.held() {
            self.browser.drop_held(&id).await?;
            self.reporter.note(format!("Not sent, as it came late: {}. Press again, then wait.", request.summary()));
        }
        Ok(())
    }

    fn describe(&self, target: &PressTarget, title: &str, requests: &[BrowserRequest]) -> String {
        question::describe(self.words, &self.redactor, title, target, requests)
    }

    /// Where the opened address was stopped on its way to another host.
    fn redirect(&self) -> Option<Url> {
        let (opened, at) = (self.opened.as_ref()?, self.page.url.as_ref()?);
        (self.page.failure.is_some() && at.has_host() && at.host() != opened.host()).then(|| at.clone())
    }

    fn shows_secret(&self, text: &str) -> bool {
        self.redactor.redact(text) != text
    }
}

fn screenshot_file(bytes: Vec<u8>) -> File {
    File { name: "screenshot.jpg".into(), bytes }
}
