//! The entries of the password store that a scope may use.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use url::Url;

use super::{Password, PasswordError, PasswordStore, Redactor, UsedPasswords};
use crate::base::{Scope, lock, text, web_address};

/// Holds a folder for each member, named by their id.
pub const MEMBERS_FOLDER: &str = "members";

/// The only way to the store. Every password that passes it is redacted from then on.
pub struct Vault {
    store: Arc<dyn PasswordStore>,
    redactor: Arc<Redactor>,
    /// The `url:` of each entry that was read, because decrypting a whole store takes seconds.
    sites: Mutex<BTreeMap<String, Option<Url>>>,
    used: Option<Arc<dyn UsedPasswords>>,
    /// Those that [`Self::recall`] has tried. A second call waits for the first.
    recalled: tokio::sync::Mutex<BTreeSet<String>>,
}

impl Vault {
    pub fn new(store: Arc<dyn PasswordStore>, redactor: Arc<Redactor>) -> Self {
        Self { store, redactor, sites: Mutex::default(), used: None, recalled: Default::default() }
    }

    /// Has redaction outlast the process.
    pub fn remembering(self, used: Arc<dyn UsedPasswords>) -> Self {
        Self { used: Some(used), ..self }
    }

    /// Has the passwords redacted that were read before a restart, or by another process.
    pub async fn recall(&self) {
        let Some(used) = &self.used else { return };
        let mut recalled = self.recalled.lock().await;
        let mut names = used.used_passwords().await.unwrap_or_default();
        names.retain(|name| !recalled.contains(name));
        self.read_unread(&names).await;
        recalled.extend(names);
    }

    /// The household's entries and, in a DM, that member's.
    pub async fn names(&self, scope: Scope) -> Result<Vec<String>, PasswordError> {
        let mut names = self.store.names().await?;
        names.retain(|name| !is_private(name) || own_folder(scope).is_some_and(|own| name.starts_with(&own)));
        Ok(names)
    }

    /// A member's own entry also goes by the name that they gave it, unless the household has one of that name.
    ///
    /// # Errors
    /// Another member's entry is [`PasswordError::Missing`], like one that doesn't exist.
    pub async fn read(&self, scope: Scope, name: &str) -> Result<Password, PasswordError> {
        let listed = &self.listed(scope, name).await?;
        let password = self.decrypt(listed).await?;
        if let Some(used) = &self.used {
            used.note_used_password(listed).await.map_err(|error| PasswordError::Unavailable(error.0))?;
        }
        Ok(password)
    }

    /// Whether `name` means an entry of the member whose DM this is, and not one of the household's.
    pub async fn is_own(&self, scope: Scope, name: &str) -> bool {
        self.listed(scope, name).await.is_ok_and(|listed| is_private(&listed))
    }

    /// Only a listed name reaches the store, so `..` and its like lead nowhere.
    async fn listed(&self, scope: Scope, name: &str) -> Result<String, PasswordError> {
        let names = self.names(scope).await?;
        let find = |wanted: &str| names.iter().find(|listed| text::clean(listed) == text::clean(wanted));
        let listed = find(name).or_else(|| find(&(own_folder(scope)? + name)));
        listed.cloned().ok_or_else(|| PasswordError::Missing(name.into()))
    }

    /// Saves an entry as the member's own in a DM, and as the household's elsewhere.
    /// Of an entry that exists, it keeps the lines that `new` lacks.
    pub(super) async fn save(&self, scope: Scope, name: &str, mut new: Password) -> Result<(), PasswordError> {
        let name = own_folder(scope).unwrap_or_default() + name;
        match self.read(scope, &name).await {
            Ok(old) => {
                new = Password { login: new.login.or(old.login), url: new.url.or(old.url), notes: old.notes, ..new }
            }
            Err(PasswordError::Missing(_) | PasswordError::NotText(_)) => {}
            Err(unavailable) => return Err(unavailable),
        }
        self.note(&name, &new);
        self.store.write(&name, &new).await
    }

    /// The sites of the scope's entries, as far as they can be read.
    pub async fn sites(&self, scope: Scope) -> Vec<Url> {
        let names = self.read_all(scope).await;
        let sites = lock(&self.sites);
        names.iter().filter_map(|name| sites.get(name)?.clone()).collect()
    }

    /// Has every password of the scope's redacted, whether or not it is ever used.
    pub async fn teach_redactor(&self, scope: Scope) {
        self.read_all(scope).await;
    }

    async fn read_all(&self, scope: Scope) -> Vec<String> {
        let names = self.names(scope).await.unwrap_or_default();
        self.read_unread(&names).await;
        names
    }

    async fn read_unread(&self, names: &[String]) {
        let mut has_failed = false;
        for name in names.iter().filter(|name| !lock(&self.sites).contains_key(*name)) {
            let fails = matches!(self.decrypt(name).await, Err(PasswordError::Unavailable(_)));
            // One entry may be for an old key. A locked store would fail for each, and a hung one slowly.
            if fails && has_failed {
                break;
            }
            has_failed = fails;
        }
    }

    async fn decrypt(&self, name: &str) -> Result<Password, PasswordError> {
        self.store.read(name).await.inspect(|password| self.note(name, password))
    }

    fn note(&self, name: &str, password: &Password) {
        self.redactor.learn_password(&password.secret);
        lock(&self.sites).insert(name.into(), password.url.as_deref().and_then(web_address));
    }
}

pub(super) fn is_private(name: &str) -> bool {
    name.split_once('/').is_some_and(|(folder, _)| folder.eq_ignore_ascii_case(MEMBERS_FOLDER))
}

fn own_folder(scope: Scope) -> Option<String> {
    scope.member().map(|id| format!("{MEMBERS_FOLDER}/{id}/"))
}
