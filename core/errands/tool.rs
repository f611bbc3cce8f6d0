//! The `browser` tool.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;
use url::Url;

use super::browser_slot::Lease;
use super::command::Command;
use super::errand::{Errand, opening};
use super::links::Links;
use super::report::ReportExtent;
use super::step_error::{StepError, StepResult};
use super::{Blocks, BrowserError, BrowserSlot, Browsers, Navigation, RequestGuard, blocks};
use crate::base::{Caller, Clock, web_address};
use crate::chat::Post;
use crate::gate::HostName;
use crate::outbox::Outbox;
use crate::secrets::{Redactor, Vault};
use crate::tool::{Effect, Output, Permit, Plan, ProposedAction, Tool, ToolError, ToolResult};
use crate::transcript::{MediaKind, MediaStore};
use crate::words::Words;

/// Long, since a call may wait behind other errands. The browser has a shorter limit of its own.
const TIME_LIMIT: Duration = Duration::from_secs(60 * 60);
/// Another process of the home gives no word when it has closed its browser.
const RETRY: Duration = Duration::from_secs(2);

pub struct BrowserTool {
    pub browsers: Arc<dyn Browsers>,
    pub browser_slot: Arc<BrowserSlot>,
    pub blocks: Blocks,
    pub vault: Arc<Vault>,
    pub redactor: Arc<Redactor>,
    pub lan: Vec<HostName>,
    pub media: Arc<dyn MediaStore>,
    pub outbox: Outbox,
    pub clock: Arc<dyn Clock>,
    pub words: Words,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    command: String,
}

#[async_trait]
impl Tool for BrowserTool {
    const NAME: &'static str = "browser";
    const DESCRIPTION: &'static str = "Shop or book in a real browser; it never pays, and asks a member itself before \
        sending anything binding. One command a call; calls made together run in order. open URL, snapshot [PART], \
        click|check|uncheck|hover @e1, fill|type|select @e1 TEXT, press KEY, scroll [up] [@e1 in a list], back, \
        wait, dialog accept|dismiss, tab close, login PASSWORD_NAME, screenshot [send], close, \
        links SEARCH_URL= ITEM|ITEM (posts them). At a CAPTCHA or code: screenshot send, and ask the member.";
    type Args = Args;

    fn plan(&self, _caller: &Caller, args: &Args) -> Plan {
        let mut proposed = match args.command.parse() {
            Ok(Command::Go(Navigation::Open(url)) | Command::Retry(url)) => opening(&url),
            Ok(Command::Login(name)) => {
                ProposedAction::new([Effect::Write, Effect::SignIn(name)], args.command.as_str())
            }
            _ => ProposedAction::new([Effect::Write], args.command.as_str()),
        };
        proposed.effects.push(Effect::Errand);
        Plan::of(proposed).within(TIME_LIMIT)
    }

    async fn call(&self, caller: &Caller, permit: &dyn Permit, args: Args) -> ToolResult {
        let (command, scope): (Command, _) = (args.command.parse()?, caller.place.scope);
        match &command {
            Command::Links(links) => return self.post_links(links, caller).await,
            Command::Retry(url) => self.blocks.forget(scope, url).await?,
            _ => {}
        }
        if let Some(url) = self.destination(&command, caller).await
            && self.blocks.is_blocked(scope, &url).await?
        {
            return Ok(format!("Not opened. {}", blocks::ADVICE).into());
        }
        let mut must_say_waiting = true;
        if self.browser_slot.is_taken(caller.place.channel) {
            self.say_waiting(caller, &mut must_say_waiting).await?;
        }
        let mut lease = self.browser_slot.claim(caller.place.channel).await;
        // Its channel was closed or opened meanwhile, and what is done from now on is for other eyes.
        if lease.errand.as_ref().is_some_and(|errand| errand.profile != self.browsers.profile_of(scope)) {
            lease.close().await;
        }
        // The errand is taken out of the lease, so that the browser ends if this call is dropped halfway.
        let mut errand = match (lease.errand.take(), &command) {
            (Some(errand), _) => errand,
            (None, Command::Go(Navigation::Open(_)) | Command::Retry(_) | Command::Login(_)) => {
                self.start(caller, &mut must_say_waiting).await?
            }
            (None, _) => return Ok("No page is open: the browser stops when idle. Begin with open or login.".into()),
        };
        errand.handed_over = false;
        let done = self.run(&mut errand, &command, caller, permit).await;
        tracing::info!(action = command.verb(), host = errand.host(), done = done.is_ok(), "browser");
        lease.errand = Some(errand);
        if command == Command::Close {
            lease.close().await;
        }
        match done {
            Ok(output) => Ok(output),
            Err(error) => explain(error, lease).await,
        }
    }
}

impl BrowserTool {
    /// The address that a command would load, where it names one.
    async fn destination(&self, command: &Command, caller: &Caller) -> Option<Url> {
        match command {
            Command::Go(Navigation::Open(url)) => Some(url.clone()),
            Command::Login(name) => web_address(&self.vault.read(caller.place.scope, name).await.ok()?.url?),
            _ => None,
        }
    }

    async fn post_links(&self, links: &Links, caller: &Caller) -> ToolResult {
        let post = Post { fallback: Some(caller.member.id), ..Post::text(links.text(self.words)) };
        self.outbox.post(caller.place.address, post).await?;
        Ok(format!("{} links were posted in the chat. Don't repeat them.", links.0.len()).into())
    }

    async fn start(&self, caller: &Caller, must_say_waiting: &mut bool) -> Result<Errand, ToolError> {
        // A site that is still logged in may show a password that this run has never read.
        self.vault.teach_redactor(caller.place.scope).await;
        let guard = Arc::<RequestGuard>::default();
        loop {
            let profile = self.browsers.profile_of(caller.place.scope);
            let started = self.browsers.start(caller.place.scope, guard.clone()).await;
            match started.map_err(|error| ToolError(format!("The browser did not start: {error}")))? {
                Some(browser) => return Ok(Errand::new(browser, profile, guard, self.redactor.clone(), self.words)),
                None => self.say_waiting(caller, must_say_waiting).await?,
            }
            self.clock.sleep(RETRY).await;
        }
    }

    async fn say_waiting(&self, caller: &Caller, must_say_waiting: &mut bool) -> Result<(), ToolError> {
        if std::mem::take(must_say_waiting) && !caller.place.is_job() {
            self.outbox.post(caller.place.address, Post::text(self.words.waiting_for_browser())).await?;
        }
        Ok(())
    }

    async fn run(
        &self,
        errand: &mut Errand,
        command: &Command,
        caller: &Caller,
        permit: &dyn Permit,
    ) -> StepResult<Output> {
        match command {
            Command::Go(to) => errand.go(to, permit).await?,
            Command::Retry(url) => errand.go(&Navigation::Open(url.clone()), permit).await?,
            Command::Act(act) => errand.act(act, permit).await?,
            Command::Dialog { accept } => errand.answer_dialog(*accept, permit).await?,
            Command::Snapshot { .. } => errand.look(permit).await?,
            Command::Login(name) => {
                let password = self.vault.read(caller.place.scope, name).await.map_err(refused)?;
                errand.sign_in(&password, &self.lan, permit).await?;
            }
            Command::Screenshot { send } => {
                errand.look(permit).await?;
                return self.show(errand, *send, caller).await;
            }
            Command::Close | Command::Links(_) => return Ok("Closed.".into()),
        }
        if let Some(url) = errand.blocked_at().filter(|_| !matches!(command, Command::Snapshot { .. })) {
            self.blocks.remember(caller.place.scope, url).await.map_err(refused)?;
            return Ok(blocks::ADVICE.into());
        }
        Ok(errand.report(match command {
            Command::Snapshot { part } => ReportExtent::Part(*part),
            Command::Go(Navigation::Open(_)) | Command::Retry(_) => ReportExtent::NewPage,
            _ => ReportExtent::Changes,
        }))
    }

    async fn show(&self, errand: &mut Errand, send: bool, caller: &Caller) -> StepResult<Output> {
        let picture = errand.screenshot().await?;
        if send {
            let post = Post { files: vec![picture], fallback: Some(caller.member.id), ..Post::default() };
            self.outbox.post(caller.place.address, post).await.map_err(refused)?;
            errand.handed_over = true;
            let waits = " If you end your turn now, the page waits 15 minutes for an answer.";
            return Ok(format!("Sent to the chat.{}", if caller.place.is_job() { "" } else { waits }).into());
        }
        let kept = self.media.keep(caller.conversation, &picture.name, MediaKind::Jpeg, picture.bytes).await;
        Ok(Output { media: vec![kept.map_err(refused)?], fleeting: true, ..Output::outside("The page as it looks.") })
    }
}

fn refused(cause: impl ToString) -> StepError {
    StepError::Refused(cause.to_string())
}

async fn explain(error: StepError, mut lease: Lease<'_>) -> ToolResult {
    match error {
        StepError::Refused(why) => Err(ToolError(why)),
        StepError::Redirected(why) => {
            lease.close().await;
            Err(ToolError(format!("The address redirects elsewhere, so the browser was closed. {why}")))
        }
        StepError::Browser(BrowserError::Failed(why)) => Ok(Output::outside(format!("Error: {why}"))),
        StepError::Browser(BrowserError::Broken(why)) => {
            tracing::warn!("the browser was ended: {why}");
            lease.errand = None;
            Err(ToolError(format!(
                "The browser hung or crashed ({why}). It restarts at your next open, still logged in. \
                 Check whether the last step took effect before you repeat it."
            )))
        }
    }
}
