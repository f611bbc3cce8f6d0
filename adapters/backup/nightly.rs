//! A backup for each night on which the home has changed, and only the newest of them.

use std::ffi::OsString;
use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;
use std::time::Duration;

use chrono::NaiveDate;
use chrono_tz::Tz;
use u1z_core::base::{Address, Clock};
use u1z_core::chat::Post;
use u1z_core::members::Members;
use u1z_core::memory::NightlyTime;
use u1z_core::outbox::Outbox;
use u1z_core::retention::{KeptBackup, needs_backup, rotated_out, spare_for_size};
use u1z_core::words::Words;
use walkdir::WalkDir;

use super::contents::{Contents, DATABASE, Survey, UNFINISHED};
use super::free_space::{MEGABYTE, lasting_free_space_in};
use super::leftovers;
use super::restic::{REPOSITORY, Repository, Selection, Snapshot};
use super::settings::BackupSettings;
use super::source::nightly_archives;
use super::staging::{STAGING, Staging};
use crate::workspace::is_unplugged;
use crate::{blocking, sqlite};

/// After memory is compressed.
const HOUR: u8 = 4;
/// Where u1z 0.1 named the newest archive that lacks nothing.
const LAST_COMPLETE_ARCHIVE: &str = ".u1z/run/last-complete-backup";

#[derive(Clone)]
pub struct NightlyBackup {
    pub contents: Contents,
    pub settings: BackupSettings,
    /// Where restic is looked for, written like `PATH`.
    pub programs: OsString,
}

/// What the owner must hear of a night whose backup was made.
#[derive(Debug, PartialEq)]
pub(super) enum Warning {
    /// The names may be another member's, so the owner gets only their number.
    LacksFiles(usize),
    HistoryShortened {
        nights: usize,
    },
    Damaged,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum BackupId {
    Archive(PathBuf),
    Snapshot(String),
}

impl NightlyBackup {
    /// Backs up each night, and soon after a start that missed one. The owner hears of whatever goes wrong.
    pub async fn run(&self, clock: &dyn Clock, zone: Tz, outbox: &Outbox, members: &Members, words: Words) {
        let (nights, folder) = (NightlyTime { zone, hour: HOUR }, &self.contents.backups);
        let in_words = |warning| match warning {
            Warning::LacksFiles(count) => words.backup_lacks(count),
            Warning::HistoryShortened { nights } => words.backup_history_shortened(nights, self.settings.keep),
            Warning::Damaged => words.backup_damaged(folder.join(REPOSITORY).display()),
        };
        clock.sleep(Duration::from_secs(self.settings.start_delay_seconds.into())).await;
        loop {
            let (night, nightly) = (nights.latest(clock.now()), self.clone());
            let news: Vec<_> = match blocking(move || nightly.make(night)).await {
                Ok(Some(warnings)) => {
                    tracing::info!("the night of {night} is backed up");
                    warnings.into_iter().map(in_words).collect()
                }
                Ok(None) => Vec::new(),
                Err(error) => vec![words.backup_failed(format!("{}: {error}", folder.display()))],
            };
            for text in news {
                tracing::warn!("{text}");
                if let Err(error) = outbox.post(Address::Member(members.owner().id), Post::text(text)).await {
                    tracing::warn!("cannot tell the owner: {error}");
                }
            }
            nights.outlast(night, clock).await;
        }
    }

    /// `None` if that night has its backup, or the home is as the last backup has it.
    pub(super) fn make(&self, night: NaiveDate) -> io::Result<Option<Vec<Warning>>> {
        Staging::remove_leftover(&self.contents.home);
        let repository = self.open_repository()?;
        let mut snapshots = repository.snapshots()?;
        let number = snapshots.last().map_or(1, |last| last.number + 1);
        // Another home's backups on this disk, such as those of the Pi before this one, are not ours to rotate out.
        let home = sqlite::home_id(&self.contents.home.join(DATABASE)).unwrap_or_default();
        snapshots.retain(|snapshot| snapshot.home == home);
        let survey = self.contents.survey()?;
        let is_unchanged = snapshots.last().is_some_and(|last| last.fingerprint == survey.fingerprint);
        let earlier = self.kept(&snapshots);
        if earlier.last().is_some_and(|newest| !needs_backup(newest, night, is_unchanged)) {
            return Ok(None);
        }

        repository.unlock()?;
        // If `keep` was lowered to make room, that must work before the next backup does.
        self.remove(&repository, &rotated_out(&earlier, self.settings.keep))?;
        let (fingerprint, complete) = (survey.fingerprint.clone(), survey.unreadable == 0);
        let snapshot = Snapshot { id: String::new(), number, night, home, fingerprint, complete };
        let unreadable = self.back_up(&repository, &survey, &snapshot, snapshots.last())?;
        let mut warnings = Vec::from_iter((unreadable > 0).then_some(Warning::LacksFiles(unreadable)));
        if let Err(error) = repository.check(number) {
            tracing::error!("{error}");
            warnings.push(Warning::Damaged);
        } else {
            warnings.extend(self.rotate(&repository, &snapshot.home)?);
            leftovers::remove_upgrade_copies(&self.contents.home, self.settings.keep)?;
        }
        Ok(Some(warnings))
    }

    /// Gives how many files it lacks.
    fn back_up(
        &self,
        repository: &Repository,
        survey: &Survey,
        snapshot: &Snapshot,
        previous: Option<&Snapshot>,
    ) -> io::Result<usize> {
        let _staging = Staging::make(&self.contents)?;
        let mut paths = self.contents.whole_parts(survey)?;
        paths.push(STAGING.into());
        let selection = Selection { top: &self.contents.home, paths: &paths, previous };
        let estimate = repository.estimate(&selection)?;
        if estimate.total_bytes_processed > self.limit() {
            return Err(io::Error::other("the home is larger than limit_mb under [backup] in config.toml; raise it"));
        }
        if estimate.data_added > lasting_free_space_in(&repository.folder)? {
            return Err(io::Error::other(
                "the disk is too full; free some space, lower `keep`, or choose another disk",
            ));
        }
        let snapshot = Snapshot { complete: snapshot.complete && !estimate.lacks_files, ..snapshot.clone() };
        let made = repository.back_up(&selection, &snapshot)?;
        Ok(survey.unreadable.max(made.lacks_files.into()))
    }

    fn rotate(&self, repository: &Repository, home: &str) -> io::Result<Option<Warning>> {
        let mut snapshots = repository.snapshots()?;
        snapshots.retain(|snapshot| snapshot.home == home);
        let all = self.kept(&snapshots);
        let old = rotated_out(&all, self.settings.keep);
        self.remove(repository, &old)?;

        let mut left: Vec<_> = all.iter().filter(|backup| !old.contains(backup)).cloned().collect();
        let mut warning = None;
        while let Some(spare) = spare_for_size(&left).filter(|_| self.size(repository) > self.limit()).cloned() {
            self.remove(repository, &[&spare])?;
            left.retain(|backup| *backup != spare);
            warning = Some(Warning::HistoryShortened { nights: left.len() });
        }
        Ok(warning)
    }

    /// In the order of their making: the archives of u1z 0.1, and then the snapshots.
    fn kept(&self, snapshots: &[Snapshot]) -> Vec<KeptBackup<BackupId>> {
        let last_complete = fs::read_to_string(self.contents.home.join(LAST_COMPLETE_ARCHIVE)).unwrap_or_default();
        let archives = nightly_archives(&self.contents.backups).into_iter().map(|(night, file)| KeptBackup {
            complete: file == self.contents.backups.join(&last_complete),
            id: BackupId::Archive(file),
            night,
        });
        let snapshots = snapshots.iter().map(|snapshot| KeptBackup {
            id: BackupId::Snapshot(snapshot.id.clone()),
            night: snapshot.night,
            complete: snapshot.complete,
        });
        archives.chain(snapshots).collect()
    }

    fn remove(&self, repository: &Repository, backups: &[&KeptBackup<BackupId>]) -> io::Result<()> {
        let mut snapshots = Vec::new();
        for backup in backups {
            match &backup.id {
                BackupId::Archive(file) => fs::remove_file(file)?,
                BackupId::Snapshot(id) => snapshots.push(id.as_str()),
            }
        }
        if snapshots.is_empty() { Ok(()) } else { repository.remove(&snapshots) }
    }

    fn limit(&self) -> u64 {
        self.settings.limit_mb.map_or(u64::MAX, |limit| u64::from(limit.get()) * MEGABYTE)
    }

    fn size(&self, repository: &Repository) -> u64 {
        let packs = WalkDir::new(&repository.folder).into_iter().flatten().map(walkdir::DirEntry::into_path);
        let archives = nightly_archives(&self.contents.backups).into_iter().map(|(_, file)| file);
        let files = packs.chain(archives).filter_map(|path| path.metadata().ok()).filter(fs::Metadata::is_file);
        files.map(|file| file.len()).sum()
    }

    fn open_repository(&self) -> io::Result<Repository> {
        let folder = &self.contents.backups;
        // Never on the SD card in the place of a disk that is not there.
        let present = if folder.exists() { folder } else { folder.parent().unwrap_or(folder) };
        if is_unplugged(present) {
            return Err(io::Error::other("its disk is not plugged in, or the folder above it is missing"));
        }
        DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        leftovers::remove_unfinished(folder)?;
        let repository = Repository::at(folder.join(REPOSITORY), &self.programs)?;
        if !repository.folder.exists() {
            repository.create(tempfile::Builder::new().prefix(UNFINISHED).tempdir_in(folder)?.path())?;
        }
        Ok(repository)
    }
}
