//! What errands need of a browser.

use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use url::Url;

use super::{BrowserRequest, Interaction, Navigation, PressTarget, RequestGuard};
use crate::base::{Audience, Scope};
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
    /// Whose profile `scope` has now. It changes when a channel is closed or opened.
    fn profile_of(&self, scope: Scope) -> Audience;

    /// Starts one with the scope's profile. `None` while another is running.
    /// No request leaves it without `guard`'s verdict.
    async fn start(&self, scope: Scope, guard: Arc<RequestGuard>) -> BrowserResult<Option<Box<dyn Browser>>>;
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

    /// What signing in on this page would press, if it has a form with one password field.
    async fn aim_at_login(&mut self) -> BrowserResult<Option<PressTarget>>;

    /// Fills and sends the form, unless the page has left the origin of `page`. The next look empties the field.
    async fn sign_in(&mut self, page: &Url, password: &Password) -> BrowserResult<()>;

    /// Lets [`BrowserPage::scripted_press`] happen. Otherwise the next look drops it.
    async fn allow_scripted_press(&mut self) -> BrowserResult<()>;

    async fn answer_dialog(&mut self, accept: bool) -> BrowserResult<()>;

    /// The page once it has settled, or the requests that keep it from settling.
    async fn look(&mut self) -> BrowserResult<PageState>;

    /// It is false if the page has stopped waiting for the request, which then was not sent.
    async fn send_held(&mut self, id: &str) -> BrowserResult<bool>;

    async fn drop_held(&mut self, id: &str) -> BrowserResult<()>;

    /// The requests that wait for a member now.
    fn held(&self) -> Vec<HeldRequest>;

    /// A JPEG of the tab at `page` while a request is held, unless that has frozen it.
    async fn screenshot_while_held(&mut self, page: &Url) -> Option<Vec<u8>>;

    /// A JPEG. There is none while a dialog is open.
    async fn screenshot(&mut self) -> BrowserResult<Vec<u8>>;

    /// Moves finished downloads to the scope's `inbox/`.
    async fn keep_downloads(&mut self) -> BrowserResult<Vec<PathBuf>>;

    /// Stores the cookies, so that logins outlive a kill.
    async fn save(&mut self) -> BrowserResult<()>;

    async fn close(&mut self) -> BrowserResult<()>;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PageState {
    Settled(Box<BrowserPage>),
    Holding(Vec<HeldRequest>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeldRequest {
    pub id: String,
    pub request: BrowserRequest,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BrowserPage {
    pub url: Option<Url>,
    pub title: String,
    /// The HTTP status that it came with.
    pub status: u16,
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
    pub scripted_press: Option<PressTarget>,
}
