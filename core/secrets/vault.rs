//! The entries of the password store that a scope may use.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use url::Url;

use super::{Password, PasswordError, PasswordStore, Redactor, UsedPasswords};
use crate::base::{Address, Audience, Scope, lock, text, web_address};
use crate::members::Members;

/// Holds a folder for each member, named by their id, and `channel-<id>` for each closed channel.
pub const MEMBERS_FOLDER: &str = "members";

/// The only way to the store. Every password that passes it is redacted from then on.
pub struct Vault {
    store: Arc<dyn PasswordStore>,
    redactor: Arc<Redactor>,
    members: Arc<Members>,
    /// The `url:` of each entry that was read, because decrypting a whole store takes seconds.
    sites: Mutex<BTreeMap<String, Option<Url>>>,
    used: Option<Arc<dyn UsedPasswords>>,
    /// Those that [`Self::recall`] has tried. A second call waits for the first.
    recalled: tokio::sync::Mutex<BTreeSet<String>>,
}

impl Vault {
    pub fn new(store: Arc<dyn PasswordStore>, redactor: Arc<Redactor>, members: Arc<Members>) -> Self {
        Self { store, redactor, members, sites: Mutex::default(), used: None, recalled: Default::default() }
    }

    /// Keeps the names of the entries that are read in `used`, so that they are still redacted after a restart.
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

    /// The household's entries, and those in the private folders that `scope` reaches.
    pub async fn names(&self, scope: Scope) -> Result<Vec<String>, PasswordError> {
        let mut names = self.store.names().await?;
        let folders = self.private_folders(scope);
        names.retain(|name| !is_private(name) || folders.iter().any(|folder| name.starts_with(folder)));
        Ok(names)
    }

    /// A private entry also goes by the name that it was saved with. If the household has one of that name too,
    /// the name means the channel's in a closed channel, and the household's elsewhere.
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

    /// Whether `name` means an entry of the member whose DM this is.
    pub async fn is_own(&self, scope: Scope, name: &str) -> bool {
        let Some(member) = scope.member() else { return false };
        self.listed(scope, name).await.is_ok_and(|listed| listed.starts_with(&folder_of(Audience::Member(member))))
    }

    /// Whether `name` means an entry of the whole household's.
    pub async fn is_households(&self, scope: Scope, name: &str) -> bool {
        self.listed(scope, name).await.is_ok_and(|listed| !is_private(&listed))
    }

    /// A child's DM gets no channel's entries: using one would show it to adults who cannot view that channel.
    fn private_folders(&self, scope: Scope) -> Vec<String> {
        let visible = match scope {
            Scope::Member(id) if !self.members.is_adult(id) => return vec![folder_of(Audience::Member(id))],
            Scope::Member(id) => self.members.visible_to(id),
            Scope::Channel(id) => self.members.visible_at(Address::Channel(id)),
        };
        visible.iter().filter(|audience| *audience != Audience::Household).map(folder_of).collect()
    }

    /// The full name that `name` means. Only a listed name reaches the store, so `..` and its like lead nowhere.
    async fn listed(&self, scope: Scope, name: &str) -> Result<String, PasswordError> {
        let mut folders = vec![folder_of(Audience::Household)];
        if let channel @ Audience::Channel(_) = self.members.audience_of(scope) {
            folders.insert(0, folder_of(channel));
        }
        folders.extend(self.private_folders(scope));
        let names = self.names(scope).await?;
        let find = |wanted: String| names.iter().find(|listed| text::clean(listed) == text::clean(&wanted));
        let listed = folders.into_iter().find_map(|folder| find(folder + name));
        listed.cloned().ok_or_else(|| PasswordError::Missing(name.into()))
    }

    /// Saves an entry for the audience of `scope`.
    /// Of an entry that exists, it keeps the lines that `new` lacks.
    pub(super) async fn save(&self, scope: Scope, name: &str, mut new: Password) -> Result<(), PasswordError> {
        let name = folder_of(self.members.audience_of(scope)) + name;
        match self.read(scope, &name).await {
            Ok(old) => {
                new = Password { login: new.login.or(old.login), url: new.url.or(old.url), notes: old.notes, ..new }
            }
            Err(PasswordError::Missing(_) | PasswordError::NotText(_)) => {}
            Err(unavailable) => return Err(unavailable),
        }
        self.learn(&name, &new);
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
        self.store.read(name).await.inspect(|password| self.learn(name, password))
    }

    fn learn(&self, name: &str, password: &Password) {
        self.redactor.learn_password(&password.secret);
        lock(&self.sites).insert(name.into(), password.url.as_deref().and_then(web_address));
    }
}

pub(super) fn is_private(name: &str) -> bool {
    name.split_once('/').is_some_and(|(folder, _)| folder.eq_ignore_ascii_case(MEMBERS_FOLDER))
}

/// What the names of an audience's entries begin with.
fn folder_of(audience: Audience) -> String {
    match audience {
        Audience::Household => String::new(),
        Audience::Member(id) => format!("{MEMBERS_FOLDER}/{id}/"),
        Audience::Channel(id) => format!("{MEMBERS_FOLDER}/channel-{id}/"),
    }
}
