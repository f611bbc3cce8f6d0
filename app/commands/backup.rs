//! `u1z backup` and `u1z restore`

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use u1z_adapters::account::{as_caller, hand_over};
use u1z_adapters::backup::{self, BackupFolder, Snapshot, Source};
use u1z_adapters::clock::SystemClock;
use u1z_adapters::sqlite;
use u1z_core::base::Clock;
use u1z_core::words::Words;

use crate::settings::{self, Settings};
use crate::{defaults, wiring};

#[derive(clap::Args)]
pub struct BackupArgs {
    /// The archive to write, such as u1z.tar.gz
    file: PathBuf,
}

#[derive(clap::Args)]
pub struct RestoreArgs {
    /// An archive that `u1z backup` wrote, or the folder or disk with the nightly backups [default: this home's]
    backup: Option<PathBuf>,
    /// List the nightly backups, and restore nothing
    #[arg(long, conflicts_with_all = ["number", "database"])]
    list: bool,
    /// Restore this one of the list, and not the last
    #[arg(long)]
    number: Option<u64>,
    /// Replace only a damaged database, and keep the home's files
    #[arg(long)]
    database: bool,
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

pub async fn restore(args: RestoreArgs) -> anyhow::Result<()> {
    let named = match &args.backup {
        Some(named) => std::path::absolute(named)?,
        None => Settings::load()?.backups(),
    };
    let done = if args.list { list(&named) } else { restore_from(&named, &args) };
    done.with_context(|| format!("cannot restore {}", named.display()))
}

fn restore_from(named: &Path, args: &RestoreArgs) -> anyhow::Result<()> {
    let (home, now) = (settings::home()?, SystemClock::default().now());
    let source = if args.backup.is_none() || as_caller(|| named.is_dir()) {
        let own_id = sqlite::home_id(&home.join(".u1z/u1z.db")).filter(|_| args.database);
        open_folder(named)?.choose(args.number, own_id.as_deref(), now.date_naive().succ_opt().unwrap_or_default())?
    } else {
        ensure!(args.number.is_none(), "--number chooses among the nightly backups in a folder");
        Source::Archive(named.into())
    };
    let done = if args.database {
        let aside = backup::restore_database(&source, &home, now)?;
        words().database_restored(aside.display())
    } else {
        backup::restore(&source, &home, &defaults::unedited(&home), now)?;
        words().restored(home.display())
    };
    match &source {
        Source::Night(_, snapshot) => println!("{}\n{done}", describe(snapshot, words())),
        Source::Archive(file) => println!("{}\n{done}", file.display()),
    }
    Ok(())
}

fn list(named: &Path) -> anyhow::Result<()> {
    let (folder, words) = (open_folder(named)?, words());
    folder.archives.iter().for_each(|(_, file)| println!("{}", file.display()));
    folder.snapshots.iter().for_each(|snapshot| println!("{}", describe(snapshot, words)));
    Ok(())
}

fn open_folder(named: &Path) -> std::io::Result<BackupFolder> {
    BackupFolder::open(named, &std::env::var_os("PATH").unwrap_or_default())
}

fn describe(Snapshot { number, night, home, complete, .. }: &Snapshot, words: Words) -> String {
    match complete {
        true => words.backup_line(number, night, home),
        false => words.incomplete_backup_line(number, night, home),
    }
}

/// A restore may bring other settings, and must work with broken ones.
fn words() -> Words {
    Settings::load().map(|settings| settings.config.language).unwrap_or_default()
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
