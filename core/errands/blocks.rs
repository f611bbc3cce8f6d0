//! Sites that turn the browser away, remembered so that the next errand goes straight to links.

use std::collections::BTreeMap;
use std::sync::Arc;

use async_trait::async_trait;
use chrono::{DateTime, TimeDelta, Utc};
use url::Url;

use super::BrowserPage;
use super::word_lists::has_phrase;
use crate::base::{Clock, Scope, StoreResult};

const REMEMBERED: TimeDelta = TimeDelta::days(7);
pub const ADVICE: &str = "This site turns automated browsers away. Don't try to get round it: say so, and give the \
    member a link for each item with the links command. Only if a member asks to try again: retry URL.";

/// When each host last refused.
pub type BlockTimes = BTreeMap<String, DateTime<Utc>>;

/// They are kept with the browser's profile, so that nobody learns from them where another member has been.
#[async_trait]
pub trait BlockStore: Send + Sync {
    async fn load(&self, scope: Scope) -> StoreResult<BlockTimes>;

    async fn save(&self, scope: Scope, blocks: BlockTimes) -> StoreResult<()>;
}

pub struct Blocks {
    pub store: Arc<dyn BlockStore>,
    pub clock: Arc<dyn Clock>,
}

impl Blocks {
    pub(super) async fn is_blocked(&self, scope: Scope, url: &Url) -> StoreResult<bool> {
        Ok(self.recent(scope).await?.contains_key(host(url)))
    }

    pub(super) async fn remember(&self, scope: Scope, url: &Url) -> StoreResult<()> {
        let mut blocks = self.recent(scope).await?;
        blocks.insert(host(url).into(), self.clock.now());
        self.store.save(scope, blocks).await
    }

    pub(super) async fn forget(&self, scope: Scope, url: &Url) -> StoreResult<()> {
        let mut blocks = self.recent(scope).await?;
        blocks.remove(host(url));
        self.store.save(scope, blocks).await
    }

    async fn recent(&self, scope: Scope) -> StoreResult<BlockTimes> {
        let mut blocks = self.store.load(scope).await?;
        blocks.retain(|_, at| (self.clock.now() - *at).abs() < REMEMBERED);
        Ok(blocks)
    }
}

/// A 403 on one page may only mean that it is someone else's, so the page must say more, or be the site's front.
pub fn is_block_page(page: &BrowserPage) -> bool {
    let is_front = page.url.as_ref().is_some_and(|url| url.path() == "/");
    let says_so = || has_phrase("block pages", &page.title) || has_phrase("block pages", &page.tree);
    // Akamai's other way is to break off the connection.
    let was_cut_off = page.failure.as_deref() == Some("ERR_HTTP2_PROTOCOL_ERROR");
    was_cut_off || page.status == 403 && (is_front || says_so())
}

fn host(url: &Url) -> &str {
    let host = url.host_str().unwrap_or_default();
    host.strip_prefix("www.").unwrap_or(host)
}
