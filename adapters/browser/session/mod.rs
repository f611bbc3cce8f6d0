//! A running browser: each typed action as agent-browser's commands.

mod reading;

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use cap_std::fs::Dir;
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use u1z_core::attachments::safe_name;
use u1z_core::base::Scope;
use u1z_core::errands::{
    Browser, BrowserError, BrowserResult, HeldRequest, Interaction, KeyboardKey, Navigation, PageState, PressTarget,
    Reference,
};
use u1z_core::secrets::Password;
use url::Url;

use super::driver::Driver;
use super::interceptor::Interceptor;
use super::shield;
use crate::blocking;
use crate::home::write_atomically;
use crate::media::PartialFile;
use crate::workspace::Workspace;

pub struct Session {
    pub driver: Driver,
    pub interceptor: Interceptor,
    /// The element whose list the last command scrolled.
    pub scrolled_within: Option<Reference>,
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
        let scrolled_within = self.scrolled_within.take();
        if matches!(to, Navigation::Back | Navigation::CloseTab) {
            self.run(shield::ask(&json!({"do": "allow redirects"}))).await?;
        }
        let command = match to {
            Navigation::Open(url) => json!(["open", shield::opener(url)]),
            Navigation::Back => json!(["back"]),
            Navigation::Scroll { down, within: None } => json!(["scroll", if *down { "down" } else { "up" }, "800"]),
            Navigation::Scroll { down, within: Some(element) } => {
                // Pointing at it again would scroll the list back to it.
                if scrolled_within != Some(*element) {
                    self.run(json!(["hover", element.to_string()])).await?;
                }
                self.scrolled_within = Some(*element);
                let [said] = self.driver.run([shield::ask(&json!({"do": "scroll", "down": down}))]).await?;
                return shield::answer_in(said).map(drop);
            }
            Navigation::Hover(reference) => json!(["hover", reference.to_string()]),
            Navigation::Wait(time) => json!(["wait", time.as_millis().to_string()]),
            Navigation::CloseTab => json!(["tab", "close"]),
        };
        self.run(command).await
    }

    async fn aim(&mut self, act: &Interaction) -> BrowserResult<PressTarget> {
        self.scrolled_within = None;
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
        self.target(&request).await?.ok_or_else(unseen)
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
        self.target(&json!({"do": "aim", "at": "login"})).await
    }

    async fn sign_in(&mut self, page: &Url, password: &Password) -> BrowserResult<()> {
        let request = json!({"do": "sign in", "login": password.login, "secret": password.secret.expose_secret()});
        let [filled] = self.driver.run([shield::ask_origin_only(page, &request)]).await?;
        shield::answer_in(filled)?.ok_or_else(|| BrowserError::Failed("The page has moved on.".into()))?;
        self.act(&Interaction::Press(KeyboardKey::Enter)).await
    }

    async fn allow_scripted_press(&mut self) -> BrowserResult<()> {
        self.run(shield::ask(&json!({"do": "release"}))).await
    }

    async fn answer_dialog(&mut self, accept: bool) -> BrowserResult<()> {
        self.run(json!(["dialog", if accept { "accept" } else { "dismiss" }])).await
    }

    async fn look(&mut self) -> BrowserResult<PageState> {
        self.settled_page().await
    }

    async fn send_held(&mut self, id: &str) -> BrowserResult<bool> {
        self.interceptor.release(id, true).await
    }

    async fn drop_held(&mut self, id: &str) -> BrowserResult<()> {
        self.interceptor.release(id, false).await.map(drop)
    }

    fn held(&self) -> Vec<HeldRequest> {
        self.interceptor.held().borrow().clone()
    }

    async fn screenshot_while_held(&mut self, page: &Url) -> Option<Vec<u8>> {
        self.interceptor.screenshot(page).await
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
        // In the form that agent-browser loads. The profile has each site's other storage.
        let state = json!({"cookies": self.interceptor.cookies().await?, "origins": []}).to_string();
        let file = self.cookies.clone();
        let written = blocking(move || write_atomically(&file, state.as_bytes())).await;
        written.map_err(|error| BrowserError::Failed(error.to_string()))
    }

    async fn close(&mut self) -> BrowserResult<()> {
        self.run(json!(["close"])).await
    }
}

impl Session {
    async fn run(&mut self, command: Value) -> BrowserResult<()> {
        self.driver.run_until_held([command]).await.map(drop)
    }

    /// The tab's address comes from the browser, since a page can say what it likes.
    async fn target(&mut self, request: &Value) -> BrowserResult<Option<PressTarget>> {
        let [said, tab] = self.driver.run([shield::ask(request), json!(["get", "url"])]).await?;
        let mut target = shield::answer_in(said)?.and_then(|answer| answer.target);
        if let Some(target) = &mut target {
            target.pages.splice(..0, text(&tab["url"]).parse());
        }
        Ok(target)
    }

    async fn with_scratch<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Dir) -> io::Result<T> + Send + 'static,
    ) -> BrowserResult<T> {
        let scratch = self.scratch.clone();
        blocking(move || work(&scratch)).await.map_err(|error| BrowserError::Failed(error.to_string()))
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}
