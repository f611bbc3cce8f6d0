//! Checking what the nightly backups would survive, and what they leave out.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use u1z_adapters::workspace::is_unplugged;

use super::{Checks, Finding, Status};

const CHECK: &str = "backup";

impl Checks {
    pub(super) fn backups(&self) -> Vec<Finding> {
        let Self { settings, words, .. } = self;
        let folder = settings.backups();
        let nightly = if settings.config.backup.keep == 0 {
            Some(Status::Warning.of(CHECK, words.backups_are_off()))
        } else if !self.has("restic") {
            Some(Status::Failed.of(CHECK, words.install_package("restic")))
        } else if !folder.starts_with(&settings.home) && !folder.exists() && folder.parent().is_some_and(is_unplugged) {
            // The check of the disks says so.
            None
        } else if disk_of(&folder) == disk_of(&settings.state("")) {
            Some(Status::Warning.of(CHECK, words.backups_share_the_card(folder.display())))
        } else {
            Some(Status::Ok.of(CHECK, words.backups_are_elsewhere(folder.display())))
        };
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let backed_up = [real(&settings.home), real(&settings.folders().documents())];
        let shared = settings.folders().extra.into_iter();
        let left_out = shared.filter(|shared| !backed_up.iter().any(|top| real(shared).starts_with(top)));
        let left_out = left_out.map(|shared| Status::Warning.of(CHECK, words.folder_has_no_backup(shared.display())));
        nightly.into_iter().chain(left_out).collect()
    }
}

/// The path need not exist yet.
fn disk_of(path: &Path) -> Option<u64> {
    path.ancestors().find_map(|above| above.metadata().ok()).map(|found| found.dev())
}
