//! The entries of the password store that a scope may use.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::{Password, PasswordError, PasswordStore, Redactor};
use crate::base::{Scope, lock, text};

/// Holds a folder for each member, named by their id.
const PRIVATE: &str = "members";

/// The only way to the store. Every password that passes it is redacted from then on.
pub struct Vault {
    store: Arc<dyn PasswordStore>,
    redactor: Arc<Redactor>,
    /// The `url:` of each entry that was read, because decrypting a whole store takes seconds.
    sites: Mutex<BTreeMap<String, Option<String>>>,
}

impl Vault {
    pub fn new(store: Arc<dyn PasswordStore>, redactor: Arc<Redactor>) -> Self {
        Self { store, redactor, sites: Mutex::default() }
    }

    /// The household's entries and, in a DM, that member's.
    pub async fn names(&self, scope: Scope) -> Result<Vec<String>, PasswordError> {
        let mut names = self.store.names().await?;
        names.retain(|name| !is_private(name) || own_folder(scope).is_some_and(|own| name.starts_with(&own)));
        Ok(names)
    }

    /// # Errors
    /// Another member's entry is [`PasswordError::Missing`], like one that doesn't exist.
    pub async fn read(&self, scope: Scope, name: &str) -> Result<Password, PasswordError> {
        // Only a listed name reaches the store, so `..` and its like lead nowhere.
        let wanted = text::clean(name);
        let listed = self.names(scope).await?.into_iter().find(|listed| text::clean(listed) == wanted);
        self.decrypt(&listed.ok_or_else(|| PasswordError::Missing(name.into()))?).await
    }

    /// The `url:` lines of the scope's entries, as far as they can be read.
    pub async fn sites(&self, scope: Scope) -> Vec<String> {
        let names = self.names(scope).await.unwrap_or_default();
        for name in &names {
            let unread = !lock(&self.sites).contains_key(name);
            if unread && matches!(self.decrypt(name).await, Err(PasswordError::Unavailable(_))) {
                break;
            }
        }
        let sites = lock(&self.sites);
        names.iter().filter_map(|name| sites.get(name)?.clone()).collect()
    }

    async fn decrypt(&self, name: &str) -> Result<Password, PasswordError> {
        let password = self.store.read(name).await?;
        self.redactor.learn(&password.secret);
        lock(&self.sites).insert(name.into(), password.url.clone());
        Ok(password)
    }
}

fn is_private(name: &str) -> bool {
    name.split_once('/').is_some_and(|(folder, _)| folder.eq_ignore_ascii_case(PRIVATE))
}

fn own_folder(scope: Scope) -> Option<String> {
    scope.member().map(|id| format!("{PRIVATE}/{id}/"))
}
