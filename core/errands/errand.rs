//! One conversation's steps in a running browser, and the questions that its requests raise.

use std::sync::Arc;

use url::Url;

use super::report::{ReportExtent, Reporter};
use super::signs::Label;
use super::word_lists::has_phrase;
use super::{
    Browser, BrowserError, BrowserPage, HeldRequest, Interaction, KeyboardKey, Navigation, PageState, PressTarget,
    RequestGuard, RequestVerdict, blocks, guard, login, question,
};
use crate::base::web_address;
use crate::chat::File;
use crate::gate::HostName;
use crate::secrets::{Password, Redactor};
use crate::tool::{Effect, Output, Permit, ProposedAction, Refusal};
use crate::words::Words;

/// The redirects, scripted presses and held requests that one step deals with.
const MOST_ROUNDS: usize = 8;

pub struct Errand {
    browser: Box<dyn Browser>,
    guard: Arc<RequestGuard>,
    redactor: Arc<Redactor>,
    words: Words,
    reporter: Reporter,
    page: BrowserPage,
    /// The address that the model opened, until something is pressed there.
    opened: Option<Url>,
    /// The last press, and the title of the page that it was on.
    pressed: (PressTarget, String),
    /// A press said that it pays, but sent nothing. Until the page is left, any other may be the yes to what it opened.
    payment_begun: bool,
    /// A member was sent the page in this turn, and nothing was done on it since.
    pub handed_over: bool,
}

/// Why a step was not done.
pub enum StepError {
    Refused(String),
    /// Refused, at an address that `back` must not lead to again.
    Redirected(String),
    Browser(BrowserError),
}

pub type StepResult<T = ()> = Result<T, StepError>;

impl From<BrowserError> for StepError {
    fn from(error: BrowserError) -> Self {
        Self::Browser(error)
    }
}

impl From<Refusal> for StepError {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal.0)
    }
}

fn refuse<T>(why: &str) -> StepResult<T> {
    Err(StepError::Refused(why.into()))
}

/// What opening an address would do. If it would commit something, the guard holds the request itself.
pub fn opening(url: &Url) -> ProposedAction {
    let pays = guard::is_order_address(url).then_some(Effect::Pay);
    ProposedAction::new([Effect::Write, Effect::Open(url.clone())].into_iter().chain(pays), url.as_str())
}

impl Errand {
    pub fn new(browser: Box<dyn Browser>, guard: Arc<RequestGuard>, redactor: Arc<Redactor>, words: Words) -> Self {
        let (reporter, page, opened, pressed, payment_begun, handed_over) = Default::default();
        Self { browser, guard, redactor, words, reporter, page, opened, pressed, payment_begun, handed_over }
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
            self.guard.begin_press(&self.pressed.0, Label::Other, false);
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
            let target = &mut self.pressed.0;
            (target.labels, target.surroundings, target.is_link) = (vec![question.clone()], question, false);
            match self.guard.is_pressing() {
                true => self.guard.continue_press(target),
                // A page may ask as it loads, when nothing on it has been seen that would rule out a payment.
                false => self.guard.begin_press(target, Label::MentionsPayment, false),
            }
        }
        self.browser.answer_dialog(accept).await?;
        self.look(permit).await
    }

    /// Uses the form on this page if it is the entry's, as after a CAPTCHA or a shop's "sign in with Naver".
    pub async fn sign_in(&mut self, password: &Password, lan: &[HostName], permit: &dyn Permit) -> StepResult {
        let Some(site) = password.url.as_deref().and_then(web_address) else {
            return refuse("That entry has no address. A member can add its login page with /password.");
        };
        let is_own = |url: &Url| login::is_own_site(&site, url, lan);
        if !is_own(&site) {
            return refuse("That entry's address is not https, so its password would be sent in the open.");
        }
        self.end_press().await?;
        let mut form =
            if self.page.url.as_ref().is_some_and(is_own) { self.browser.aim_at_login().await? } else { None };
        if form.is_none() {
            permit.ask(opening(&site)).await?;
            self.go(&Navigation::Open(site.clone()), permit).await?;
            form = self.browser.aim_at_login().await?;
        }
        let Some((form, page)) = form.and_then(|form| form.pages.first().cloned().map(|page| (form, page))) else {
            self.reporter.note("No sign-in form is here. If not signed in already, go to it and use login again.");
            return Ok(());
        };
        if !form.pages.iter().chain(&form.destinations).all(is_own) {
            return refuse("This form is not on that entry's own site, so its password was not typed.");
        }
        if Label::of(&form) != Label::Other {
            return refuse("This form pays or confirms something. A password is typed only to sign in.");
        }
        // Any other form may want the password for a change to the account, and is judged by what it sends.
        let signs_in = page.path() == site.path() || form.labels.iter().any(|it| has_phrase("sign-in labels", it));
        (self.opened, self.payment_begun) = (None, false);
        self.begin_press(form, signs_in);
        self.browser.sign_in(&page, password).await?;
        self.look(permit).await?;
        self.save().await;
        self.reporter.note("The login form was filled in. The page shows whether it worked.");
        Ok(())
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
        self.guard.rest();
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
        self.payment_begun = Label::of(&target) == Label::Pays || self.payment_begun && !target.is_link;
        self.guard.begin_press(&target, least, signs_in);
        self.pressed = (target, self.page.title.clone());
    }

    /// From here on, what the page sends is its own doing.
    async fn end_press(&mut self) -> StepResult {
        self.guard.begin_idling();
        self.pressed = Default::default();
        for HeldRequest { id, request } in self.browser.held() {
            self.browser.drop_held(&id).await?;
            self.reporter.note(format!("Not sent, as it came late: {}. Press again, then wait.", request.summary()));
        }
        Ok(())
    }

    /// Puts one question about all the held requests that still need one.
    async fn decide(&mut self, held: Vec<HeldRequest>, permit: &dyn Permit) -> StepResult {
        let mut open = Vec::new();
        // Some were held while a member was answering for an earlier one.
        for held in held {
            match self.guard.judge(&held.request) {
                RequestVerdict::Ask => open.push(held),
                RequestVerdict::Send => drop(self.browser.send_held(&held.id).await?),
                RequestVerdict::Refuse | RequestVerdict::Drop => self.browser.drop_held(&held.id).await?,
            }
        }
        let requests: Vec<_> = open.iter().map(|held| held.request.clone()).collect();
        let Some(first) = requests.first() else { return Ok(()) };
        self.guard.await_answer();
        let action = self.describe(&self.pressed.0, &self.pressed.1, &requests);
        let picture = self.picture_of_press().await;
        let answer = permit.ask(ProposedAction { picture, ..ProposedAction::new([Effect::Commit], action) }).await;
        self.guard.record_answer(first, answer.is_ok());
        for HeldRequest { id, request } in open {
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

    async fn note_unsent(&mut self, permit: &dyn Permit) {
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

    fn describe(&self, target: &PressTarget, title: &str, requests: &[super::BrowserRequest]) -> String {
        question::describe(self.words, &self.redactor, title, target, requests)
    }

    async fn picture_of_press(&mut self) -> Option<File> {
        let page = self.pressed.0.pages.first().filter(|_| !self.shows_secret(&self.page.tree))?;
        self.browser.screenshot_while_held(page).await.map(screenshot_file)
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
