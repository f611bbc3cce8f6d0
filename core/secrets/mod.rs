//! Passwords and keys: where they are kept, and keeping them out of everything else.

mod form;
mod get_password;
mod redactor;
#[cfg(test)]
pub(crate) mod tests;
mod vault;

use async_trait::async_trait;
use secrecy::SecretString;

use crate::base::StoreResult;

pub use form::PasswordForm;
pub use get_password::GetPassword;
pub use redactor::{REDACTED, Redactor};
pub use vault::{MEMBERS_FOLDER, Vault};

#[derive(Clone, Debug)]
pub struct Password {
    pub secret: SecretString,
    pub login: Option<String>,
    pub url: Option<String>,
    /// The entry's other lines, which may hold anything. They are only kept through a change.
    pub notes: Vec<SecretString>,
}

impl Password {
    pub fn new(secret: &str) -> Self {
        Self { secret: secret.into(), login: None, url: None, notes: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PasswordError {
    #[error("there is no password named {0} here")]
    Missing(String),
    #[error("the password named {0} is not UTF-8 text; save it again")]
    NotText(String),
    /// The store is missing or locked. The text names the fix.
    #[error("{0}")]
    Unavailable(String),
}

/// Every entry, whoever owns it.
#[cfg_attr(test, mockall::automock)]
#[async_trait]
pub trait PasswordStore: Send + Sync {
    async fn names(&self) -> Result<Vec<String>, PasswordError>;

    async fn read(&self, name: &str) -> Result<Password, PasswordError>;

    async fn write(&self, name: &str, password: &Password) -> Result<(), PasswordError>;
}

/// The names of the entries that were ever handed out, whose secrets may since lie in some file.
#[async_trait]
pub trait UsedPasswords: Send + Sync {
    async fn used_passwords(&self) -> StoreResult<Vec<String>>;

    async fn note_used_password(&self, name: &str) -> StoreResult<()>;
}
