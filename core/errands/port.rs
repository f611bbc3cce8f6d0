//! What errands need of a browser.

use std::path::PathBuf;

use async_trait::async_trait;
use serde::Deserialize;
use url::Url;

use super::{Interaction, Navigation};
use crate::base::Scope;
use crate::secrets::Password;

pub type BrowserResult<T> = Result<T, BrowserError>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BrowserError {
    /// Only this step failed. The text may quote the page.
    #[error("{0}")]
    Failed(String),
    /// It hangs, has crashed or didn't start.
    #[error("{0}")]
    Broken(String),
}

#[async_trait]
pub trait Browsers: Send + Sync {
    /// Starts one with the member's profile, or in a channel the household's. `None` while another is running.
    async fn start(&self, scope: Scope) -> BrowserResult<Option<Box<dyn Browser>>>;
}

/// A page takes clicks and keys only on what was last aimed at, and only while that reads the same.
/// Dropping it ends all its processes.
#[cfg_attr(test, mockall::automock)]
#[async_trait]
pub trait Browser: Send {
    /// Opening an address fails at a redirect out of its host and its subdomains, and shows where that led.
    async fn go(&mut self, to: &Navigation) -> BrowserResult<()>;

    /// What `act` would land on.
    async fn aim(&mut self, act: &Interaction) -> BrowserResult<PressTarget>;

    async fn act(&mut self, act: &Interaction) -> BrowserResult<()>;

    /// What signing in on this page would press, if it has one password field.
    async fn aim_at_login(&mut self) -> BrowserResult<Option<PressTarget>>;

    /// Fills and sends the form, unless the page has left the origin of `page`. The next look empties the field.
    async fn sign_in(&mut self, page: &Url, password: &Password) -> BrowserResult<()>;

    /// Lets the press of [`BrowserPage::held`] happen. Otherwise the next look drops it.
    async fn release(&mut self) -> BrowserResult<()>;

    async fn answer_dialog(&mut self, accept: bool) -> BrowserResult<()>;

    /// The page, once it has settled.
    async fn look(&mut self) -> BrowserResult<BrowserPage>;

    /// A JPEG. There is none while a dialog is open.
    async fn screenshot(&mut self) -> BrowserResult<Vec<u8>>;

    /// Moves finished downloads to the scope's `inbox/`.
    async fn keep_downloads(&mut self) -> BrowserResult<Vec<PathBuf>>;

    /// Stores the cookies, so that logins outlive a kill.
    async fn save(&mut self) -> BrowserResult<()>;

    async fn close(&mut self) -> BrowserResult<()>;
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BrowserPage {
    pub url: Option<Url>,
    pub title: String,
    /// The accessibility tree, as agent-browser writes it.
    pub tree: String,
    /// Why the browser's own error page stands in for it.
    pub failure: Option<String>,
    pub is_popup: bool,
    /// What alerts have said since the last look.
    pub alerts: Vec<String>,
    /// The question of a `confirm()`, behind which nothing else can be seen.
    pub dialog: Option<String>,
    /// A control that was pressed without being aimed at, as by the page's script.
    pub held: Option<PressTarget>,
}

/// What is under the pointer or has the focus, read from the live page.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct PressTarget {
    /// The tab's address, and then the frame's.
    pub pages: Vec<Url>,
    /// All that names it or a control around it, the most telling first.
    pub labels: Vec<String>,
    /// Where its link or form leads.
    pub targets: Vec<Url>,
    pub is_link: bool,
    /// The text of the dialog or small box that it is in.
    pub channel_context: String,
    pub page_text: String,
    /// What its form holds, as `name: value`.
    pub entries: Vec<String>,
    /// What it holds itself, if it is a field.
    pub value: String,
}
