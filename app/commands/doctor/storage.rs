//! Checking the database and the disks.

use std::path::{Path, PathBuf};

use rustix::fs::{Access, access, statvfs};
use rustix::io::Errno;
use u1z_adapters::sqlite;
use u1z_adapters::workspace::is_unplugged;

use super::{Checks, Finding, Status};
use crate::service;

const MEGABYTE: u64 = 1 << 20;
/// With less, a message may not be stored.
const FULL_MB: u64 = 16;
/// With less, the shell refuses to write by default.
const LOW_MB: u64 = 1024;

impl Checks {
    pub(super) async fn database(&self) -> Finding {
        let path = self.settings.state("u1z.db");
        if path.try_exists().is_ok_and(|exists| !exists) && sqlite::home_id(&path).is_none() {
            return Status::Ok.of("database", self.words.no_database_yet());
        }
        match self.in_time("database", tokio::task::spawn_blocking(move || sqlite::examine(&path))).await {
            Ok(Ok(Ok(()))) => Status::Ok.of("database", self.words.database_is_sound()),
            Ok(Ok(Err(cause))) => Status::Failed.of("database", cause).needed(),
            Ok(Err(cause)) => Status::Unchecked.of("database", cause),
            Err(late) => late,
        }
    }

    /// The home's disk, then any other folder of the settings that is out of reach.
    pub(super) fn disks(&self) -> Vec<Finding> {
        let Self { settings, words, .. } = self;
        let state = settings.state("");
        let nearest = state.ancestors().find(|folder| folder.exists()).unwrap_or(&state);
        let room = access(nearest, Access::WRITE_OK).and_then(|()| statvfs(nearest));
        let home = match room.map(|disk| disk.f_bavail.saturating_mul(disk.f_frsize) / MEGABYTE) {
            Ok(free @ ..FULL_MB) => Status::Failed.of("disk", words.disk_is_low(free)),
            Ok(free @ ..LOW_MB) => Status::Warning.of("disk", words.disk_is_low(free)),
            Ok(free) => Status::Ok.of("disk", words.disk_has_room(free / 1024)),
            Err(cause) => Status::Failed.of("disk", self.out_of_reach(nearest, cause)),
        };
        let shared = settings.config.folders.iter().map(|folder| (settings.resolve(folder), Access::READ_OK));
        let backups = Some(settings.backups()).filter(|folder| !folder.starts_with(&state));
        let backups = backups.map(|folder| (if folder.exists() { folder } else { parent(&folder) }, Access::WRITE_OK));
        let unreachable = shared.chain(backups).filter_map(|(folder, needed)| {
            let is_bare = folder.read_dir().is_ok() && is_unplugged(&folder);
            let cause = if is_bare { Errno::NODEV } else { access(&folder, needed).err()? };
            Some(Status::Failed.of("disk", self.out_of_reach(&folder, cause)))
        });
        [home.needed()].into_iter().chain(unreachable).collect()
    }

    fn out_of_reach(&self, folder: &Path, cause: Errno) -> String {
        match cause {
            Errno::ACCESS if service::is_in_use() => self.words.folder_not_allowed(folder.display()),
            _ => self.words.folder_out_of_reach(folder.display(), cause),
        }
    }
}

fn parent(folder: &Path) -> PathBuf {
    folder.parent().unwrap_or(folder).into()
}
