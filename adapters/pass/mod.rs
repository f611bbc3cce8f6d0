//! The password store: `pass`, with GPG.

mod create;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use async_trait::async_trait;
use secrecy::ExposeSecret;
use tokio::process::Command;
use u1z_core::base::UserId;
use u1z_core::secrets::{MEMBERS_FOLDER, Password, PasswordError, PasswordStore};
use walkdir::WalkDir;

use crate::{blocking, program};

/// All that `pass` inherits: u1z's keys stay out of it, and of the agent that GPG leaves running.
const INHERITED: [&str; 5] = ["GNUPGHOME", "HOME", "PASSWORD_STORE_KEY", "PATH", "XDG_RUNTIME_DIR"];
/// A locked key fails at once, where it would wait for a passphrase that nobody is there to type.
const GPG_OPTIONS: &str = "--batch --no-tty --pinentry-mode=error";

pub struct Pass {
    folder: PathBuf,
    environment: BTreeMap<&'static str, OsString>,
    time_limit: Duration,
}

impl Pass {
    /// The store in its usual place, as the variables of `pass` and GPG have it.
    pub fn new(variable: impl Fn(&str) -> Option<OsString>, time_limit: Duration) -> Self {
        let usual = || std::env::home_dir().unwrap_or_default().join(".password-store");
        Self {
            folder: variable("PASSWORD_STORE_DIR").map_or_else(usual, PathBuf::from),
            environment: INHERITED.into_iter().filter_map(|name| Some((name, variable(name)?))).collect(),
            time_limit,
        }
    }

    /// Where a member's own entries are.
    pub fn folder_of(&self, member: UserId) -> PathBuf {
        self.folder.join(MEMBERS_FOLDER).join(member.to_string())
    }

    fn check_set_up(&self) -> Result<(), PasswordError> {
        if self.folder.join(".gpg-id").is_file() {
            return Ok(());
        }
        Err(PasswordError::Unavailable(format!(
            "there is no password store in {}; as the user that runs u1z, make one with \
             `gpg --batch --passphrase '' --quick-generate-key u1z default default never && pass init u1z`",
            self.folder.display()
        )))
    }

    async fn run(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, PasswordError> {
        self.check_set_up()?;
        let problem =
            match tokio::time::timeout(self.time_limit, program::run(self.command("pass", arguments), input)).await {
                Ok(Ok(output)) if output.status.success() => return Ok(output.stdout),
                Ok(Ok(output)) => {
                    let said = String::from_utf8_lossy(&output.stderr);
                    format!(
                        "the password store is locked, or its key is missing ({}); u1z cannot type a passphrase, so \
                     unlock the key on its machine with `pass show`, or remove the passphrase with `gpg --passwd`",
                        said.lines().find(|line| line.starts_with("gpg:")).unwrap_or(said.trim())
                    )
                }
                Ok(Err(error)) if error.kind() == ErrorKind::NotFound => {
                    "`pass` is not installed; install it with `sudo apt install pass`".into()
                }
                Ok(Err(error)) => format!("cannot run `pass`: {error}"),
                Err(_) => "the password store did not answer; restart GPG with `gpgconf --kill gpg-agent`".into(),
            };
        Err(PasswordError::Unavailable(problem))
    }

    fn command(&self, name: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(name);
        command.args(arguments).env_clear().envs(&self.environment);
        command.env("PASSWORD_STORE_DIR", &self.folder).env("PASSWORD_STORE_GPG_OPTS", GPG_OPTIONS);
        command
    }
}

#[async_trait]
impl PasswordStore for Pass {
    async fn names(&self) -> Result<Vec<String>, PasswordError> {
        self.check_set_up()?;
        let folder = self.folder.clone();
        Ok(blocking(move || list(&folder)).await)
    }

    async fn read(&self, name: &str) -> Result<Password, PasswordError> {
        // For a folder's name, `pass show` prints what is in it.
        if !self.folder.join(format!("{name}.gpg")).is_file() {
            return Err(PasswordError::Missing(name.into()));
        }
        let entry = String::from_utf8(self.run(&["show", "--", name], b"").await?);
        Ok(parse(&entry.map_err(|_| PasswordError::NotText(name.into()))?))
    }

    async fn write(&self, name: &str, password: &Password) -> Result<(), PasswordError> {
        let mut entry = format!("{}\n", password.secret.expose_secret());
        entry.extend(password.login.iter().map(|login| format!("login: {login}\n")));
        entry.extend(password.url.iter().map(|url| format!("url: {url}\n")));
        entry.extend(password.notes.iter().map(|note| format!("{}\n", note.expose_secret())));
        self.run(&["insert", "--multiline", "--force", "--", name], entry.as_bytes()).await.map(drop)
    }
}

/// `pass ls` draws a tree for people, so the names are taken from the files.
fn list(folder: &Path) -> Vec<String> {
    let shown = |entry: &walkdir::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let files = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().filter_entry(shown).flatten();
    let name = |file: walkdir::DirEntry| {
        let path = file.path().strip_prefix(folder).ok().map(Path::as_os_str).and_then(OsStr::to_str)?;
        path.strip_suffix(".gpg").map(str::to_owned)
    };
    files.filter(|entry| entry.path().is_file()).filter_map(name).collect()
}

fn parse(entry: &str) -> Password {
    let mut lines = entry.trim_start_matches('\u{feff}').lines();
    let mut password = Password::new(lines.next().unwrap_or_default());
    for line in lines {
        let (key, value) = line.split_once(':').unwrap_or_default();
        let value = Some(value.trim().to_owned()).filter(|value| !value.is_empty());
        match key.trim().to_lowercase().as_str() {
            "login" | "user" | "username" if password.login.is_none() => password.login = value,
            "url" if password.url.is_none() => password.url = value,
            _ => password.notes.push(line.into()),
        }
    }
    password
}
