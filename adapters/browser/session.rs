//! A running browser: each typed action as agent-browser's commands.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use cap_std::fs::Dir;
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};
use u1z_core::attachments::safe_name;
use u1z_core::base::Scope;
use u1z_core::errands::{
    Browser, BrowserError, BrowserPage, BrowserResult, Interaction, KeyboardKey, Navigation, PressTarget,
};
use u1z_core::secrets::Password;
use url::Url;

use super::driver::Driver;
use super::shield::{self, Answer};
use crate::blocking;
use crate::home::write_atomically;
use crate::media::PartialFile;
use crate::workspace::Workspace;

const GLANCE: Duration = Duration::from_millis(200);
/// Some pages never come to rest.
const LONGEST_SETTLING: Duration = Duration::from_secs(6);

pub struct Session {
    pub driver: Driver,
    /// The sandbox's `/tmp`.
    pub scratch: Arc<Dir>,
    pub workspace: Workspace,
    pub scope: Scope,
    /// Chromium itself forgets cookies that have no expiry, and when killed, recent ones.
    pub cookies: PathBuf,
    pub _lock: File,
}

#[async_trait]
impl Browser for Session {
    async fn go(&mut self, to: &Navigation) -> BrowserResult<()> {
        if matches!(to, Navigation::Back | Navigation::CloseTab) {
            self.run(shield::ask(&json!({"do": "lift"}))).await?;
        }
        let command = match to {
            Navigation::Open(url) => json!(["open", shield::fenced(url)]),
            Navigation::Back => json!(["back"]),
            Navigation::Scroll { down } => json!(["scroll", if *down { "down" } else { "up" }, "800"]),
            Navigation::Hover(reference) => json!(["hover", reference.to_string()]),
            Navigation::Wait(time) => json!(["wait", time.as_millis().to_string()]),
            Navigation::CloseTab => json!(["tab", "close"]),
        };
        self.run(command).await
    }

    async fn aim(&mut self, act: &Interaction) -> BrowserResult<PressTarget> {
        let (approach, at) = match act {
            Interaction::Click(on) | Interaction::Check(on, _) => (Some(("hover", on)), "pointer"),
            Interaction::Fill(on, _) | Interaction::Type(on, _) => (Some(("focus", on)), "field"),
            Interaction::Select(on, _) => (Some(("focus", on)), "list"),
            Interaction::Press(KeyboardKey::Enter) => (None, "enter"),
            Interaction::Press(_) => (None, "key"),
        };
        let mut request = json!({"do": "aim", "at": at});
        if let Interaction::Select(_, option) = act {
            request["option"] = json!(option);
            // A list that cannot take the focus must not be judged by another that has it.
            self.run(json!(["eval", "document.activeElement?.blur()"])).await?;
        }
        if let Some((verb, on)) = approach {
            self.run(json!([verb, on.to_string()])).await?;
        }
        let unseen = || BrowserError::Failed("What is there cannot be inspected, so it was not touched.".into());
        self.sight(&request).await?.ok_or_else(unseen)
    }

    async fn act(&mut self, act: &Interaction) -> BrowserResult<()> {
        let command = match act {
            Interaction::Click(on) => json!(["click", on.to_string()]),
            Interaction::Check(on, wanted) => json!([if *wanted { "check" } else { "uncheck" }, on.to_string()]),
            Interaction::Fill(on, text) => json!(["fill", on.to_string(), text]),
            Interaction::Type(on, text) => json!(["type", on.to_string(), text]),
            Interaction::Select(on, option) => json!(["select", on.to_string(), option]),
            Interaction::Press(key) => json!(["press", key.to_string()]),
        };
        self.run(command).await
    }

    async fn aim_at_login(&mut self) -> BrowserResult<Option<PressTarget>> {
        self.sight(&json!({"do": "aim", "at": "login"})).await
    }

    async fn sign_in(&mut self, page: &Url, password: &Password) -> BrowserResult<()> {
        let request = json!({"do": "sign in", "login": password.login, "secret": password.secret.expose_secret()});
        let [filled] = self.driver.run([shield::ask_origin_only(page, &request)]).await?;
        answer(filled)?.ok_or_else(|| BrowserError::Failed("The page has moved on.".into()))?;
        self.act(&Interaction::Press(KeyboardKey::Enter)).await
    }

    async fn release(&mut self) -> BrowserResult<()> {
        self.run(shield::ask(&json!({"do": "release"}))).await
    }

    async fn answer_dialog(&mut self, accept: bool) -> BrowserResult<()> {
        self.run(json!(["dialog", if accept { "accept" } else { "dismiss" }])).await
    }

    async fn look(&mut self) -> BrowserResult<BrowserPage> {
        let (began, mut alerts) = (Instant::now(), Vec::new());
        while began.elapsed() < self.driver.timeout() {
            sleep(GLANCE).await;
            match self.glance(began.elapsed() > LONGEST_SETTLING).await {
                Ok(Some(page)) => return Ok(BrowserPage { alerts, ..page }),
                Ok(None) => {}
                // A dialog is in the way, or the page went away under the script.
                Err(BrowserError::Failed(_)) => {
                    let [dialog] = self.driver.run([json!(["dialog", "status"])]).await?;
                    match dialog["type"].as_str() {
                        Some("alert") => alerts.push(text(&dialog["message"])),
                        Some("beforeunload") => {}
                        Some(_) => {
                            return Ok(BrowserPage {
                                dialog: Some(text(&dialog["message"])),
                                alerts,
                                ..BrowserPage::default()
                            });
                        }
                        None => continue,
                    }
                    self.answer_dialog(true).await?;
                }
                Err(broken) => return Err(broken),
            }
        }
        Err(BrowserError::Broken("the page never became ready".into()))
    }

    async fn screenshot(&mut self) -> BrowserResult<Vec<u8>> {
        self.run(json!(["screenshot", "/tmp/screenshot.jpg"])).await?;
        self.with_scratch(|scratch| scratch.read("screenshot.jpg")).await
    }

    async fn keep_downloads(&mut self) -> BrowserResult<Vec<PathBuf>> {
        let (workspace, scope) = (self.workspace.clone(), self.scope);
        self.with_scratch(move |scratch| {
            let mut kept = Vec::new();
            for entry in scratch.read_dir("downloads")? {
                let entry = entry?;
                let name = entry.file_name().to_string_lossy().into_owned();
                if entry.file_type()?.is_file() && !name.starts_with('.') && !name.ends_with(".crdownload") {
                    let view = workspace.view(scope)?;
                    let arriving = PartialFile::create(&view, "download")?;
                    io::copy(&mut entry.open()?, &mut arriving.file()?)?;
                    kept.push(arriving.keep(&view, &safe_name(&name))?);
                    entry.remove_file()?;
                }
            }
            Ok(kept)
        })
        .await
    }

    async fn save(&mut self) -> BrowserResult<()> {
        self.run(json!(["state", "save", "/tmp/state.json"])).await?;
        let file = self.cookies.clone();
        self.with_scratch(move |scratch| {
            let mut state: Value = serde_json::from_slice(&scratch.read("state.json")?)?;
            // Loading a site's storage would visit the site. The profile has it anyway.
            state["origins"] = json!([]);
            write_atomically(&file, state.to_string().as_bytes()).map_err(io::Error::other)
        })
        .await
    }

    async fn close(&mut self) -> BrowserResult<()> {
        self.run(json!(["close"])).await
    }
}

impl Session {
    async fn run(&mut self, command: Value) -> BrowserResult<()> {
        self.driver.run([command]).await.map(drop)
    }

    /// The tab's address comes from the browser, since a page can say what it likes.
    async fn sight(&mut self, request: &Value) -> BrowserResult<Option<PressTarget>> {
        let [said, tab] = self.driver.run([shield::ask(request), json!(["get", "url"])]).await?;
        let mut sight = answer(said)?.and_then(|answer| answer.sight);
        if let Some(sight) = &mut sight {
            sight.pages.splice(..0, text(&tab["url"]).parse());
        }
        Ok(sight)
    }

    /// The page, if it is at rest or `anyway`.
    async fn glance(&mut self, anyway: bool) -> BrowserResult<Option<BrowserPage>> {
        let [said] = self.driver.run([shield::ask(&json!({"do": "settle", "force": anyway}))]).await?;
        let answer = answer(said)?;
        if answer.as_ref().is_some_and(|answer| answer.busy) {
            return Ok(None);
        }
        let commands = [json!(["snapshot"]), json!(["tab"]), json!(["eval", "[location.protocol, document.title]"])];
        let [snapshot, tabs, document] = self.driver.run(commands).await?;
        let tabs = tabs["tabs"].as_array().map_or(&[][..], Vec::as_slice);
        let active = tabs.iter().position(|tab| tab["active"] == true).unwrap_or_default();
        let url: Option<Url> = tabs.get(active).and_then(|tab| text(&tab["url"]).parse().ok());
        let failures = self.driver.take_failures().await;
        let failure = (document["result"][0] == "chrome-error:").then(|| {
            let host = url.as_ref().and_then(Url::host_str).unwrap_or_default();
            let at_proxy = failures.into_iter().find(|failure| failure.starts_with(host));
            at_proxy.unwrap_or_else(|| cause(&text(&snapshot["snapshot"])))
        });
        let (title, tree) = (text(&document["result"][1]), text(&snapshot["snapshot"]));
        let held = answer.and_then(|answer| answer.sight);
        Ok(Some(BrowserPage { url, title, tree, failure, is_popup: active > 0, held, ..BrowserPage::default() }))
    }

    async fn with_scratch<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Dir) -> io::Result<T> + Send + 'static,
    ) -> BrowserResult<T> {
        let scratch = self.scratch.clone();
        blocking(move || work(&scratch)).await.map_err(|error| BrowserError::Failed(error.to_string()))
    }
}

/// `None` where there is no shield, as on an error page.
fn answer(mut said: Value) -> BrowserResult<Option<Answer>> {
    match serde_json::from_value(said["result"].take()) {
        Ok(Some(Answer { refusal: Some(why), .. })) => Err(BrowserError::Failed(why)),
        read => read.map_err(|_| BrowserError::Failed("The page could not be inspected.".into())),
    }
}

/// What Chromium's error page gives as the reason.
fn cause(tree: &str) -> String {
    match tree.split('"').find(|text| text.starts_with("ERR_") || text.starts_with("HTTP ERROR")) {
        Some("ERR_BLOCKED_BY_CLIENT") => "u1z blocks checkouts, and redirects to hosts that were not opened.".into(),
        code => code.unwrap_or_default().into(),
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}
