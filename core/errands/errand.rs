//! One conversation's steps in a running browser, each put to the gate as what it would set off.

use std::sync::Arc;

use url::Url;

use super::outline::Outline;
use super::{Browser, BrowserError, BrowserPage, Interaction, KeyboardKey, Navigation, PressTarget, guard, login};
use crate::base::text::preview;
use crate::base::web_address;
use crate::chat::File;
use crate::gate::HostName;
use crate::secrets::{Password, Redactor};
use crate::tool::{Effect, Output, Permit, ProposedAction, Refusal};

/// Redirects and scripted presses that one look deals with.
const MOST_HELD: usize = 8;
/// A result this short is no page, and must not make the page before it fade.
const BRIEF: usize = 600;

pub struct Errand {
    browser: Box<dyn Browser>,
    redactor: Arc<Redactor>,
    page: BrowserPage,
    /// The address that the model opened, until something is pressed there.
    opened: Option<Url>,
    /// What the model was last shown, and of which address.
    shown: (Option<Url>, Outline),
    /// The last press, and whether a member approved it. A dialog that follows belongs to it.
    pressed: (PressTarget, bool),
    /// The page just before that press, where a dialog may come to hide it.
    before_press: Option<File>,
    /// What the next result must tell.
    notes: Vec<String>,
    /// A member was sent the page in this turn, and nothing was done on it since.
    pub handed_over: bool,
}

/// Why a step was not done.
pub enum StepError {
    Refused(String),
    /// Refused, at an address that `back` must not lead to again.
    Astray(String),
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

/// What opening an address would do.
pub fn opening(url: &Url) -> ProposedAction {
    let risk = guard::judge(&PressTarget { targets: vec![url.clone()], ..PressTarget::default() });
    ProposedAction::new([Effect::Write, Effect::Open(url.clone())].into_iter().chain(risk), url.as_str())
}

impl Errand {
    pub fn new(browser: Box<dyn Browser>, redactor: Arc<Redactor>) -> Self {
        let (page, opened, shown, pressed, before_press, notes, handed_over) = Default::default();
        Self { browser, redactor, page, opened, shown, pressed, before_press, notes, handed_over }
    }

    pub fn host(&self) -> &str {
        self.page.url.as_ref().and_then(Url::host_str).unwrap_or_default()
    }

    pub async fn go(&mut self, to: &Navigation, permit: &dyn Permit) -> StepResult {
        if self.page.dialog.take().is_some() {
            self.browser.answer_dialog(false).await?;
        }
        (self.pressed, self.before_press) = Default::default();
        match to {
            Navigation::Open(url) => self.opened = Some(url.clone()),
            Navigation::Back | Navigation::CloseTab => self.opened = None,
            Navigation::Scroll { .. } | Navigation::Hover(_) | Navigation::Wait(_) => {}
        }
        self.browser.go(to).await?;
        self.look(permit).await
    }

    pub async fn act(&mut self, act: &Interaction, permit: &dyn Permit) -> StepResult {
        if !matches!(act, Interaction::Press(KeyboardKey::Tab | KeyboardKey::Escape)) {
            let sight = self.browser.aim(act).await?;
            self.opened = None;
            // With one letter changed, a password would no longer be redacted.
            if self.shows_secret(&sight.value) {
                return refuse("That field holds a password, and cannot be changed.");
            }
            // Following a link tells a site nothing that it didn't write itself. Anything else can spell out data.
            let tells = sight.pages.iter().filter(|_| !sight.is_link).filter_map(Url::host_str);
            let tells: Vec<_> = tells.map(|host| Effect::Connect(host.into())).collect();
            let approved = self.clear(&sight, tells, permit).await?;
            if approved && !is_same_deal(&sight, &self.browser.aim(act).await?) {
                return refuse("The page changed while the member was deciding, so nothing was pressed.");
            }
            let may_ask = !approved
                && !matches!(act, Interaction::Fill(..) | Interaction::Type(..))
                && guard::may_ask_to_commit(&sight);
            self.before_press = if may_ask { self.picture().await? } else { None };
            self.pressed = (sight, approved);
        }
        self.browser.act(act).await?;
        self.look(permit).await
    }

    pub async fn answer_dialog(&mut self, accept: bool, permit: &dyn Permit) -> StepResult {
        // One that opened since the last look must be read before it is answered.
        let Some(question) = self.page.dialog.clone() else { return self.look(permit).await };
        let (pressed, approved) = self.pressed.clone();
        let sight = PressTarget { labels: vec![question], ..pressed };
        if accept && !(approved && guard::judge(&sight) == Some(Effect::Commit)) {
            self.clear(&sight, Vec::new(), permit).await?;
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
        let mut form =
            if self.page.url.as_ref().is_some_and(is_own) { self.browser.aim_at_login().await? } else { None };
        if form.is_none() {
            permit.ask(opening(&site)).await?;
            self.go(&Navigation::Open(site.clone()), permit).await?;
            form = self.browser.aim_at_login().await?;
        }
        let Some((form, page)) = form.and_then(|form| form.pages.first().cloned().map(|page| (form, page))) else {
            let note = "No password field is here. If not signed in already, go to the login form and use login again.";
            self.notes.push(note.into());
            return Ok(());
        };
        if !form.pages.iter().chain(&form.targets).all(is_own) {
            return refuse("This form is not on that entry's own site, so its password was not typed.");
        }
        if guard::judge(&form).is_some() {
            return refuse("This form pays or confirms something. A password is typed only to sign in.");
        }
        self.browser.sign_in(&page, password).await?;
        self.look(permit).await?;
        self.save().await;
        self.notes.push("The login form was sent. The page shows whether it worked.".into());
        Ok(())
    }

    /// Reads the page anew, judging whatever the browser held back meanwhile.
    pub async fn look(&mut self, permit: &dyn Permit) -> StepResult {
        for _ in 0..MOST_HELD {
            self.page = self.browser.look().await?;
            self.notes.extend(self.page.alerts.iter().map(|alert| format!("The page said: {alert}")));
            if let Some(next) = self.redirect() {
                // It can pass on what the model wrote into the address.
                permit.ask(opening(&next)).await.map_err(|refusal| StepError::Astray(refusal.0))?;
                self.browser.go(&Navigation::Open(next.clone())).await?;
                self.opened = Some(next);
            } else if let Some(held) = self.page.held.take() {
                let approved = self.clear(&held, Vec::new(), permit).await?;
                self.pressed = (held, approved || self.pressed.1);
                self.browser.release().await?;
            } else {
                break;
            }
        }
        let downloads = self.browser.keep_downloads().await?;
        self.notes.extend(downloads.iter().map(|path| format!("Downloaded to {}", path.display())));
        Ok(())
    }

    pub async fn screenshot(&mut self) -> StepResult<File> {
        self.why_no_screenshot().map_or(Ok(()), refuse)?;
        Ok(File { name: "screenshot.jpg".into(), bytes: self.browser.screenshot().await? })
    }

    /// The page for the model: the part that it asked for, or else what has changed.
    pub fn report(&mut self, part: Option<usize>) -> Output {
        let BrowserPage { url, title, tree, failure, is_popup, dialog, .. } = &self.page;
        let mut text = String::new();
        if let Some(question) = dialog {
            self.notes.push(format!("A dialog asks: {question} Answer with dialog accept or dialog dismiss."));
        } else if let Some(failure) = failure {
            self.notes.push(format!("{} did not load. {failure}", url.as_ref().map_or("", Url::as_str)));
            self.shown = Default::default();
        } else {
            let outline = Outline::of(&self.redactor.redact(tree));
            let changes = (part.is_none() && self.shown.0 == *url).then(|| outline.changes_since(&self.shown.1));
            text = changes.flatten().unwrap_or_else(|| {
                let popup = if *is_popup { "\n[A pop-up. Leave it with: tab close]" } else { "" };
                let address = url.as_ref().map_or("", Url::as_str);
                format!("{title}\n{address}{popup}\n{}", outline.part(part.unwrap_or(1)))
            });
            self.shown = (url.clone(), outline);
        }
        text.extend(self.notes.drain(..).map(|note| format!("[{note}]\n")));
        Output { fleeting: text.len() > BRIEF, ..Output::outside(text.trim_end()) }
    }

    pub async fn save(&mut self) {
        if self.page.dialog.is_none()
            && let Err(error) = self.browser.save().await
        {
            tracing::warn!("the browser's logins were not saved: {error}");
        }
    }

    pub async fn close(mut self) {
        self.save().await;
        if let Err(error) = self.browser.close().await {
            tracing::warn!("the browser had to be killed: {error}");
        }
    }

    /// Puts a press to the gate. It is true if that took a member's approval of a commitment.
    async fn clear(&mut self, sight: &PressTarget, mut effects: Vec<Effect>, permit: &dyn Permit) -> StepResult<bool> {
        effects.extend(guard::judge(sight));
        let commits = effects.contains(&Effect::Commit);
        let picture = if commits { self.picture().await? } else { None };
        let place = sight.pages.last().map(|page| page[..url::Position::AfterPath].to_owned());
        let label = sight.labels.first().map(|label| format!("▶ {label}"));
        let lines = place.iter().chain(sight.entries.iter().take(12)).chain(&label);
        let action =
            lines.map(|line| preview(&self.redactor.redact(line), 120).into_owned()).collect::<Vec<_>>().join("\n");
        permit.ask(ProposedAction { picture, ..ProposedAction::new(effects, action) }).await?;
        Ok(commits)
    }

    /// What a member is shown with a request for approval.
    async fn picture(&mut self) -> StepResult<Option<File>> {
        if self.page.dialog.is_some() {
            return Ok(self.before_press.clone());
        }
        Ok(if self.why_no_screenshot().is_none() { Some(self.screenshot().await?) } else { None })
    }

    /// Where the opened address was stopped on its way to another host.
    fn redirect(&self) -> Option<Url> {
        let (opened, at) = (self.opened.as_ref()?, self.page.url.as_ref()?);
        (self.page.failure.is_some() && at.has_host() && at.host() != opened.host()).then(|| at.clone())
    }

    fn why_no_screenshot(&self) -> Option<&'static str> {
        match self.page.dialog {
            Some(_) => Some("Answer the dialog first."),
            None => {
                self.shows_secret(&self.page.tree).then_some("The page shows a password, so no screenshot is taken.")
            }
        }
    }

    fn shows_secret(&self, text: &str) -> bool {
        self.redactor.redact(text) != text
    }
}

/// The rest of a page may move on, as a countdown does.
fn is_same_deal(approved: &PressTarget, now: &PressTarget) -> bool {
    let deal =
        |sight: &PressTarget| (guard::judge(sight), sight.pages.clone(), sight.labels.clone(), sight.entries.clone());
    deal(approved) == deal(now)
}
