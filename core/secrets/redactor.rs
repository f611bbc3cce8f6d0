//! Replacing known secrets in text.

use std::sync::Mutex;

use secrecy::{ExposeSecret, SecretString};

use crate::base::lock;

pub const REDACTED: &str = "[REDACTED]";

#[derive(Debug, Default)]
pub struct Redactor {
    secrets: Mutex<Vec<SecretString>>,
}

impl Redactor {
    pub fn learn(&self, secret: &SecretString) {
        if !secret.expose_secret().is_empty() {
            lock(&self.secrets).push(secret.clone());
        }
    }

    pub fn redact(&self, text: &str) -> String {
        let hide = |text: String, secret: &SecretString| text.replace(secret.expose_secret(), REDACTED);
        lock(&self.secrets).iter().fold(text.to_owned(), hide)
    }
}
