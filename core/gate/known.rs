//! The hosts and addresses that the household knows.

use std::sync::Arc;

use async_trait::async_trait;
use url::Url;

use super::host::names_in;
use super::{HostName, links};
use crate::base::{Audience, Scope, StoreResult, Visible};
use crate::files::PromptFileStore;
use crate::secrets::Vault;

const SHOPS: &str = include_str!("shops.txt");

/// What a member approved in a DM or closed channel holds only for those who see that place, or others could tell
/// where they have been.
#[async_trait]
pub trait ApprovedHosts: Send + Sync {
    /// In alphabetical order.
    async fn approved_hosts(&self, visible: Visible) -> StoreResult<Vec<HostName>>;

    async fn approve(&self, audience: Audience, hosts: &[HostName]) -> StoreResult<()>;

    async fn revoke(&self, visible: Visible, host: &HostName) -> StoreResult<()>;
}

pub struct KnownHosts {
    pub lan: Vec<HostName>,
    pub approved: Arc<dyn ApprovedHosts>,
    pub skills: Arc<dyn PromptFileStore>,
    pub vault: Arc<Vault>,
}

impl KnownHosts {
    /// Only the shops' subdomains are known with them: on many sites anyone can have a subdomain.
    pub(super) async fn host(&self, scope: Scope, visible: Visible, host: &HostName) -> StoreResult<bool> {
        let same_site = |site: &Url| HostName::of(site).is_some_and(|site| site.is_same_site(host));
        Ok(self.lan.contains(host)
            || names_in(SHOPS).any(|shop| host.is_within(shop))
            || self.approved.approved_hosts(visible).await?.contains(host)
            || self.vault.sites(scope).await.iter().any(same_site))
    }

    pub(super) async fn is_in_a_skill(&self, url: &Url) -> bool {
        self.skills.skill_pages().await.iter().any(|text| links::is_linked(text, url))
    }
}
