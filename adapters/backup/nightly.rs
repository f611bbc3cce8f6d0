//! A backup for each night on which the home has changed, and only the newest of them.

use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use chrono::NaiveDate;
use chrono_tz::Tz;
use u1z_core::base::{Address, Clock};
use u1z_core::chat::Post;
use u1z_core::members::Members;
use u1z_core::memory::NightlyTime;
use u1z_core::outbox::Outbox;
use u1z_core::words::Words;

use super::archive::{Written, label, write_within};
use super::contents::{STATE, UNFINISHED};
use super::{BackupSettings, Contents, MEGABYTE};
use crate::blocking;
use crate::home::write_atomically;
use crate::workspace::is_unplugged;

/// After memory is compressed.
const HOUR: u8 = 4;
const NAME_FORMAT: &str = "u1z-%Y-%m-%d.tar.gz";
/// Names the newest backup that lacks nothing. It stays, or a week without a disk would lose that disk's files.
const LAST_COMPLETE: &str = "run/last-complete-backup";
/// An unfinished file that is older is not one that `u1z backup` is writing.
const ABANDONED: Duration = Duration::from_hours(6);

#[derive(Clone)]
pub struct NightlyBackup {
    pub contents: Contents,
    pub settings: BackupSettings,
}

impl NightlyBackup {
    /// Backs up each night, and soon after a start that missed one. The owner hears of a failure.
    pub async fn run(&self, clock: &dyn Clock, zone: Tz, outbox: &Outbox, members: &Members, words: Words) {
        let nights = NightlyTime { zone, hour: HOUR };
        clock.sleep(Duration::from_secs(self.settings.start_delay_seconds.into())).await;
        loop {
            let (night, nightly) = (nights.latest(clock.now()), self.clone());
            let news = match blocking(move || nightly.make(night)).await {
                // The names may be another member's, so the owner gets only their number.
                Ok(Some(made)) if !made.unreadable.is_empty() => Some(words.backup_lacks(made.unreadable.len())),
                Ok(_) => None,
                Err(error) => Some(words.backup_failed(format!("{}: {error}", self.contents.backups.display()))),
            };
            if let Some(news) = news {
                tracing::warn!("{news}");
                if let Err(error) = outbox.post(Address::Member(members.owner().id), Post::text(news)).await {
                    tracing::warn!("cannot tell the owner: {error}");
                }
            }
            nights.outlast(night, clock).await;
        }
    }

    /// `None` if that night has its backup, or the home is as an earlier backup has it.
    pub(super) fn make(&self, night: NaiveDate) -> io::Result<Option<Written>> {
        let name = night.format(NAME_FORMAT).to_string();
        let file = self.contents.backups.join(&name);
        if file.exists() {
            return Ok(None);
        }
        self.make_folder()?;
        let (earlier, fingerprint) = (self.tidy()?, self.contents.fingerprint()?);
        if earlier.iter().any(|backup| label(backup).as_ref() == Some(&fingerprint)) {
            return Ok(None);
        }
        let limit = u64::from(self.settings.limit_mb.get()) * MEGABYTE;
        let written = write_within(&self.contents, &file, &fingerprint, limit)?;
        let record = self.contents.home.join(STATE).join(LAST_COMPLETE);
        if written.unreadable.is_empty() {
            write_atomically(&record, name.as_bytes()).map_err(io::Error::other)?;
        }
        let spared = self.contents.backups.join(fs::read_to_string(record).unwrap_or_default());
        // The new one counts first, whatever a wrong clock has named it.
        let mut total = written.bytes;
        for (newer, backup) in earlier.iter().filter(|backup| **backup != spared).enumerate() {
            total += fs::metadata(backup)?.len();
            if newer + 1 >= self.settings.keep || total > limit {
                fs::remove_file(backup)?;
            }
        }
        self.remove_old_upgrade_copies()?;
        Ok(Some(written))
    }

    /// They rotate out like backups, or they would hold for good what members have had forgotten.
    fn remove_old_upgrade_copies(&self) -> io::Result<()> {
        let kept = Duration::from_hours(24).saturating_mul(self.settings.keep.try_into().unwrap_or(u32::MAX));
        for entry in fs::read_dir(self.contents.home.join(STATE))? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let version = name.strip_prefix("u1z.db.v").and_then(|rest| rest.strip_suffix(".bak"));
            if version.is_some_and(|version| version.parse::<u32>().is_ok()) && is_older(&entry.path(), kept) {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }

    /// Never on the SD card in the place of a disk that is not there.
    fn make_folder(&self) -> io::Result<()> {
        let folder = &self.contents.backups;
        let present = if folder.exists() { folder } else { folder.parent().unwrap_or(folder) };
        if is_unplugged(present) {
            return Err(io::Error::other("its disk is not plugged in, or the folder above it is missing"));
        }
        DirBuilder::new().recursive(true).mode(0o700).create(folder)
    }

    /// Removes what a power cut left unfinished, and lists the nightly backups, newest first.
    fn tidy(&self) -> io::Result<Vec<PathBuf>> {
        let mut backups = Vec::new();
        for entry in fs::read_dir(&self.contents.backups)? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if NaiveDate::parse_from_str(&name, NAME_FORMAT).is_ok() {
                backups.push(entry.path());
            } else if name.starts_with(UNFINISHED) && is_older(&entry.path(), ABANDONED) {
                fs::remove_file(entry.path())?;
            }
        }
        backups.sort_by(|a, b| b.cmp(a));
        Ok(backups)
    }
}

fn is_older(path: &Path, limit: Duration) -> bool {
    let written = fs::metadata(path).ok().filter(fs::Metadata::is_file).and_then(|file| file.modified().ok());
    written.is_some_and(|time| time.elapsed().is_ok_and(|age| age > limit))
}
