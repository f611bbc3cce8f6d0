//! Making a store that opens with nobody there: its own GPG key has no passphrase.

use std::io;
use std::path::Path;

use super::Pass;
use crate::program;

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

impl Pass {
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Anything at all in the folder is somebody's.
    pub fn exists(&self) -> bool {
        self.folder.read_dir().is_ok_and(|mut entries| entries.next().is_some())
    }

    /// A store that [exists](Self::exists) is left alone.
    ///
    /// # Errors
    /// What `gpg` or `pass` said.
    pub async fn create(&self) -> io::Result<()> {
        if self.exists() {
            return Ok(());
        }
        let status = self.said_by("gpg", &MAKE_KEY).await?;
        let fingerprint = status.lines().find_map(|line| line.strip_prefix("[GNUPG:] KEY_CREATED ")?.split(' ').nth(1));
        self.said_by("pass", &["init", fingerprint.ok_or_else(|| io::Error::other("gpg made no key"))?]).await.map(drop)
    }

    async fn said_by(&self, name: &str, arguments: &[&str]) -> io::Result<String> {
        let ran = program::run(self.command(name, arguments), b"").await?;
        match ran.status.success() {
            true => Ok(String::from_utf8_lossy(&ran.stdout).into()),
            false => Err(io::Error::other(format!("{name} failed: {}", String::from_utf8_lossy(&ran.stderr).trim()))),
        }
    }
}
