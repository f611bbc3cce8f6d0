//! `u1z backup` and `u1z restore`

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use u1z_adapters::account::{as_caller, hand_over};
use u1z_adapters::backup;
use u1z_adapters::clock::SystemClock;
use u1z_core::base::Clock;

use crate::settings::{self, Settings};
use crate::{defaults, wiring};

#[derive(clap::Args)]
pub struct BackupArgs {
    /// The archive to write, such as u1z.tar.gz
    file: PathBuf,
}

#[derive(clap::Args)]
pub struct RestoreArgs {
    /// An archive that `u1z backup` or a nightly backup wrote
    file: PathBuf,
}

pub async fn backup(BackupArgs { file }: BackupArgs) -> anyhow::Result<()> {
    let settings = Settings::load()?;
    let (file, words) = (std::path::absolute(file)?, settings.config.language);
    as_caller(|| ensure_unseen(&settings, &file))?;
    let written = backup::write(&wiring::backup::contents(&settings), &file)?;
    hand_over(&file);
    let megabytes = written.bytes as f64 / (1024.0 * 1024.0);
    println!("{}", words.backed_up(file.display(), written.files, format_args!("{megabytes:.1}")));
    for (path, cause) in &written.unreadable {
        eprintln!("{}: {cause}", path.display());
    }
    ensure!(written.unreadable.is_empty(), words.backup_lacks(written.unreadable.len()));
    Ok(())
}

pub async fn restore(RestoreArgs { file }: RestoreArgs) -> anyhow::Result<()> {
    let home = settings::home()?;
    backup::restore(&file, &home, &defaults::unedited(&home), SystemClock::default().now())?;
    let words = Settings::load().map(|settings| settings.config.language).unwrap_or_default();
    println!("{}", words.restored(home.display()));
    Ok(())
}

/// A backup holds every member's private things, so it may not lie where a conversation reaches.
fn ensure_unseen(settings: &Settings, file: &Path) -> anyhow::Result<()> {
    let folder = file.parent().unwrap_or(file);
    let folder = folder.canonicalize().with_context(|| format!("cannot back up into {}", folder.display()))?;
    let is_in = |other: PathBuf| other.canonicalize().is_ok_and(|other| folder.starts_with(other));
    let hidden = settings.backups();
    ensure!(
        !settings.folders().seen_by_anyone().any(is_in) || is_in(hidden.clone()),
        "conversations can read {}, and a backup holds everyone's private files; write it elsewhere, or to {}",
        folder.display(),
        hidden.display()
    );
    Ok(())
}
