//! `/password`: a form that reaches the store without passing the model or the channel.

use std::sync::Arc;

use async_trait::async_trait;

use super::redactor::SHORTEST;
use super::vault::is_private;
use super::{Password, Vault};
use crate::base::{Audience, Scope, StoreResult, text, web_address};
use crate::chat::{Arguments, CommandSpec, Controls, Field, Input, Invoker, Post};
use crate::members::Members;
use crate::words::Words;

const LONGEST_NAME: usize = 60;

pub struct PasswordForm {
    pub vault: Arc<Vault>,
    pub members: Arc<Members>,
    pub words: Words,
}

impl PasswordForm {
    /// # Errors
    /// What to tell the member, which repeats nothing that they typed: it may be a password in the wrong field.
    async fn save(&self, scope: Scope, fields: &Arguments) -> Result<String, String> {
        let words = self.words;
        let filled = |name| fields.get(name).map(|value| text::clean(value.trim())).filter(|value| !value.is_empty());
        let name = filled("name").filter(|name| is_name(name)).ok_or_else(|| words.password_bad_name(LONGEST_NAME))?;
        let secret = fields.get("password").map_or("", String::as_str);
        let login = filled("login");
        if secret.trim().chars().count() < SHORTEST || !is_line(secret) || !login.as_deref().is_none_or(is_line) {
            return Err(words.password_bad_lines(SHORTEST));
        }
        let url = filled("url").map(|url| web_address(&url).ok_or_else(|| words.password_bad_url())).transpose()?;
        let password = Password { login, url: url.map(String::from), ..Password::new(secret) };
        self.vault.save(scope, &name, password).await.map_err(|cause| words.password_store_unavailable(cause))?;
        Ok(match self.members.audience_of(scope) {
            Audience::Member(_) => words.password_saved_privately(name),
            Audience::Channel(_) => words.password_saved_for_channel(name),
            Audience::Household => words.password_saved_for_family(name),
        })
    }
}

#[async_trait]
impl Controls for PasswordForm {
    fn name(&self) -> &'static str {
        "password"
    }

    fn commands(&self) -> Vec<CommandSpec> {
        let words = self.words;
        let optional = |name, label| Field { name, label, required: false, secret: false };
        let fields = vec![
            Field { required: true, ..optional("name", words.password_name_field()) },
            Field { required: true, secret: true, ..optional("password", words.password_secret_field()) },
            optional("login", words.password_login_field()),
            optional("url", words.password_url_field()),
        ];
        let description = words.password_command();
        vec![CommandSpec { name: "password", description, private: true, input: Input::Form(fields) }]
    }

    async fn command(&self, invoker: &Invoker, _name: &str, fields: &Arguments) -> StoreResult<Post> {
        if invoker.place.scope.member().is_none() && !self.members.is_adult(invoker.member.id) {
            return Ok(Post::text(self.words.password_for_family_needs_adult()));
        }
        Ok(Post::text(self.save(invoker.place.scope, fields).await.unwrap_or_else(|problem| problem)))
    }
}

fn is_name(name: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(char::is_alphanumeric) && part.chars().all(|c| c.is_alphanumeric() || " -_.@".contains(c))
    };
    name.chars().count() <= LONGEST_NAME && name.split('/').all(is_part) && !is_private(name)
}

fn is_line(text: &str) -> bool {
    !text.contains(char::is_control)
}
