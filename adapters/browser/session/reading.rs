//! Waiting for a page to settle, and reading it.

use std::time::Duration;

use serde_json::json;
use tokio::time::{Instant, sleep};
use u1z_core::errands::{Browser, BrowserError, BrowserPage, BrowserResult, PageState};
use url::Url;

use super::{Session, text};
use crate::browser::shield;

const POLL_INTERVAL: Duration = Duration::from_millis(200);
/// Some pages never come to rest.
const LONGEST_SETTLING: Duration = Duration::from_secs(6);
const DOCUMENT_FACTS: &str =
    "[location.protocol, document.title, performance.getEntriesByType('navigation')[0]?.responseStatus]";

impl Session {
    pub(super) async fn settled_page(&mut self) -> BrowserResult<PageState> {
        let (began, mut alerts) = (Instant::now(), Vec::new());
        let settled = |page, alerts| Ok(PageState::Settled(Box::new(BrowserPage { alerts, ..page })));
        while began.elapsed() < self.driver.timeout() {
            sleep(POLL_INTERVAL).await;
            let held = self.held();
            if !held.is_empty() {
                return Ok(PageState::Holding(held));
            }
            match self.read_page(began.elapsed() > LONGEST_SETTLING).await {
                // The next round returns what was held meanwhile.
                _ if !self.held().is_empty() => {}
                Ok(Some(page)) => return settled(page, alerts),
                Ok(None) => {}
                // A dialog is in the way, or the page went away under the script.
                Err(BrowserError::Failed(_)) => {
                    if let Some(question) = self.clear_dialog(&mut alerts).await? {
                        return settled(BrowserPage { dialog: Some(question), ..BrowserPage::default() }, alerts);
                    }
                }
                Err(broken) => return Err(broken),
            }
        }
        Err(BrowserError::Broken("the page never became ready".into()))
    }

    /// Accepts a dialog that leaves no choice. Any other stays open, and its question is returned.
    async fn clear_dialog(&mut self, alerts: &mut Vec<String>) -> BrowserResult<Option<String>> {
        let Some([dialog]) = self.driver.run_until_held([json!(["dialog", "status"])]).await? else { return Ok(None) };
        match dialog["type"].as_str() {
            None => return Ok(None),
            Some("alert") => alerts.push(text(&dialog["message"])),
            Some("beforeunload") => {}
            Some(_) => return Ok(Some(text(&dialog["message"]))),
        }
        self.answer_dialog(true).await?;
        Ok(None)
    }

    /// `None` while the page is still loading something, unless it is to be read `anyway`.
    async fn read_page(&mut self, anyway: bool) -> BrowserResult<Option<BrowserPage>> {
        let [said] = self.driver.run([shield::ask(&json!({"do": "settle", "force": anyway}))]).await?;
        let answer = shield::answer_in(said)?.unwrap_or_default();
        if answer.busy {
            return Ok(None);
        }
        let commands = [json!(["snapshot"]), json!(["tab"]), json!(["eval", DOCUMENT_FACTS])];
        let [snapshot, tabs, document] = self.driver.run(commands).await?;
        let [protocol, title, status] = [0, 1, 2].map(|at| &document["result"][at]);
        let tabs = tabs["tabs"].as_array().map_or(&[][..], Vec::as_slice);
        let active = tabs.iter().position(|tab| tab["active"] == true).unwrap_or_default();
        let url: Option<Url> = tabs.get(active).and_then(|tab| text(&tab["url"]).parse().ok());
        let tree = text(&snapshot["snapshot"]);

        let failures = self.driver.take_failures().await;
        let failure = (protocol == "chrome-error:").then(|| {
            let host = url.as_ref().and_then(Url::host_str).unwrap_or_default();
            let at_proxy = failures.into_iter().find(|failure| failure.starts_with(host));
            at_proxy.unwrap_or_else(|| cause(&tree))
        });
        Ok(Some(BrowserPage {
            url,
            title: text(title),
            status: status.as_u64().and_then(|status| status.try_into().ok()).unwrap_or_default(),
            tree,
            failure,
            is_popup: active > 0,
            scripted_press: answer.target,
            ..BrowserPage::default()
        }))
    }
}

/// What Chromium's error page gives as the reason.
fn cause(tree: &str) -> String {
    match tree.split('"').find(|text| text.starts_with("ERR_") || text.starts_with("HTTP ERROR")) {
        Some("ERR_BLOCKED_BY_CLIENT") => "u1z stopped it.".into(),
        code => code.unwrap_or_default().into(),
    }
}
