//! A password store that opens with nobody there: its own GPG key has no passphrase.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use tokio::process::Command;
use u1z_adapters::program;

use super::{checks, questions, show};
use crate::settings::Settings;

/// `--yes` allows another key of this name, and `future-default` is a curve, which a Pi makes at once.
const MAKE_KEY: [&str; 11] = [
    "--batch",
    "--yes",
    "--status-fd=1",
    "--pinentry-mode=loopback",
    "--passphrase",
    "",
    "--quick-generate-key",
    "u1z password store",
    "future-default",
    "default",
    "never",
];

/// Anything at all in the folder is somebody's, and is left alone.
pub fn has_store(settings: &Settings) -> bool {
    folder(settings).read_dir().is_ok_and(|mut entries| entries.next().is_some())
}

pub async fn set_up(settings: &Settings) -> anyhow::Result<()> {
    let (words, checks) = (settings.config.language, checks()?);
    if !has_store(settings) {
        println!("{}", words.about_passwords(folder(settings).display()));
        ensure!(checks.has("pass") && checks.has("gpg"), words.install_package("pass"));
        if !questions::confirm(&words.make_password_store(), true)? {
            return Ok(());
        }
        let status = run(settings, "gpg", &MAKE_KEY).await?;
        let made = status.lines().find(|line| line.starts_with("[GNUPG:] KEY_CREATED"));
        let fingerprint = made.and_then(|line| line.split(' ').nth(3)).context("gpg made no key")?;
        run(settings, "pass", &["init", fingerprint]).await?;
    }
    show(&checks.pass().await);
    Ok(())
}

fn folder(settings: &Settings) -> PathBuf {
    let usual = || std::env::home_dir().unwrap_or_default().join(".password-store");
    settings.env.get("PASSWORD_STORE_DIR").map_or_else(usual, PathBuf::from)
}

/// GPG leaves an agent running, which must not inherit u1z's keys.
async fn run(settings: &Settings, name: &str, arguments: &[&str]) -> anyhow::Result<String> {
    let inherited = ["GNUPGHOME", "HOME", "PATH", "XDG_RUNTIME_DIR"].into_iter();
    let mut command = Command::new(name);
    command.args(arguments).env_clear().envs(inherited.filter_map(|name| Some((name, settings.env.get(name)?))));
    command.env("PASSWORD_STORE_DIR", folder(settings));
    let ran = program::run(command, b"").await.with_context(|| format!("cannot run {name}"))?;
    ensure!(ran.status.success(), "{name}: {}", String::from_utf8_lossy(&ran.stderr).trim());
    Ok(String::from_utf8_lossy(&ran.stdout).into())
}
